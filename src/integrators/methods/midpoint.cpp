// The midpoint method: probe half a step ahead, and use the slope found there.
//
//     k₁ = f(u, t)
//     k₂ = f(u + h k₁ / 2, t + h / 2)
//     u₁ = u + h k₂
//
// A chord is nearly parallel to the tangent at its middle. The probe is only an Euler guess at that middle,
// but its error is multiplied by h once more, so the step matches the Taylor series through h².
//
// When it fails: a decay blows up past h = 2/k, just as with Euler. An oscillation still grows, though only
// by √(1 + h⁴ω⁴/4) a step.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Midpoint final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k1_ = f(u, t);
    k2_ = f(u + h / 2 * k1_, t + h / 2);
    next = u + h * k2_;
    return {};
  }

 private:
  FirstSlope k1_;
  Vector k2_;
};

}  // namespace

Method midpoint() {
  return {
      .id = "midpoint",
      .name = "Midpoint",
      .formula =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁/2, t + h/2)\n"
          "u₁ = u + h k₂",
      .expect =
          "Halve the step and the error falls to a quarter. Springs still gain energy, but far more "
          "slowly than with Euler. Some notes call it “the Runge–Kutta method”; that name usually means "
          "RK4.",
      .stages = {{"k₁", "k₁, the slope at the start, aims an Euler probe half a step ahead."},
                 {"k₂", "k₂, the slope at the probe, is used for the whole step."}},
      .order = 2,
      .evaluations = 2,
      .make = make<Midpoint>,
  };
}

}  // namespace phasebox::integrators
