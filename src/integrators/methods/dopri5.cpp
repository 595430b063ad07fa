// Dormand-Prince: two answers from the same seven slopes, one of fifth order and one of fourth.
//
// Their difference estimates the error of the worse one. If it is within the tolerance the better one is
// kept, and either way it says how long the next trial should be. The seventh slope is taken at the new
// state, so it is also the first slope of the next step.
//
// When it fails: the tolerance bounds each step's error, not their sum. On a stiff scene it is stability that
// limits h, to about 3.3/|λ|, and the method crawls however loose the tolerance is.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Dopri5 final : public Integrator {
 public:
  explicit Dopri5(const Options& options) : tolerance_(options.tolerance) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    if (!memory.valid) k1_ = f(u, t);
    const Vector& k1 = memory.valid ? memory.vectors[0] : k1_;
    // clang-format off
    k2_ = f(u + h * (1. / 5 * k1), t + h / 5);
    k3_ = f(u + h * (3. / 40 * k1 + 9. / 40 * k2_), t + 3 * h / 10);
    k4_ = f(u + h * (44. / 45 * k1 - 56. / 15 * k2_ + 32. / 9 * k3_), t + 4 * h / 5);
    k5_ = f(u + h * (19372. / 6561 * k1 - 25360. / 2187 * k2_ + 64448. / 6561 * k3_
                     - 212. / 729 * k4_), t + 8 * h / 9);
    k6_ = f(u + h * (9017. / 3168 * k1 - 355. / 33 * k2_ + 46732. / 5247 * k3_ + 49. / 176 * k4_
                     - 5103. / 18656 * k5_), t + h);
    next = u + h * (35. / 384 * k1 + 500. / 1113 * k3_ + 125. / 192 * k4_ - 2187. / 6784 * k5_
                    + 11. / 84 * k6_);
    k7_ = f(next, t + h);
    fourth_ = u + h * (5179. / 57600 * k1 + 7571. / 16695 * k3_ + 393. / 640 * k4_
                       - 92097. / 339200 * k5_ + 187. / 2100 * k6_ + 1. / 40 * k7_);
    // clang-format on
    memory.keep(k7_, h);
    return {.error = scaled_error(next, fourth_, tolerance_)};
  }

 private:
  Tolerance tolerance_;
  Vector k1_, k2_, k3_, k4_, k5_, k6_, k7_, fourth_;
};

}  // namespace

Method dopri5() {
  return {
      .id = "dopri5",
      .name = "Dormand–Prince 5(4)",
      .formula =
          "u₁ = u + h Σ bᵢ kᵢ   (order 5)\n"
          "û₁ = u + h Σ dᵢ kᵢ   (order 4)\n"
          "error ≈ |u₁ − û₁| sets the next h",
      .working =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁/5, t + h/5)\n"
          "k₃ = f(u + h (3k₁ + 9k₂)/40, t + 3h/10)\n"
          "k₄ = f(u + h (44k₁ − 168k₂ + 160k₃)/45, t + 4h/5)\n"
          "k₅ = f(u + h (19372k₁ − 76080k₂ + 64448k₃ − 1908k₄)/6561, t + 8h/9)\n"
          "k₆ = f(u + h (9017k₁/3168 − 355k₂/33 + 46732k₃/5247 + 49k₄/176 − 5103k₅/18656), t + h)\n"
          "u₁ = u + h (35k₁/384 + 500k₃/1113 + 125k₄/192 − 2187k₅/6784 + 11k₆/84)\n"
          "k₇ = f(u₁, t + h)",
      .expect =
          "It picks its own steps: short where the path bends, long where it is calm. Set the tolerance "
          "rather than h. In a stiff scene, one with a very fast spring or decay, it takes tiny steps even "
          "when nothing seems to happen.",
      .stages = {{"k₁", "k₁ is the slope at the start."},
                 {"k₂", "k₂ is probed 1/5 of the way."},
                 {"k₃", "k₃ is probed 3/10 of the way."},
                 {"k₄", "k₄ is probed 4/5 of the way."},
                 {"k₅", "k₅ is probed 8/9 of the way."},
                 {"k₆", "k₆ is probed at the end."},
                 {"k₇", "k₇, at the new state, completes the error estimate and opens the next step."}},
      .order = 5,
      .evaluations = 6,
      .estimate_order = 5,
      .make = make<Dopri5>,
  };
}

}  // namespace phasebox::integrators
