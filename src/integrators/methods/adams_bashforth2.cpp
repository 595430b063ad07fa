// Adams-Bashforth: draw a line through the last two slopes, and integrate that.
//
//     u₁ = u + h (3 k - k₋₁) / 2,   where k = f(u, t) and k₋₁ is the previous step's k
//
// Remembering a slope is cheaper than probing for one: second order for one evaluation. With no previous step
// of the same size to remember, it takes a Heun step.
//
// When it fails: a decay blows up past h = 1/k, half of Euler's limit, and an oscillation grows slowly at any
// h.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class AdamsBashforth2 final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    k_ = f(u, t);
    if (memory.left_by(h)) {
      const Vector& k_before = memory.vectors[0];
      next = u + h / 2 * (3 * k_ - k_before);
    } else {
      k_end_ = f(u + h * k_, t + h);
      next = u + h / 2 * (k_ + k_end_);
    }
    memory.keep(k_, h);
    return {};
  }

 private:
  Vector k_, k_end_;
};

}  // namespace

Method adams_bashforth2() {
  return {
      .id = "adams-bashforth2",
      .name = "Adams–Bashforth 2",
      .formula =
          "k = f(u, t)\n"
          "u₁ = u + h (3k − k₋₁)/2",
      .expect =
          "Second order for one evaluation a step, since it remembers the last slope. With none to "
          "remember (at the start, or after an impact or a change of h) it takes one Heun step. On a fast "
          "decay it needs steps half as long as Euler's.",
      .stages = {{"k", "k, the slope at the start, is extrapolated with the previous step's slope."}},
      .order = 2,
      .evaluations = 1,
      .starter = "heun",
      .make = make<AdamsBashforth2>,
  };
}

}  // namespace phasebox::integrators
