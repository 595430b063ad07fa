// The implicit midpoint rule: use the slope at the true middle of the chord.
//
//     m  = u + h f(m, t + h / 2) / 2
//     u₁ = 2 m - u
//
// It is half a backward Euler step and then half a forward one. The step is symplectic, and keeps every
// conserved quantity that is quadratic: a linear spring's energy, and angular momentum.
//
// When it fails: as with the trapezoid, a very fast decay rings instead of dying, and a stiff nonlinear
// spring can gain energy.

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class ImplicitMidpoint final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const Outcome outcome = newton_.solve(f, u, u, h / 2, t + h / 2, middle_);
    next = 2 * middle_ - u;
    return outcome;
  }

 private:
  Newton newton_;
  Vector middle_;
};

}  // namespace

Method implicit_midpoint() {
  return {
      .id = "implicit-midpoint",
      .name = "Implicit midpoint",
      .formula = "u₁ = u + h f((u + u₁)/2, t + h/2)",
      .expect =
          "It uses the slope halfway between the start and the end, and solves for that end. Its energy "
          "does not drift, and it keeps angular momentum exactly. On linear springs it gives the same "
          "steps as the trapezoid, and is stable however long they are.",
      .stages = {{"first guess", "Newton's first guess at the middle of the step is that nothing moves."},
                 {"guess",
                  "Newton's method solves the linearised equation for a better guess, and checks the slope "
                  "there."}},
      .order = 2,
      .evaluations = 2,
      .implicit = true,
      .symplectic = true,
      .make = make<ImplicitMidpoint>,
  };
}

}  // namespace phasebox::integrators
