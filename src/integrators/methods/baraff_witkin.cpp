// Baraff and Witkin's step for cloth: linearized Euler, with a Jacobian that cannot mislead it.
//
//     u₁ = u + Δ,   where   (I - hJ) Δ = h f(u, t)
//
// A compressed spring pushes harder sideways the further it is moved sideways: its sideways stiffness is
// negative. On a long step that can bring I - hJ near to singular, and Δ is then huge. So that stiffness is
// left out of J (Choi and Ko), and so is the way that dampers turn with position, which is not symmetric.
// The matrix of the springs is then positive definite at any h, and takes half the work to factor.
//
// When it fails: it is as lossy as backward Euler, so cloth moves as if under water, and since J does not
// know that a compressed spring wants to buckle, wrinkles form late.

#include "integrators/method.hpp"
#include "ode/newton_matrix.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class BaraffWitkin final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    delta_ = f(u, t);
    delta_ = h * delta_;
    matrix_.linearize(f.system(), u, t, Purpose::definite);
    if (!matrix_.factor(h) || !matrix_.solve(delta_)) return {.failure = "the matrix I - hJ is singular"};
    next = u + delta_;
    return {};
  }

 private:
  NewtonMatrix matrix_;
  Vector delta_;
};

}  // namespace

Method baraff_witkin() {
  return {
      .id = "baraff-witkin",
      .name = "Baraff-Witkin",
      .formula =
          "(I − hJ) Δ = h f(u, t)\n"
          "u₁ = u + Δ\n"
          "J without the springs' buckling",
      .expect =
          "The cloth of films. It is linearized Euler, but it ignores that a squeezed spring wants to "
          "buckle sideways, and so holds stiff cloth with one step for each frame of film. The price is "
          "heavy damping, which is all the method's own error.",
      .stages = {{"f", "The slope at the start gives the forward increment h f."}},
      .order = 1,
      .evaluations = 1,
      .implicit = true,
      .make = make<BaraffWitkin>,
  };
}

}  // namespace phasebox::integrators
