// Velocity Verlet: move with the old acceleration, then update the velocity with the mean of old and new.
//
//     x₁ = x + h v + h² a₀ / 2
//     a₁ = a(x₁, v + h a₀, t + h)
//     v₁ = v + h (a₀ + a₁) / 2
//
// Where forces depend on position alone the step is symplectic and reversible, and a₁ is the next step's a₀:
// second order for one evaluation. Drag and dampers need the new velocity before it is known. Euler's guess
// at it keeps the order, but then a₁ belongs to a guess, and the next step evaluates its own a₀.
//
// When it fails: a spring blows up once hω > 2, and changing h from step to step lets the energy drift.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Verlet final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    if (!memory.valid) a0_ = f.a(x, v, t);
    const Vector& a0 = memory.valid ? memory.vectors[0] : a0_;

    x1 = x + h * v + h * h / 2 * a0;
    const bool needs_v = f.system().depends_on_velocity();
    a1_ = needs_v ? f.a(x1, v + h * a0, t + h) : f.a(x1, v, t + h);
    v1 = v + h / 2 * (a0 + a1_);

    if (needs_v) {
      memory.forget();
    } else {
      memory.keep(a1_, h);
    }
    return {};
  }

 private:
  Vector a0_, a1_;
};

}  // namespace

Method verlet() {
  return {
      .id = "verlet",
      .name = "Velocity Verlet",
      .formula =
          "x₁ = x + h v + h² a₀/2\n"
          "a₁ = a(x₁, v + h a₀, t + h)\n"
          "v₁ = v + h (a₀ + a₁)/2",
      .expect =
          "The workhorse of molecular dynamics, also known as leapfrog: second order for one evaluation a "
          "step (two with drag or dampers), and the energy wobbles without drifting. It does run ahead of "
          "time, and a spring blows up once the step is longer than 0.32 of its period.",
      .stages = {{"a₀", "a₀, the acceleration at the start, moves x to its final place."},
                 {"a₁", "a₁, the acceleration there, is averaged with a₀ to update v."}},
      .order = 2,
      .evaluations = 1,
      .symplectic = true,
      .needs_acceleration = true,
      .make = make<Verlet>,
  };
}

}  // namespace phasebox::integrators
