// Symplectic Euler: update the velocity, then move with the new one.
//
//     v₁ = v + h a(x, v, t)
//     x₁ = x + h v₁
//
// Each line shears phase space, and a shear keeps areas. An orbit can therefore spiral neither out nor in:
// the energy wobbles by an amount proportional to h, and does not drift. Games call this semi-implicit Euler,
// though nothing is solved for.
//
// When it fails: it is as inaccurate as Euler over a short time, and a spring blows up once hω > 2.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class SymplecticEuler final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    a_ = f.a(x, v, t);
    v1 = v + h * a_;
    x1 = x + h * v1;
    return {};
  }

 private:
  Vector a_;
};

}  // namespace

Method symplectic_euler() {
  return {
      .id = "symplectic-euler",
      .name = "Symplectic Euler",
      .formula =
          "v₁ = v + h a(x, v, t)\n"
          "x₁ = x + h v₁",
      .expect =
          "As cheap as Euler, yet the energy only wobbles and orbits stay closed, until hω passes 2. "
          "Games call it “semi-implicit Euler”; some courses give that name to linearized Euler, a "
          "different method.",
      .stages = {{"a", "The acceleration at the start changes v, and the new v moves x."}},
      .order = 1,
      .evaluations = 1,
      .symplectic = true,
      .needs_acceleration = true,
      .make = make<SymplecticEuler>,
  };
}

}  // namespace phasebox::integrators
