// What Newton does when plain iteration finds no root, or one that it doubts:
//
//   1. follow the branch: solve for a small fraction of the step, and then for ever larger ones;
//   2. if the branch turns back, as when a column buckles, go downhill from u to a stable root;
//   3. if nothing is downhill, as in the jump of a van der Pol oscillator, follow the branch round its turns;
//   4. if it never arrives, as when the true solution blows up within the step, fail.
//
// The limits on trials below only bound the time that is spent before the next of these is tried.

#include <algorithm>
#include <cmath>
#include <utility>

#include "ode/newton.hpp"

namespace phasebox::ode {

/// Returns the fraction of the step that it reached, whose root is in on_branch_; if that is 1, in y too.
double Newton::follow_branch(const Problem& problem) {
  on_branch_.assign(problem.y.size(), problem.u);
  double reached = 0;
  double stride = 0.25;
  // A stride under a two-hundredth of the way so far means that the branch is turning back.
  for (int trial = 0; trial < 80 && stride > 1e-12 + reached / 200; ++trial) {
    const double fraction = std::min(1.0, reached + stride);
    std::ranges::copy(on_branch_, problem.y.begin());
    const Root root = iterate(problem, fraction, iterations_near_root);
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
    if (fraction == 1) return 1;
    on_branch_.assign(problem.y.begin(), problem.y.end());
    reached = fraction;
    stride = std::min(2 * stride, reached);
  }
  return reached;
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
  double last = HUGE_VAL;
  for (int iteration = 0; iteration < 400; ++iteration) {
    if (!find_way_down(problem, shift)) return false;
    from = y;
    const double size = length(problem, correction_);
    if (shift == 0 && (negligible(problem) || (size > stagnant * last && nearly_negligible(problem)))) {
      y = y + correction_[0];
      return true;
    }
    last = size;

    const double slope = slope_along_correction(problem);
    double share = 1;
    for (int halvings = 0; halvings < 10; ++halvings, share /= 2) {
      const double middle = slope_at(share / 2);
      // Simpson's rule for how much the energy falls.
      if (slope + 4 * middle + slope_at(share) > 0) break;
    }
    // A full step that worked earns a smaller shift, and at last none, so that the end is Newton's own.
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
    if (shift == 0 && (negligible(problem) || nearly_negligible(problem))) return true;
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

// Pseudo-arclength continuation (Keller). The roots for all fractions s of the step form a curve in (y, s).
// Stepping along the curve's own length, rather than along s, gets past the folds where s runs backwards.
bool Newton::round_folds(const Problem& problem, double fraction) {
  const std::span<Vector> y = problem.y;
  double stride = 0.05;
  double tangent_s = 1;
  tangent_.assign(y.size(), Vector(problem.u.size()));
  for (int trial = 0; trial < 400 && stride > 1e-7 && fraction > 0; ++trial) {
    // y is measured in units of its distance from u, which makes it comparable with s.
    std::ranges::copy(on_branch_, y.begin());
    for (std::size_t i = 0; i < y.size(); ++i) travel_[i] = y[i] - problem.u;
    const double unit_squared = dot(problem, travel_, travel_);
    const auto product = [&](std::span<const Vector> a, std::span<const Vector> b) {
      return dot(problem, a, b) / unit_squared;
    };
    if (!(unit_squared > 0) || !find_correction_and_drift(problem, fraction)) return false;
    tangent_s =
        std::copysign(1 / std::sqrt(1 + product(drift_, drift_)), product(drift_, tangent_) + tangent_s);
    for (std::size_t i = 0; i < y.size(); ++i) {
      tangent_[i] = tangent_s * drift_[i];
      y[i] = y[i] + stride * tangent_[i];
    }

    // Newton's iteration back to the curve, at right angles to the tangent.
    double s = fraction + stride * tangent_s;
    double move = HUGE_VAL;
    for (int iteration = 0; iteration < 6 && find_correction_and_drift(problem, s); ++iteration) {
      const double ds = -product(tangent_, correction_) / (product(tangent_, drift_) + tangent_s);
      for (std::size_t i = 0; i < y.size(); ++i) {
        correction_[i] = correction_[i] + ds * drift_[i];
        y[i] = y[i] + correction_[i];
      }
      s += ds;
      move = std::sqrt(product(correction_, correction_) + ds * ds);
      // A long way back may lead to another part of the curve.
      if (move < 1e-4 * stride || !(move < stride / 3)) break;
    }
    const bool on_curve = move < 1e-4 * stride;
    if (on_curve && s < 1) {
      on_branch_.assign(y.begin(), y.end());
      fraction = s;
      stride = std::min(1.5 * stride, 0.25);
    } else if (on_curve && converge(problem, 1, iterations_near_root)) {
      return true;
    } else {
      stride /= 2;
    }
  }
  return false;
}

/// Newton's correction at this fraction of the step, and dy/ds, which is how the root drifts with the
/// fraction.
bool Newton::find_correction_and_drift(const Problem& problem, double fraction) {
  find_residual(problem, fraction);
  linearize(problem);
  const std::size_t stages = problem.y.size();
  drift_.resize(stages);
  for (std::size_t i = 0; i < stages; ++i) {
    drift_[i] = known_ - problem.u;
    for (std::size_t j = 0; j < stages; ++j) drift_[i] = drift_[i] + gamma_[i * stages + j] * slopes_[j];
  }
  return factor(fraction) && find_correction() && matrix_.solve(drift_);
}

/// As in length(), a velocity counts for the distance that it covers in the step.
double Newton::dot(const Problem& problem, std::span<const Vector> a, std::span<const Vector> b) const {
  const std::size_t half = problem.layout.second_order.size();
  const double gamma = max_norm(gamma_);
  double sum = 0;
  for (std::size_t stage = 0; stage < a.size(); ++stage) {
    for (std::size_t i = 0; i < a[stage].size(); ++i)
      sum += a[stage][i] * b[stage][i] * (i >= half && i < 2 * half ? gamma * gamma : 1);
  }
  return sum;
}

}  // namespace phasebox::ode
