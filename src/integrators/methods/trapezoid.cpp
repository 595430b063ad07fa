// The trapezoidal rule: average the slopes at the true two ends of the step.
//
//     u₁ = u + h (f(u, t) + f(u₁, t + h)) / 2
//
// It is half a forward Euler step and then half a backward one, and on a linear spring the gain of the first
// cancels the loss of the second. On u' = λu the factor is (1 + hλ/2) / (1 - hλ/2).
//
// When it fails: that factor tends to -1 for a very fast decay, which then rings instead of dying. On a stiff
// nonlinear spring the energy is no longer kept, and can grow.

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Trapezoid final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k_ = f(u, t);
    return newton_.solve(f, u, u + h / 2 * k_, h / 2, t + h, next);
  }

 private:
  Newton newton_;
  Vector k_;
};

}  // namespace

Method trapezoid() {
  return {
      .id = "trapezoid",
      .name = "Trapezoid",
      .formula = "u₁ = u + h (f(u, t) + f(u₁, t + h))/2",
      .expect =
          "It averages the slopes at both ends of the step. On a linear spring it keeps the energy "
          "exactly, however long the step, and only runs late. It damps nothing, so a decay too fast for "
          "the step flips sign each step instead of dying away.",
      .stages = {{"f", "The slope at the start is the known half of the average."},
                 {"first guess", "Newton's first guess is that nothing moves."},
                 {"guess",
                  "Newton's method solves the linearised equation for a better guess, and checks the slope "
                  "there."}},
      .order = 2,
      .evaluations = 3,
      .implicit = true,
      .make = make<Trapezoid>,
  };
}

}  // namespace phasebox::integrators
