// With the residual r(y) = known + γ f(y) - y, Newton's iteration is y += (I - γJ)⁻¹ r(y), from y = u.
//
// On a long step it may find the wrong root, or none. Two tests expose a wrong one. The right root is stable:
// I - γJ is the identity at h = 0, and stays positive along the branch. And unless the equation is nearly
// linear all the way from u to the root, the iteration may have leapt over another. newton_search.cpp has
// what is done when in doubt.

#include "ode/newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace phasebox::ode {
namespace {

/// Of the root, relative to the state: far below any method's own error, and well above rounding.
constexpr double accuracy = 1e-12;

// How nonlinear an equation is: by what share of the way to the root a single iteration misses it.
constexpr double linear_but_for_rounding = 1e-8;
constexpr double mildly_nonlinear =
    0.1;  ///< So little at both ends of the way that the middle is not examined.
/// Below 1 all the way, the iteration contracts and there is no other root between. This leaves a margin,
/// since only four points are examined.
constexpr double too_nonlinear = 0.6;

/// Smaller numbers have lost their digits, so a state that has decayed to nothing is known no better.
constexpr double least_normal = std::numeric_limits<double>::min();

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Outcome no_root{.failure = "Newton's method found no solution of the implicit step"};

/// A correction that is still outside f's domain at 1e-14 of its length starts on the edge.
constexpr int most_retreats = 50;

bool finite(std::span<const Vector> stages) {
  return std::ranges::all_of(stages, [](const Vector& stage) { return std::isfinite(max_norm(stage)); });
}

}  // namespace

/// A flat scene never moves along z, so it does not matter that it would buckle that way.
Axes Newton::moved_axes(const Vector& change, const Layout& layout) {
  Axes moved;
  for (std::size_t i = 0; i < layout.nodes() && !moved.all(); ++i) {
    const Node node = layout.node(i);
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      if (change[node.index(axis)] != 0 || change[node.highest(axis)] != 0) moved.set(axis);
    }
  }
  return moved;
}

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
  for (auto* vectors : {&slopes_, &residual_, &correction_, &travel_}) vectors->resize(y.size());
  for (Vector& stage : y) stage = u;
  for (double& time : times_) time = f.within_run(time);

  if (effort_ == Effort::give_up)
    return converge(problem, 1, iterations_before_giving_up) ? Outcome{} : no_root;
  if (y.size() == 1 && NewtonMatrix::large(problem.layout, 1))
    return find_costly_root(problem) ? Outcome{} : no_root;
  const Root first = iterate(problem, 1, iterations_from_afar);
  if (first == Root::trusted) return {};

  const bool large = matrix_.large();
  if (large && first == Root::doubtful) return {};
  candidate_.assign(y.begin(), y.end());
  const double reached = follow_branch(problem);
  if (reached == 1) return {};
  if (first == Root::none) {
    const bool found = (y.size() == 1 && descend(problem)) || (!large && round_folds(problem, reached));
    return found ? Outcome{} : no_root;
  }
  std::ranges::copy(candidate_, y.begin());
  return {};
}

/// A large scene's branch nearly always ends in some small wrinkle, after many costly solves, so it is
/// followed last. And where a cloth buckles, plain iteration wanders for as long as it is let.
bool Newton::find_costly_root(const Problem& problem) {
  const bool second_order = problem.layout.first_order.empty();
  if (iterate(problem, 1, iterations_from_afar, second_order ? Patience::none : Patience::full) != Root::none)
    return true;
  candidate_.resize(1);
  if (descend(problem)) return true;
  problem.y[0] = problem.u;
  if (second_order) return iterate(problem, 1, iterations_from_afar) != Root::none;
  // Rates need have no downhill, which leaves only the branch. Beyond this size that would take minutes.
  constexpr std::size_t most_followed = 3000;
  if (problem.u.size() > most_followed) return false;
  const double reached = follow_branch(problem);
  return reached == 1 || round_folds(problem, reached);
}

/// Solves for a fraction of the step, starting from the guess in y, and judges the root.
Newton::Root Newton::iterate(const Problem& problem, double fraction, int most_iterations,
                             Patience patience) {
  const std::optional<int> iterations = converge(problem, fraction, most_iterations, patience);
  if (!iterations) return Root::none;
  // One iteration to find the root and one to confirm it is the mark of a linear equation.
  return *iterations <= 2 ? Root::trusted : judge(problem, fraction);
}

