// Heun's method: average the slopes at the two ends of an Euler step.
//
//     k₁ = f(u, t)
//     k₂ = f(u + h k₁, t + h)
//     u₁ = u + h (k₁ + k₂) / 2
//
// This is the trapezoidal rule with Euler's guess in place of the unknown end point. On a linear problem it
// gives exactly what the midpoint method gives.
//
// When it fails: a decay blows up past h = 2/k, and an oscillation grows by √(1 + h⁴ω⁴/4) a step.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Heun final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k1_ = f(u, t);
    k2_ = f(u + h * k1_, t + h);
    next = u + h / 2 * (k1_ + k2_);
    return {};
  }

 private:
  FirstSlope k1_;
  Vector k2_;
};

}  // namespace

Method heun() {
  return {
      .id = "heun",
      .name = "Heun",
      .formula =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁, t + h)\n"
          "u₁ = u + h (k₁ + k₂)/2",
      .expect =
          "It averages the slopes at the start and at Euler's guess of the end. Halve the step and the "
          "error falls to a quarter; a spring's energy still creeps up. Some courses call it “modified "
          "Euler”, as others do Taylor and the predictor-corrector.",
      .stages = {{"k₁", "k₁, the slope at the start, aims a whole Euler step."},
                 {"k₂", "k₂, the slope at Euler's end point, is averaged with k₁."}},
      .order = 2,
      .evaluations = 2,
      .make = make<Heun>,
  };
}

}  // namespace phasebox::integrators
