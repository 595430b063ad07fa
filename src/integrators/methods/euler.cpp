// Forward Euler: follow the tangent.
//
//     u₁ = u + h f(u, t)
//
// These are the first two terms of the Taylor series, so one step is wrong by about h² u''/2. Reaching a
// fixed time takes T/h steps, and the error there is proportional to h.
//
// When it fails: on u' = λu each step multiplies u by 1 + hλ. A decay (λ = -k) turns into growing jumps once
// h > 2/k. An oscillation (λ = iω) grows by √(1 + h²ω²) a step, however small h is.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Euler final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k_ = f(u, t);
    next = u + h * k_;
    return {};
  }

 private:
  FirstSlope k_;
};

}  // namespace

Method euler() {
  return {
      .id = "euler",
      .name = "Forward Euler",
      .formula = "u₁ = u + h f(u, t)",
      .expect =
          "It follows the tangent, so on a curved path it always lands on the outside. Orbits and "
          "springs gain energy at any step size: a smaller step only slows the spiral. A stiff spring "
          "or strong drag blows it up.",
      .stages = {{"f", "The slope at the start is all that Euler looks at."}},
      .order = 1,
      .evaluations = 1,
      .make = make<Euler>,
  };
}

}  // namespace phasebox::integrators