/// Returns how many iterations it took; nothing if they did not converge.
std::optional<int> Newton::converge(const Problem& problem, double fraction, int most_iterations,
                                    Patience patience) {
  const std::span<Vector> y = problem.y;
  double last = infinity;
  bool near_edge = false;
  const bool looks_back = problem.layout.second_order.points > 0;  // Only springs' Jacobians do.
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    find_residual(problem, fraction);
    for (int tries = 0; iteration > 0 && !finite(residual_); ++tries) {
      if (tries == most_retreats) return std::nullopt;
      retreat(problem, tries);
      find_residual(problem, fraction);
      near_edge = true;
    }

    // The last matrix is good enough to tell that nothing is left to correct. If it was costly and still
    // gains a digit each time, it is good enough to go on with.
    bool done = false;
    bool reuse = false;
    double by_last_matrix = infinity;
    if (iteration > 0 && find_correction()) {
      by_last_matrix = length(problem, correction_);
      done = negligible(problem) ||
             (matrix_.large() && by_last_matrix > stagnant * last && lost_in_rounding(problem));
      reuse = done || (matrix_.large() && by_last_matrix < last / 10);
    }
    double size = by_last_matrix;
    if (!reuse) {
      linearize(problem, iteration > 0 && matrix_.large() && looks_back);
      if (!factor(fraction) || !find_correction()) return std::nullopt;
      // Corrections that stop shrinking although the matrix has stopped changing are due to rounding.
      size = length(problem, correction_);
      const bool same_matrix = std::abs(size - by_last_matrix) <= 1e-3 * size;
      done = negligible(problem) || (size > stagnant * last && same_matrix && lost_in_rounding(problem));
      if (patience == Patience::none && !done && size > last / 2 &&
          (matrix_.unstable_axes() & moved_axes(correction_[0], problem.layout)).any())
        return std::nullopt;
    }
    if (iteration == 0) {
      first_guess_.assign(y.begin(), y.end());
      first_residual_ = residual_;
      first_correction_ = correction_;
    }

    if (matrix_.large() && looks_back) previous_.assign(y.begin(), y.end());
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = y[i] + correction_[i];
    if (done) {
      if (near_edge || iteration == 0) stay_in_domain(problem);
      return iteration + 1;
    }
    last = size;
  }
  return std::nullopt;
}

/// Takes back part of a correction that left f's domain, as one that overshoots zero under a square root
/// does. There it overshoots twofold, so keeping a little under half of it ends just inside. Holding back the
/// innocent unknowns too would slow their convergence, so the suspects go first: those that changed sign,
/// then those whose rates are not numbers.
void Newton::retreat(const Problem& problem, int tries) {
  constexpr double kept = 0.45;
  const auto hold_back = [&](const auto& is_suspect) {
    bool any = false;
    for (std::size_t stage = 0; stage < problem.y.size(); ++stage) {
      for (std::size_t i = 0; i < problem.u.size(); ++i) {
        double& y = problem.y[stage][i];
        double& correction = correction_[stage][i];
        if (!is_suspect(y, y - correction, residual_[stage][i])) continue;
        y -= (1 - kept) * correction;
        correction *= kept;
        any = true;
      }
    }
    return any;
  };
  if (tries < 5 && hold_back([](double y, double before, double) { return y < 0 && before > 0; })) return;
  if (tries < 10 && hold_back([](double, double, double residual) { return !std::isfinite(residual); }))
    return;
  hold_back([](double, double, double) { return true; });
}

/// Even the last, negligible correction can leave the domain. Then it is taken back. Looking is no part of
/// the method's cost, so it is not counted.
void Newton::stay_in_domain(const Problem& problem) {
  if (matrix_.large()) return;
  for (std::size_t i = 0; i < problem.y.size(); ++i) {
    if (max_norm(correction_[i]) == 0) continue;
    problem.f.system().derivative(problem.y[i], times_[i], slopes_[i]);
    if (!std::isfinite(max_norm(slopes_[i]))) problem.y[i] = problem.y[i] - correction_[i];
  }
}

/// Applies the two tests to the root in y.
Newton::Root Newton::judge(const Problem& problem, double fraction) {
  const std::span<Vector> y = problem.y;
  for (std::size_t i = 0; i < y.size(); ++i) travel_[i] = y[i] - first_guess_[i];

  // If the last correction was a fair part of the whole move, that move is only rounding.
  if (length(problem, correction_) > 1e-3 * length(problem, travel_)) return Root::trusted;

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
  if (nonlinearity < linear_but_for_rounding) return Root::trusted;  // A linear equation has no other root.

  const Axes moved = moved_axes(travel_[0], problem.layout);
  if (y.size() == 1 && (matrix_.unstable_axes() & moved).any()) return Root::none;
  if (nonlinearity < mildly_nonlinear) return Root::trusted;

  // The signs of coupled stages' pivots mean nothing, so look at each stage alone.
  for (std::size_t i = 0; y.size() > 1 && i < y.size(); ++i) {
    one_stage_.linearize(problem.f.system(), y[i], times_[i]);
    const bool regular = one_stage_.factor(fraction * gamma_[i * y.size() + i]);
    if (!regular || (one_stage_.unstable_axes() & moved).any()) return Root::none;
  }

  if (matrix_.large()) return Root::doubtful;
  for (const double share : {0.3, 0.65}) {
    if (!(nonlinearity < too_nonlinear)) break;
    for (std::size_t i = 0; i < y.size(); ++i) {
      correction_[i] = first_guess_[i] + share * travel_[i];
      matrix_.linearize_stage(problem.f.system(), correction_[i], times_[i], i);
    }
    nonlinearity = factor(fraction) ? std::max(nonlinearity, miss_with_matrix()) : infinity;
  }
  return nonlinearity < too_nonlinear ? Root::trusted : Root::doubtful;
}

