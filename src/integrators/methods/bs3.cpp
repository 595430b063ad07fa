// Bogacki-Shampine: a third-order step, checked against a second-order one from the same slopes.
//
//     k₁ = f(u, t)
//     k₂ = f(u + h k₁ / 2, t + h / 2)
//     k₃ = f(u + 3 h k₂ / 4, t + 3 h / 4)
//     u₁ = u + h (2 k₁ + 3 k₂ + 4 k₃) / 9
//     k₄ = f(u₁, t + h), which is the next step's k₁
//     û₁ = u + h (7 k₁ + 6 k₂ + 8 k₃ + 3 k₄) / 24
//
// When it fails: at tight tolerances a higher order is far cheaper, and on a stiff scene stability holds h
// below about 2.5/|λ|.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Bs3 final : public Integrator {
 public:
  explicit Bs3(const Options& options) : tolerance_(options.tolerance) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    if (!memory.valid) k1_ = f(u, t);
    const Vector& k1 = memory.valid ? memory.vectors[0] : k1_;
    k2_ = f(u + h / 2 * k1, t + h / 2);
    k3_ = f(u + 3 * h / 4 * k2_, t + 3 * h / 4);
    next = u + h / 9 * (2 * k1 + 3 * k2_ + 4 * k3_);
    k4_ = f(next, t + h);
    second_ = u + h / 24 * (7 * k1 + 6 * k2_ + 8 * k3_ + 3 * k4_);
    memory.keep(k4_, h);
    return {.error = scaled_error(next, second_, tolerance_)};
  }

 private:
  Tolerance tolerance_;
  Vector k1_, k2_, k3_, k4_, second_;
};

}  // namespace

Method bs3() {
  return {
      .id = "bs3",
      .name = "Bogacki–Shampine 3(2)",
      .formula =
          "u₁ = u + h (2k₁ + 3k₂ + 4k₃)/9\n"
          "û₁ = u + h (7k₁ + 6k₂ + 8k₃ + 3k₄)/24\n"
          "error ≈ |u₁ − û₁| sets the next h",
      .working =
          "k₁ = f(u, t)\n"
          "k₂ = f(u + h k₁/2, t + h/2)\n"
          "k₃ = f(u + 3h k₂/4, t + 3h/4)\n"
          "u₁ = u + h (2k₁ + 3k₂ + 4k₃)/9\n"
          "k₄ = f(u₁, t + h)\n"
          "û₁ = u + h (7k₁ + 6k₂ + 8k₃ + 3k₄)/24",
      .expect =
          "It picks its own steps, at three evaluations each. It suits loose tolerances and forces that "
          "are not smooth. At tight tolerances Dormand–Prince does the same job with less work.",
      .stages = {{"k₁", "k₁ is the slope at the start."},
                 {"k₂", "k₂ is the slope half a step along k₁."},
                 {"k₃", "k₃ is the slope three quarters of a step along k₂."},
                 {"k₄", "k₄, at the new state, completes the error estimate and opens the next step."}},
      .order = 3,
      .evaluations = 3,
      .estimate_order = 3,
      .make = make<Bs3>,
  };
}

}  // namespace phasebox::integrators
