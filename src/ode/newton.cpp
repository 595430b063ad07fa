// With the residual r(y) = known + γ f(y) - y, Newton's iteration is y += (I - γJ)⁻¹ r(y), from y = u.
//
// On a long step it may find the wrong root, or none. Two tests expose a wrong one. The right root is stable:
// I - γJ is the identity at h = 0, and stays positive along the branch. And unless the equation is nearly
// linear all the way from u to the root, the iteration may have leapt over another. When in doubt:
//
//   1. follow the branch, solving for a small fraction of the step and then for ever larger ones;
//   2. if the branch ends, as when a column buckles, go downhill from u to a stable root;
//   3. if there is none, as when the true solution blows up within the step, fail.

#include "ode/newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace phasebox::ode {
namespace {

constexpr double accuracy = 1e-12;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Outcome no_root{.failure = "Newton's method found no solution of the implicit step"};

/// A flat scene never moves along z, so it does not matter that it would buckle that way.
Axes moved_axes(const Vector& change, const Layout& layout) {
  Axes moved;
  for (std::size_t i = 0; i < layout.nodes() && !moved.all(); ++i) {
    const Node node = layout.node(i);
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      if (change[node.index(axis)] != 0 || change[node.highest(axis)] != 0) moved.set(axis);
    }
  }
  return moved;
}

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
  const Problem problem{f, u, y, f.system().layout()};
  for (auto* vectors : {&slopes_, &residual_, &correction_}) vectors->resize(y.size());
  for (Vector& stage : y) stage = u;

  if (effort_ == Effort::give_up) return iterate(problem, 1, 10) == Root::none ? no_root : Outcome{};
  const Root first = iterate(problem, 1, 30);
  if (first == Root::trusted) return {};

  // A large scene's branch nearly always ends in some small wrinkle, after many costly solves.
  const bool large = matrix_.large();
  if (large && first == Root::doubtful) return {};
  candidate_.assign(y.begin(), y.end());
  if ((!large || y.size() > 1) && follow_branch(problem)) return {};
  if (first == Root::none) return y.size() == 1 && descend(problem) ? Outcome{} : no_root;
  std::ranges::copy(candidate_, y.begin());
  return {};
}

/// Solves for a fraction of the step, starting from the guess in y.
Newton::Root Newton::iterate(const Problem& problem, double fraction, int most_iterations) {
  const std::span<Vector> y = problem.y;
  double last = infinity;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    find_residual(problem, fraction);

    // The last matrix is good enough to tell that nothing is left to correct, and if it was costly and is
    // doing well, to go on with.
    bool done = false;
    bool reuse = false;
    if (iteration > 0 && find_correction()) {
      const double size = length(problem, correction_);
      done = negligible(problem, size > 0.9 * last);
      reuse = done || (matrix_.large() && size < last / 10);
    }
    if (!reuse) {
      linearize(problem);
      if (!factor(fraction) || !find_correction()) return Root::none;
      done = negligible(problem, length(problem, correction_) > 0.9 * last);
    }
    if (iteration == 0) {
      first_guess_.assign(y.begin(), y.end());
      first_residual_ = residual_;
      first_correction_ = correction_;
    }

    for (std::size_t i = 0; i < y.size(); ++i) y[i] = y[i] + correction_[i];
    if (done) return iteration <= 1 || effort_ == Effort::give_up ? Root::trusted : judge(problem, fraction);
    last = length(problem, correction_);
  }
  return Root::none;
}

/// Applies the two tests to the root in y.
Newton::Root Newton::judge(const Problem& problem, double fraction) {
  const std::span<Vector> y = problem.y;
  travel_.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) travel_[i] = y[i] - first_guess_[i];

  // By how much one iteration from the first guess misses the root, with the matrix of some point on the way.
  const auto miss = [&](std::vector<Vector>& correction) {
    for (std::size_t i = 0; i < y.size(); ++i) correction[i] = correction[i] - travel_[i];
    return length(problem, correction) / length(problem, travel_);
  };
  const auto miss_with_matrix = [&] {
    correction_ = first_residual_;
    return matrix_.solve(correction_) ? miss(correction_) : infinity;
  };
  double nonlinearity = std::max(miss(first_correction_), miss_with_matrix());
  if (nonlinearity < 1e-8) return Root::trusted;  // A linear equation has no other root.

  const Axes moved = moved_axes(travel_[0], problem.layout);
  if (y.size() == 1 && (matrix_.unstable_axes() & moved).any()) return Root::none;
  if (nonlinearity < 0.1) return Root::trusted;

  // The signs of coupled stages' pivots mean nothing, so look at each stage alone.
  for (std::size_t i = 0; y.size() > 1 && i < y.size(); ++i) {
    one_stage_.linearize(problem.f.system(), y[i], times_[i]);
    const bool regular = one_stage_.factor(fraction * gamma_[i * y.size() + i]);
    if (!regular || (one_stage_.unstable_axes() & moved).any()) return Root::none;
  }

  if (matrix_.large()) return Root::doubtful;
  for (const double share : {0.3, 0.65}) {
    if (!(nonlinearity < 0.6)) break;
    for (std::size_t i = 0; i < y.size(); ++i) {
      correction_[i] = first_guess_[i] + share * travel_[i];
      matrix_.linearize(problem.f.system(), correction_[i], times_[i], i);
    }
    nonlinearity = factor(fraction) ? std::max(nonlinearity, miss_with_matrix()) : infinity;
  }
  return nonlinearity < 0.6 ? Root::trusted : Root::doubtful;
}

