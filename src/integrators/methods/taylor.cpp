// The Taylor step: use every derivative that is already known.
//
//     x₁ = x + h v + h² a / 2
//     v₁ = v + h a
//
// The acceleration is the second derivative of x, so x gets one term more than Euler gives it, for free.
// Under constant acceleration the series ends there and the step is exact. Some courses call it modified
// forward Euler.
//
// When it fails: v still takes an Euler step, so the method is only first order. On a spring, areas in phase
// space grow by 1 + h²ω²/2 a step, half of Euler's gain.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Taylor final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    a_ = f.a(x, v, t);
    x1 = x + h * v + h * h / 2 * a_;
    v1 = v + h * a_;
    return {};
  }

 private:
  Vector a_;
};

}  // namespace

Method taylor() {
  return {
      .id = "taylor",
      .name = "Taylor",
      .formula =
          "x₁ = x + h v + h² a / 2\n"
          "v₁ = v + h a",
      .expect =
          "Exact under constant gravity, at any step size. Once the force varies it is first order, and "
          "a spring gains energy at half Euler's rate. It is one of three methods called “modified "
          "Euler”; Heun and the predictor-corrector are the others.",
      .stages = {{"a", "The acceleration at the start is taken to last the whole step."}},
      .order = 1,
      .evaluations = 1,
      .needs_acceleration = true,
      .make = make<Taylor>,
  };
}

}  // namespace phasebox::integrators
