// Symplectic Euler: update the velocity, then move with the new one.
//
//     v₁ = v + h a(x, v, t)
//     x₁ = x + h v₁
//
// Each line shears phase space, and a shear keeps areas. An orbit can therefore spiral neither out nor in:
// the energy wobbles by an amount proportional to h, and does not drift. Games call this semi-implicit Euler,
// though nothing is solved for.
//
// A first-order scene has no velocities to update first. There the unknowns take turns, each seeing the new
// values of those before it. With two unknowns that stand for v and x, that is the same step.
//
// When it fails: it is as inaccurate as Euler over a short time, and a spring blows up once hω > 2.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class SymplecticEuler final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    if (f.system().layout().second_order.empty()) {
      next = u;
      f.in_turns(next, t, [&](std::size_t i, double rate) { next[i] += h * rate; });
      return {};
    }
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

Method symplectic_euler();

static Method symplectic_euler_in_turns() {
  Method method = symplectic_euler();
  method.formula =
      "p₁ = p + h f(p, q, t)\n"
      "q₁ = q + h g(p₁, q, t),  and so on";
  method.expect =
      "The unknowns take turns, in the file's order, and each sees the new values before it. If each of two "
      "rates depends only on the other unknown, the step keeps areas and closed orbits stay closed.";
  method.stages = {{"f", "The first unknown takes an Euler step."},
                   {"f", "The next unknown takes an Euler step, from where the earlier ones have moved to."}};
  return method;
}

Method symplectic_euler() {
  return {
      .id = "symplectic-euler",
      .name = "Symplectic Euler",
      .formula =
          "v₁ = v + h a(x, v, t)\n"
          "x₁ = x + h v₁",
      .expect =
          "As cheap as Euler, yet the energy only wobbles and orbits stay closed. A spring blows "
          "up once the step is longer than 0.32 of its period. "
          "Games call it “semi-implicit Euler”; some courses give that name to linearized Euler, a "
          "different method.",
      .stages = {{"a", "The acceleration at the start changes v, and the new v moves x."}},
      .order = 1,
      .evaluations = 1,
      .symplectic = true,
      .needs_acceleration = true,
      .make = make<SymplecticEuler>,
      .first_order_form = symplectic_euler_in_turns,
  };
}

}  // namespace phasebox::integrators
