// Linearized Euler: backward Euler with f replaced by its tangent at u.
//
//     u₁ = u + Δ,   where   (I - hJ) Δ = h f(u, t),   J = df/du at (u, t)
//
// Put f(u + Δ) ≈ f(u) + JΔ into Δ = h f(u + Δ), and one linear solve is left. It is Newton's first iterate,
// and on a linear problem that does not depend on t it is backward Euler exactly. Some courses call it
// semi-implicit Euler.
//
// When it fails: J describes f near u only. If the force changes its character within the step, nothing
// checks the result, and it can blow up where backward Euler does not.

#include "integrators/method.hpp"
#include "ode/newton_matrix.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class LinearizedEuler final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    delta_ = f(u, t);
    delta_ = h * delta_;
    matrix_.linearize(f.system(), u, t);
    if (!matrix_.factor(h) || !matrix_.solve(delta_)) return {.failure = "the matrix I - hJ is singular"};
    next = u + delta_;
    return {};
  }

 private:
  NewtonMatrix matrix_;
  Vector delta_;
};

}  // namespace

Method linearized_euler() {
  return {
      .id = "linearized-euler",
      .name = "Linearized Euler",
      .formula =
          "(I − hJ) Δ = h f(u, t)\n"
          "u₁ = u + Δ",
      .expect =
          "Backward Euler with the forces taken to be linear over the step, which leaves one linear system "
          "to solve. Stiff cloth blows it up: squeezed springs want to buckle, and the system then has a "
          "huge solution. Some courses call it “semi-implicit Euler”; games give that name to symplectic "
          "Euler, a different method.",
      .stages = {{"f", "The slope at the start gives the forward increment h f."}},
      .order = 1,
      .evaluations = 1,
      .implicit = true,
      .make = make<LinearizedEuler>,
  };
}

}  // namespace phasebox::integrators
