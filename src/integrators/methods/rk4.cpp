// The classical Runge-Kutta method: four slopes, each probed along the one before.
//
//     k₁ = f(u, t)
//     k₂ = f(u + h k₁ / 2, t + h / 2)
//     k₃ = f(u + h k₂ / 2, t + h / 2)
//     k₄ = f(u + h k₃, t + h)
//     u₁ = u + h (k₁ + 2 k₂ + 2 k₃ + k₄) / 6
//
// The weights are Simpson's rule, and the step matches the Taylor series through h⁴.
//
// When it fails: a decay blows up past h = 2.785/k and an oscillation past hω = 2√2. Below that an
// oscillation loses a little energy every step, which adds up over a long orbit.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Rk4 final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k1_ = f(u, t);
    k2_ = f(u + h / 2 * k1_, t + h / 2);
    k3_ = f(u + h / 2 * k2_, t + h / 2);
    k4_ = f(u + h * k3_, t + h);
    next = u + h / 6 * (k1_ + 2 * k2_ + 2 * k3_ + k4_);
    return {};
  }

 private:
  FirstSlope k1_;
  Vector k2_, k3_, k4_;
};

}  // namespace

Method rk4() {
  return {
      .id = "rk4",
      .name = "Runge–Kutta 4",
      .formula =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁/2, t + h/2)\n"
          "k₃ = f(u + h k₂/2, t + h/2)\n"
          "k₄ = f(u + h k₃, t + h)\n"
          "u₁ = u + h (k₁ + 2k₂ + 2k₃ + k₄)/6",
      .expect =
          "Halve the step and the error falls sixteenfold. It looks perfect for a long time, but slowly "
          "leaks energy. It is no cure for a stiff spring, which blows up once the step is longer than "
          "0.45 of its period.",
      .stages = {{"k₁", "k₁ is the slope at the start."},
                 {"k₂", "k₂ is the slope half a step along k₁."},
                 {"k₃", "k₃ is the slope half a step along k₂."},
                 {"k₄", "k₄ is the slope a whole step along k₃."}},
      .order = 4,
      .evaluations = 4,
      .make = make<Rk4>,
  };
}

}  // namespace phasebox::integrators
