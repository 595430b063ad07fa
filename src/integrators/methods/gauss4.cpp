// Gauss-Legendre: fit a parabola whose slope is right at the two Gauss points, t + (1/2 ∓ √3/6) h.
//
//     U₁ = u + h (a₁₁ f(U₁) + a₁₂ f(U₂))
//     U₂ = u + h (a₂₁ f(U₁) + a₂₂ f(U₂))
//     u₁ = u + h (f(U₁) + f(U₂)) / 2  =  u + √3 (U₂ - U₁)
//
// No two-stage method has a higher order. It is symplectic, and stable exactly where the true solution is.
//
// When it fails: both stages must be solved for together, which is costly on a large scene, and a very fast
// decay lingers instead of dying.

#include <numbers>

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;
using std::numbers::sqrt3;

constexpr std::array gauss_a{1. / 4, 1. / 4 - sqrt3 / 6,  //
                             1. / 4 + sqrt3 / 6, 1. / 4};

class Gauss4 final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const Outcome outcome = newton_.solve_stages(f, u, t, h, gauss_a, stages_);
    next = stages_[1] - stages_[0];
    next = u + sqrt3 * next;
    return outcome;
  }

 private:
  Newton newton_;
  std::array<Vector, 2> stages_;
};

}  // namespace

Method gauss4() {
  return {
      .id = "gauss4",
      .name = "Gauss–Legendre 4",
      .formula =
          "Uᵢ = u + h Σ aᵢⱼ f(Uⱼ),  i = 1, 2\n"
          "u₁ = u + h (f(U₁) + f(U₂))/2",
      .working =
          "U₁ = u + h (f(U₁)/4 + (1/4 − sqrt(3)/6) f(U₂))\n"
          "U₂ = u + h ((1/4 + sqrt(3)/6) f(U₁) + f(U₂)/4)\n"
          "u₁ = u + h (f(U₁) + f(U₂))/2",
      .expect =
          "Fourth order, and its energy does not drift. On a linear spring it keeps the energy exactly, "
          "however long the step. Each step solves for two slopes at once, so it is slow on large scenes.",
      .stages = {{"first guess", "Newton's first guess at every stage is that nothing moves."},
                 {"guess", "Newton's method improves all the stages together, and checks the slopes there."}},
      .order = 4,
      .evaluations = 4,
      .implicit = true,
      .symplectic = true,
      .coupled_stages = 2,
      .make = make<Gauss4>,
  };
}

}  // namespace phasebox::integrators