bool Newton::follow_branch(const Problem& problem) {
  on_branch_.assign(problem.y.size(), problem.u);
  double reached = 0;
  double stride = 0.25;
  for (int trial = 0; trial < 80 && stride > 1e-12 + reached / 200; ++trial) {
    const double fraction = std::min(1.0, reached + stride);
    std::ranges::copy(on_branch_, problem.y.begin());
    const Root root = iterate(problem, fraction, 12);
    // A force that jumps never looks linear, so doubt is overlooked if the root has not gone far.
    const auto distance = [&](std::span<const Vector> from, std::span<const Vector> to) {
      for (std::size_t i = 0; i < to.size(); ++i) correction_[i] = to[i] - from[i % from.size()];
      return length(problem, correction_);
    };
    const bool leapt = distance(on_branch_, problem.y) > 2 * distance({&problem.u, 1}, on_branch_);
    if (root == Root::none || (root == Root::doubtful && leapt)) {
      stride = (fraction - reached) / 4;
      continue;
    }
    if (fraction == 1) return true;
    on_branch_.assign(problem.y.begin(), problem.y.end());
    reached = fraction;
    stride = std::min(2 * stride, reached);
  }
  return false;
}

// Where forces have a potential, -r is the gradient of an energy whose minima are the stable roots. The
// energy itself is not at hand, but its fall along a line is the integral of its slope.
bool Newton::descend(const Problem& problem) {
  Vector& y = problem.y[0];
  y = problem.u;
  // With x = known + γv true from the start, only the velocities are left to find.
  split(y, problem.layout).v =
      1 / gamma_[0] * (split(problem.u, problem.layout).x - split(std::as_const(known_), problem.layout).x);
  Vector& from = candidate_[0];
  const auto slope_at = [&](double share) {
    y = from + share * correction_[0];
    find_residual(problem, 1);
    return slope_along_correction(problem);
  };

  find_residual(problem, 1);
  double shift = 0;
  double last = infinity;
  for (int iteration = 0; iteration < 400; ++iteration) {
    if (!find_way_down(problem, shift)) return false;
    from = y;
    const double size = length(problem, correction_);
    if (shift == 0 && negligible(problem, size > 0.9 * last)) {
      y = y + correction_[0];
      return true;
    }
    last = size;

    const double slope = slope_along_correction(problem);
    double share = 1;
    for (int halvings = 0; halvings < 10; ++halvings, share /= 2) {
      const double middle = slope_at(share / 2);
      if (slope + 4 * middle + slope_at(share) > 0) break;
    }
    shift = share == 1 ? shift / 4 : shift;
    if (shift < 0.02) shift = 0;
    if (!(max_norm(y) < 1e100)) return false;
  }
  return false;
}

/// Adds to the matrix's diagonal until its correction leads downhill (Levenberg).
bool Newton::find_way_down(const Problem& problem, double& shift) {
  linearize(problem);
  for (int trial = 0; trial < 50; ++trial, shift = std::max(0.25, 4 * shift)) {
    if (!factor(1, shift) || !find_correction()) continue;
    if (shift == 0 && negligible(problem, true)) return true;
    const Axes moved = moved_axes(correction_[0], problem.layout);
    if ((matrix_.unstable_axes() & moved).none() && slope_along_correction(problem) >= 0) return true;
  }
  return false;
}

double Newton::slope_along_correction(const Problem& problem) const {
  const ConstSpan weights = matrix_.weights();
  double slope = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Node node = problem.layout.node(i);
    for (std::size_t axis = 0; axis < node.width; ++axis)
      slope += weights[i] * correction_[0][node.highest(axis)] * residual_[0][node.highest(axis)];
  }
  return slope;
}

void Newton::find_residual(const Problem& problem, double fraction) {
  const auto& [f, u, y, layout] = problem;
  for (std::size_t j = 0; j < y.size(); ++j) slopes_[j] = f(y[j], times_[j]);
  for (std::size_t i = 0; i < y.size(); ++i) {
    Vector& residual = residual_[i];
    residual = (1 - fraction) * u + fraction * known_ - y[i];
    for (std::size_t j = 0; j < y.size(); ++j)
      residual = residual + fraction * gamma_[i * y.size() + j] * slopes_[j];
  }
}

void Newton::linearize(const Problem& problem) {
  for (std::size_t j = 0; j < problem.y.size(); ++j)
    matrix_.linearize(problem.f.system(), problem.y[j], times_[j], j);
}

bool Newton::factor(double fraction, double shift) {
  scaled_gamma_ = gamma_;
  for (double& gamma : scaled_gamma_) gamma *= fraction;
  return matrix_.factor(scaled_gamma_, times_.size(), shift);
}

bool Newton::find_correction() {
  correction_ = residual_;
  return matrix_.solve(correction_) &&
         std::all_of(correction_.begin(), correction_.end(),
                     [](const Vector& part) { return std::isfinite(max_norm(part)); });
}

/// A velocity counts for the distance that it covers in the step.
double Newton::length(const Problem& problem, std::span<const Vector> change) const {
  double size = 0;
  for (const Vector& stage : change) {
    const auto [x, v, y] = split(stage, problem.layout);
    size = std::max({size, max_norm(x), max_norm(gamma_) * max_norm(v), max_norm(y)});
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
  return stagnant &&
         length(problem, correction_) <= accuracy * std::max({1.0, 1000 * scale, max_norm(known_)});
}

}  // namespace phasebox::ode
