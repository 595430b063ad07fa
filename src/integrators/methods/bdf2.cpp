// The second backward differentiation formula: the parabola through the last two states and the new one must
// have the right slope at the new one.
//
//     u₁ = (4 u - u₋₁) / 3 + 2 h f(u₁, t + h) / 3
//
// Like backward Euler it is stable at any h and wipes out modes too fast to follow, but it damps the slow
// ones far less. With no previous step of the same size to remember, it takes a trapezoid step.
//
// When it fails: oscillations still lose energy, and frequent impacts leave it forever starting.

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Bdf2 final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    Outcome outcome;
    if (memory.left_by(h)) {
      const Vector& u_before = memory.vectors[0];
      scratch_ = u - u_before;
      outcome = newton_.solve(f, u, u + 1. / 3 * scratch_, 2 * h / 3, t + h, next);
    } else {
      scratch_ = f(u, t);
      outcome = newton_.solve(f, u, u + h / 2 * scratch_, h / 2, t + h, next);
    }
    scratch_ = u;
    memory.keep(scratch_, h);
    return outcome;
  }

 private:
  Newton newton_;
  Vector scratch_;
};

}  // namespace

Method bdf2() {
  return {
      .id = "bdf2",
      .name = "BDF2",
      .formula = "u₁ = (4u − u₋₁)/3 + ⅔ h f(u₁, t + h)",
      .working = "u₁ = (4u − u₋₁)/3 + 2h f(u₁, t + h)/3",
      .expect =
          "Like backward Euler it never blows up on a spring or a decay, but it is second order and damps "
          "far less. It remembers the last state. With none to remember (at the start, or after an impact "
          "or a change of h) it takes one trapezoid step.",
      .stages = {{"first guess", "Newton's first guess is that nothing moves."},
                 {"guess",
                  "Newton's method solves the linearised equation for a better guess, and checks the slope "
                  "there."}},
      .order = 2,
      .evaluations = 2,
      .implicit = true,
      .starter = "trapezoid",
      .make = make<Bdf2>,
  };
}

}  // namespace phasebox::integrators
