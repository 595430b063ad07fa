#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "ode/equation.hpp"

namespace phasebox::ode {

/// All that a method carries from one step to the next. The lane saves and restores it with the state, and
/// forgets it whenever the state or the equation changes behind the method's back.
struct Memory {
  bool valid = false;
  double h = 0;  ///< The step that left it.
  std::vector<Vector> vectors;

  void forget() { valid = false; }

  /// Takes `kept` for the next step, and leaves scratch space in its place.
  void keep(Vector& kept, double step);

  /// True if it was left by a step of this size, give or take rounding.
  bool left_by(double step) const;
};

/// An adaptive method may make an error of absolute + relative |u| in each unknown, each step.
struct Tolerance {
  Tolerance(double both) : relative(both), absolute(both) {}
  Tolerance(double of_size, double least) : relative(of_size), absolute(least) {}

  double relative;
  double absolute;
  /// Of `absolute`, for each unknown; null if they are all 1. Their owner may change them between steps.
  std::shared_ptr<const std::vector<double>> units;
  /// If set, it gives the scaled error of other things that matter, from the two estimates of the state.
  std::function<double(ConstSpan estimate, ConstSpan other)> elsewhere;
};

/// What a method is told when it is made.
struct Options {
  static constexpr int until_converged = -1;

  Tolerance tolerance = 1e-6;
  int corrections = 1;  ///< For the predictor-corrector; or until_converged.
  int iterations = 1;   ///< Sweeps of a position-based step.
};

struct Outcome {
  /// Why there is no result, as in "Newton's method did not converge"; null if there is one.
  const char* failure = nullptr;

  /// An adaptive method's error estimate, in units of the tolerance: the step is good if it is at most 1.
  double error = 0;
};

/// One method. Its members are scratch space: the result of a step depends on its arguments alone.
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// Writes the state at t + h to `next`, which has the size of u and is another vector.
  virtual Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) = 0;
};

/// The largest difference between two estimates of a state, in units of the tolerance.
double scaled_error(ConstSpan estimate, ConstSpan other, const Tolerance& tolerance);

/// The step an adaptive method should try after one of size h with this Outcome::error, which may be
/// infinite or NaN. The estimate shrinks as h to the power `estimate_order`.
double next_step_size(double h, double error, int estimate_order);

}  // namespace phasebox::ode