void Newton::find_residual(const Problem& problem, double fraction) {
  const auto& [f, u, y, layout] = problem;
  for (std::size_t j = 0; j < y.size(); ++j) slopes_[j] = f(y[j], times_[j]);
  for (std::size_t i = 0; i < y.size(); ++i) {
    Vector& residual = residual_[i];
    const auto share_of = [&](std::size_t j) {
      return fraction * gamma_[i * problem.y.size() + j] * slopes_[j];
    };
    residual = share_of(0) + (1 - fraction) * u + fraction * known_ - y[i];
    for (std::size_t j = 1; j < y.size(); ++j) residual = residual + share_of(j);
  }
}

void Newton::linearize(const Problem& problem, bool after_previous) {
  for (std::size_t j = 0; j < problem.y.size(); ++j)
    matrix_.linearize_stage(problem.f.system(), problem.y[j], times_[j], j,
                            after_previous ? ConstSpan(previous_[j]) : ConstSpan());
}

bool Newton::factor(double fraction, double shift) {
  scaled_gamma_ = gamma_;
  for (double& gamma : scaled_gamma_) gamma *= fraction;
  return matrix_.factor(scaled_gamma_, times_.size(), shift);
}

bool Newton::find_correction() {
  correction_ = residual_;
  return matrix_.solve(correction_) && finite(correction_);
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

double Newton::size_of_state(const Problem& problem) {
  double size = max_norm(problem.u);
  for (const Vector& stage : problem.y) size = std::max(size, max_norm(stage));
  return size;
}

/// True if the correction is within the accuracy.
bool Newton::negligible(const Problem& problem) const {
  const double allowed = std::max(accuracy * size_of_state(problem), least_normal);
  if (std::ranges::any_of(correction_, [&](const Vector& part) { return max_norm(part) > allowed; }))
    return false;
  if (matrix_.large()) return true;

  // One far-away particle, or one huge variable, makes that test too easy for all the others. So each must
  // also have found its own move to six digits, or its own place to the accuracy.
  const double gamma = max_norm(gamma_);
  for (std::size_t stage = 0; stage < problem.y.size(); ++stage) {
    const Vector& y = problem.y[stage];
    for (std::size_t i = 0; i < problem.layout.nodes(); ++i) {
      const Node node = problem.layout.node(i);
      double correction = 0;
      double enough = least_normal;
      for (std::size_t axis = 0; axis < node.width; ++axis) {
        for (const std::size_t k : {node.index(axis), node.highest(axis)}) {
          const double weight = k == node.index(axis) ? 1 : gamma;
          correction = std::max(correction, weight * std::abs(correction_[stage][k]));
          enough =
              std::max(enough, weight * (accuracy * std::abs(y[k]) + 1e-6 * std::abs(y[k] - problem.u[k])));
        }
      }
      if (correction > enough) return false;
    }
  }
  return true;
}

/// Rounding in f can keep corrections from ever becoming negligible. This looser test is for those that have
/// stopped shrinking. A particle at rest near the origin feels the rounding of a spring's far end, which the
/// state does not show, so lengths count as at least 1.
bool Newton::lost_in_rounding(const Problem& problem) const {
  return length(problem, correction_) <=
         accuracy * std::max({1.0, 1000 * length(problem, problem.y), length(problem, {&known_, 1})});
}

/// True if the correction is under a billionth of the particle or variable that it moves most. Unlike
/// lost_in_rounding, this holds in any units and whatever is far away, so it needs no other sign of
/// convergence.
bool Newton::nearly_negligible(const Problem& problem) const {
  const double gamma = max_norm(gamma_);
  const auto size_of = [&](const Vector& values, const Node& node) {
    double size = 0;
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      size = std::max(size, std::abs(values[node.index(axis)]));
      if (node.second_order()) size = std::max(size, gamma * std::abs(values[node.highest(axis)]));
    }
    return size;
  };
  double largest = 0;
  double its_size = 0;
  for (std::size_t i = 0; i < problem.layout.nodes(); ++i) {
    const Node node = problem.layout.node(i);
    if (size_of(correction_[0], node) <= largest) continue;
    largest = size_of(correction_[0], node);
    its_size = size_of(problem.y[0], node);
  }
  return largest <= 1000 * accuracy * its_size;
}

}  // namespace phasebox::ode
