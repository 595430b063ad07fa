// Step doubling: the simplest way for a method to measure its own error.
//
//     whole  = u + h f(u, t)
//     half   = u + h f(u, t) / 2
//     u₁     = half + h f(half, t + h / 2) / 2
//
// One Euler step is wrong by about C h², and two half steps by half as much. So their difference is about
// the error of the two half steps, which are kept.
//
// When it fails: it is still Euler. A hundredth of the tolerance costs ten times the steps and gains one
// digit.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class StepDoubling final : public Integrator {
 public:
  explicit StepDoubling(const Options& options) : tolerance_(options.tolerance) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k1_ = f(u, t);
    whole_ = u + h * k1_;
    half_ = u + h / 2 * k1_;
    k2_ = f(half_, t + h / 2);
    next = half_ + h / 2 * k2_;
    return {.error = scaled_error(next, whole_, tolerance_)};
  }

 private:
  Tolerance tolerance_;
  Vector k1_, k2_, whole_, half_;
};

}  // namespace

Method step_doubling() {
  return {
      .id = "step-doubling",
      .name = "Step doubling",
      .formula =
          "û₁ = one Euler step of h\n"
          "u₁ = two Euler steps of h/2\n"
          "error ≈ |u₁ − û₁| sets the next h",
      .working =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁/2, t + h/2)\n"
          "û₁ = u + h k₁\n"
          "u₁ = u + h k₁/2 + h k₂/2",
      .expect =
          "The plainest way to pick steps: compare one Euler step with two half steps, and shorten it if "
          "they disagree. It slows down in the right places, but being first order it needs very many "
          "steps for a tight tolerance.",
      .stages = {{"k₁", "The slope at the start serves both the whole step and the first half step."},
                 {"k₂", "The slope after half a step gives the second half."}},
      .order = 1,
      .evaluations = 2,
      .estimate_order = 2,
      .make = make<StepDoubling>,
  };
}

}  // namespace phasebox::integrators
