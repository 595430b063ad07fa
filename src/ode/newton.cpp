#include "ode/newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phasebox::ode {
namespace {

constexpr double accuracy = 1e-12;
constexpr int most_iterations = 50;
constexpr int most_branch_trials = 60;
constexpr Outcome no_root{.failure = "Newton's method found no solution of the implicit step"};

}  // namespace

Outcome Newton::solve_stages(Equation& f, const Vector& u, double t, double h, ConstSpan a,
                             std::span<Vector> stages) {
  known_ = u;
  gamma_.clear();
  times_.assign(stages.size(), 0);
  for (std::size_t k = 0; k < a.size(); ++k) {
    gamma_.push_back(h * a[k]);
    times_[k / stages.size()] += a[k];
  }
  for (double& time : times_) time = t + time * h;
  return find_root(f, u, stages);
}

Outcome Newton::find_root(Equation& f, const Vector& u, std::span<Vector> y) {
  const Problem problem{f, u, y};
  for (auto* vectors : {&slopes_, &residual_, &correction_}) vectors->resize(y.size());
  for (Vector& stage : y) stage = u;

  const Result result = iterate(problem, 1, effort_ == Effort::persist);
  if (result == Result::linear) return {};
  const bool plausible = result != Result::failed && (y.size() > 1 || matrix_.positive());
  if (result == Result::converged && plausible) return {};
  if (effort_ == Effort::give_up) return no_root;

  candidate_.assign(y.begin(), y.end());
  if (follow_branch(problem)) return {};
  std::copy(candidate_.begin(), candidate_.end(), y.begin());
  return plausible ? Outcome{} : no_root;
}

bool Newton::follow_branch(const Problem& problem) {
  on_branch_.assign(problem.y.size(), problem.u);
  double reached = 0;
  double stride = 0.25;
  for (int trial = 0; trial < most_branch_trials && stride > 1e-6; ++trial) {
    const double fraction = std::min(1.0, reached + stride);
    std::copy(on_branch_.begin(), on_branch_.end(), problem.y.begin());
    if (iterate(problem, fraction, false) == Result::failed ||
        (problem.y.size() == 1 && !matrix_.positive())) {
      stride /= 4;
      continue;
    }
    if (fraction == 1) return true;
    on_branch_.assign(problem.y.begin(), problem.y.end());
    reached = fraction;
    stride *= 2;
  }
  return false;
}

Newton::Result Newton::iterate(const Problem& problem, double fraction, bool may_wander) {
  bool wandered = false;
  double last = std::numeric_limits<double>::infinity();
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    find_residual(problem, fraction);
    if (iteration == 0 && !factor(problem, fraction)) return Result::failed;
    if (!find_correction()) return Result::failed;

    double size = correction_size(problem);
    const bool done = negligible(problem, size > last / 2);
    if (!done && iteration > 0) {
      wandered = wandered || size > last / 2;
      if (wandered && !may_wander) return Result::failed;
      if (!matrix_.large() || size > last / 20) {
        if (!factor(problem, fraction) || !find_correction()) return Result::failed;
        size = correction_size(problem);
      }
    }
    for (std::size_t i = 0; i < problem.y.size(); ++i) problem.y[i] = problem.y[i] + correction_[i];
    if (done && iteration <= 1) return Result::linear;
    if (done) return wandered ? Result::wandered : Result::converged;
    last = size;
  }
  return Result::failed;
}

void Newton::find_residual(const Problem& problem, double fraction) {
  const auto& [f, u, y] = problem;
  for (std::size_t j = 0; j < y.size(); ++j) slopes_[j] = f(y[j], times_[j]);
  for (std::size_t i = 0; i < y.size(); ++i) {
    Vector& residual = residual_[i];
    residual = (1 - fraction) * u + fraction * known_ - y[i];
    for (std::size_t j = 0; j < y.size(); ++j)
      residual = residual + fraction * gamma_[i * y.size() + j] * slopes_[j];
  }
}

bool Newton::factor(const Problem& problem, double fraction) {
  for (std::size_t j = 0; j < problem.y.size(); ++j)
    matrix_.linearize(problem.f.system(), problem.y[j], times_[j], j);
  scaled_gamma_ = gamma_;
  for (double& gamma : scaled_gamma_) gamma *= fraction;
  return matrix_.factor(scaled_gamma_, problem.y.size());
}

bool Newton::find_correction() {
  correction_ = residual_;
  return matrix_.solve(correction_) &&
         std::all_of(correction_.begin(), correction_.end(),
                     [](const Vector& part) { return std::isfinite(max_norm(part)); });
}

/// As a length: a velocity counts for the distance it covers in the step.
double Newton::correction_size(const Problem& problem) const {
  double size = 0;
  for (const Vector& correction : correction_) {
    const auto [x, v] = split(correction);
    size = std::max(size, problem.f.system().second_order()
                              ? std::max(max_norm(x), max_norm(gamma_) * max_norm(v))
                              : max_norm(correction));
  }
  return size;
}

/// Rounding in f can keep corrections from shrinking below the accuracy: a particle at rest near the origin
/// feels the rounding of a spring's far end. Once they stagnate, a looser test applies.
bool Newton::negligible(const Problem& problem, bool stagnant) const {
  double scale = max_norm(problem.u);
  double largest = 0;
  for (std::size_t i = 0; i < problem.y.size(); ++i) {
    scale = std::max(scale, max_norm(problem.y[i]));
    largest = std::max(largest, max_norm(correction_[i]));
  }
  if (largest <= accuracy * scale) return true;
  return stagnant && correction_size(problem) <= accuracy * std::max({1.0, scale, max_norm(known_)});
}

}  // namespace phasebox::ode
