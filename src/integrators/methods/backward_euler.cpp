// Backward Euler: use the slope at the end of the step.
//
//     u₁ = u + h f(u₁, t + h)
//
// The unknown stands on both sides, so Newton's method solves for it. On u' = λu each step divides u by
// 1 - hλ, and whatever decays in truth decays here too, at any h.
//
// When it fails: it is stable by being wrong in a safe direction. An oscillation shrinks by √(1 + h²ω²) a
// step, which looks like friction and is not. If the true solution blows up within the step, there may be no
// u₁.

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class BackwardEuler final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    return newton_.solve(f, u, u, h, t + h, next);
  }

 private:
  Newton newton_;
};

}  // namespace

Method backward_euler() {
  return {
      .id = "backward-euler",
      .name = "Backward Euler",
      .formula = "u₁ = u + h f(u₁, t + h)",
      .expect =
          "It never blows up on a spring or a decay, however long the step, but it must solve an equation "
          "in every step. It lands on the inside of every curve, so orbits spiral in and springs die down. "
          "That looks like friction, but it is the method's own error.",
      .stages = {{"first guess", "Newton's first guess is that nothing moves."},
                 {"guess",
                  "Newton's method solves the linearised equation for a better guess, and checks the slope "
                  "there."}},
      .order = 1,
      .evaluations = 2,
      .implicit = true,
      .make = make<BackwardEuler>,
  };
}

}  // namespace phasebox::integrators
