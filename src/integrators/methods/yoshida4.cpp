// Yoshida's composition: three Verlet steps whose errors cancel.
//
//     u₁ = Verlet(w h), then Verlet((1 - 2w) h), then Verlet(w h),   w = 1 / (2 - ∛2) ≈ 1.35
//
// A Verlet step of size c h is wrong by a multiple of c³h³. This w makes 2w³ + (1 - 2w)³ = 0, which needs the
// middle step to run backwards in time. Symmetry removes the h⁴ term too, and the result is still symplectic.
//
// When it fails: under drag or dampers Verlet is not symmetric, and the order falls to 3. The long inner
// steps make it less stable than Verlet: a spring blows up once hω > 1.57.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Yoshida4 final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    constexpr double w = 1.3512071919596576;
    first_.resize(u.size());
    second_.resize(u.size());
    verlet_->step(f, u, t, w * h, first_, memory);
    verlet_->step(f, first_, t + w * h, (1 - 2 * w) * h, second_, memory);
    return verlet_->step(f, second_, t + (1 - w) * h, w * h, next, memory);
  }

 private:
  std::unique_ptr<Integrator> verlet_ = find_builtin("verlet")->make({});
  Vector first_, second_;
};

}  // namespace

Method yoshida4() {
  return {
      .id = "yoshida4",
      .name = "Yoshida 4",
      .formula =
          "three Verlet steps of\n"
          "1.351 h, −1.702 h and 1.351 h",
      .working =
          "s = 1.3512071919596576 h\n"
          "X₁ = x + s v + s² a₀/2\n"
          "A₁ = a(X₁, v, t + s)\n"
          "V₁ = v + s (a₀ + A₁)/2\n"
          "r = h − 2s\n"
          "X₂ = X₁ + r V₁ + r² A₁/2\n"
          "A₂ = a(X₂, V₁, t + s + r)\n"
          "V₂ = V₁ + r (A₁ + A₂)/2\n"
          "x₁ = X₂ + s V₂ + s² A₂/2\n"
          "a₁ = a(x₁, V₂, t + h)\n"
          "v₁ = V₂ + s (A₂ + a₁)/2",
      .expect =
          "Three Verlet steps in one, of which the middle one goes backwards in time. That makes it fourth "
          "order with no drift of the energy, which suits long orbits. With drag, dampers, rods or wires "
          "it drops to third order and costs twice as much.",
      .stages = {{"a₀", "The first Verlet step overshoots, to 1.35 h."},
                 {"a", "Three Verlet steps follow one another: on to 1.35 h, back to −0.35 h, and on to h."}},
      .order = 4,
      .evaluations = 3,
      .symplectic = true,
      .needs_acceleration = true,
      .leaves_its_step = true,
      .make = make<Yoshida4>,
  };
}

}  // namespace phasebox::integrators
