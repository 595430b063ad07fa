// Predict with the Taylor step, then redo it with the mean of the accelerations at its two ends.
//
//     predict    x₁ = x + h v + h² a / 2           v₁ = v + h a
//     evaluate   aₚ = a(x₁, v₁, t + h)
//     correct    x₁ = x + h v + h² (a + aₚ) / 4    v₁ = v + h (a + aₚ) / 2
//
// The last two lines may be repeated. If they settle, they have solved the trapezoidal rule. That is why the
// weights are 1/4 and 1/4; putting a' = (aₚ - a)/h into the Taylor series would give 1/3 and 1/6.
//
// When it fails: on a spring each correction multiplies the remaining change by h²ω²/4, so past hω = 2
// correcting again makes things worse. A force that jumps in mid-step is averaged wherever the jump is.

#include <cmath>

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

constexpr int most_corrections = 1000;

class PredictorCorrector final : public Integrator {
 public:
  explicit PredictorCorrector(const Options& options) : options_(options) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    a_ = f.a(x, v, t);
    x1 = x + h * v + h * h / 2 * a_;
    v1 = v + h * a_;

    const bool converge = options_.corrections == Options::until_converged;
    for (int i = 0; i < (converge ? most_corrections : options_.corrections); ++i) {
      if (converge) before_ = next;
      ap_ = f.a(x1, v1, t + h);
      x1 = x + h * v + h * h / 4 * (a_ + ap_);
      v1 = v + h / 2 * (a_ + ap_);
      if (!converge) continue;
      const double change = scaled_error(next, before_, options_.tolerance);
      if (change <= 1) return {};
      if (std::isnan(change)) break;
    }
    return {.failure = converge ? "the corrections do not converge at this step size" : nullptr};
  }

 private:
  Options options_;
  Vector a_, ap_, before_;
};

}  // namespace

Method predictor_corrector() {
  return {
      .id = "predictor-corrector",
      .name = "Predictor-corrector",
      .formula =
          "predict with Taylor; aₚ = a there\n"
          "x₁ = x + h v + h² (a + aₚ)/4\n"
          "v₁ = v + h (a + aₚ)/2",
      .working =
          "x₁ = x + h v + h² a/2\n"
          "v₁ = v + h a\n"
          "aₚ = a(x₁, v₁, t + h)\n"
          "x₁ = x + h v + h² (a + aₚ)/4\n"
          "v₁ = v + h (a + aₚ)/2",
      .expect =
          "Second order for two evaluations, which beats Euler at half the step. With one correction a "
          "spring slowly loses energy; corrected until nothing changes it becomes the trapezoidal rule. "
          "Like Taylor and Heun, it is sometimes called “modified Euler”.",
      .stages = {{"a", "The acceleration at the start gives the prediction, a Taylor step."},
                 {"aₚ",
                  "The acceleration at the predicted end is averaged with the first, and corrects the step."},
                 {"aₚ", "The acceleration at the corrected end corrects the step again."}},
      .order = 2,
      .evaluations = 2,
      .needs_acceleration = true,
      .make = make<PredictorCorrector>,
  };
}

}  // namespace phasebox::integrators
