// Extended position-based dynamics: move as if there were no springs, then mend the positions.
//
//     x* = x + h (v + h a)        a from the forces that are not springs
//     x₁ = x*, after sweeps over the rods, wires, springs and contacts
//     v₁ = (x₁ - x) / h
//
// A sweep takes one at a time and moves its ends until it is satisfied: a rod fully, a spring as far as
// backward Euler would. No spring can overshoot, so no stiffness makes it blow up. The velocity is whatever
// motion is left. physics/relaxation.hpp has the formula for a spring.
//
// When it fails: mending one link spoils its neighbours, and a few sweeps never finish, so long chains and
// heavy loads stretch. What is left over grows as h², which is why ten small steps beat ten sweeps. Like
// backward Euler it loses energy, and its contacts never bounce.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Xpbd final : public Integrator {
 public:
  explicit Xpbd(const Options& options) : iterations_(options.iterations) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    a_ = f.a_without_springs(x, v, t);
    x1 = x + h * v + h * h * a_;
    for (int sweep = 0; sweep < iterations_; ++sweep)
      f.system().relax({x, t, h, f.within_run(t + h), sweep}, x1);
    v1 = as_sum(x1) - x;
    v1 = 1 / h * v1;
    return {};
  }

 private:
  int iterations_;
  Vector a_;
};

}  // namespace

Method xpbd() {
  return {
      .id = "xpbd",
      .name = "XPBD",
      .formula =
          "x₁ = x + h v + h² a + p\n"
          "v₁ = (x₁ − x)/h\n"
          "p: sweeps over springs, rods, walls",
      .working =
          "a₀ = a(x, v, t)\n"
          "x₁ = x + h v + h² a₀ + p\n"
          "v₁ = (x₁ − x)/h",
      .expect =
          "The cloth and rope of games. It moves each particle freely, then goes over the springs, rods "
          "and contacts and puts each right in turn: that is one sweep. No stiffness blows it up, but too "
          "few sweeps leave things stretchy. It loses energy, and its contacts never bounce.",
      .stages = {{"a₀",
                  "a₀ leaves the springs and rods out, and x moves freely. Then the sweeps push it by p to "
                  "mend them."}},
      .order = 1,
      .evaluations = 1,
      .needs_acceleration = true,
      .keeps_constraints = true,
      .position_based = true,
      .make = make<Xpbd>,
  };
}

}  // namespace phasebox::integrators
