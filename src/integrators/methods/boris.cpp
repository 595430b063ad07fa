// The Boris push: drift half a step, kick with the mean of the old and new velocity, and drift again.
//
//     x½ = x + h v / 2
//     v₁ = v + h a(x½, (v + v₁) / 2, t + h/2)
//     x₁ = x½ + h v₁ / 2
//
// A magnetic force is at right angles to that mean, so the kick changes v without changing its length: the
// speed is exact at any h, and v turns by 2 atan(hB/2) in place of hB. Plasma codes write that turn out. Here
// Newton's method finds the mean velocity, which serves for any force. Where forces ignore the velocity there
// is nothing to solve, and this is position Verlet.
//
// When it fails: the turn falls short of hB, so the phase lags, and a spring blows up once hω > 2.

#include "integrators/method.hpp"
#include "ode/kick.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Boris final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    middle_ = x + h / 2 * v;
    if (f.system().depends_on_velocity()) {
      Kick kick(f, middle_);
      Equation a(kick);
      v0_ = as_sum(v);
      const Outcome outcome = newton_.solve(a, v0_, v0_, h / 2, t + h / 2, mean_);
      if (outcome.failure != nullptr) return outcome;
      v1 = 2.0 * mean_ - v;
    } else {
      a_ = f.a(middle_, v, t + h / 2);
      v1 = v + h * a_;
    }
    x1 = middle_ + h / 2 * v1;
    return {};
  }

 private:
  Newton newton_;
  Vector middle_, v0_, mean_, a_;
};

}  // namespace

Method boris() {
  return {
      .id = "boris",
      .name = "Boris",
      .formula =
          "x½ = x + h v/2\n"
          "v₁ = v + h a(x½, (v + v₁)/2, t + h/2)\n"
          "x₁ = x½ + h v₁/2",
      .expect =
          "The standard for charges in a magnetic field. Such a field turns the velocity and never changes "
          "the speed, and so does this step, however long: the orbit stays a circle, though the charge "
          "falls behind on it. With other forces it is a form of Verlet.",
      .stages = {{"a", "After drifting half a step, the acceleration there, first with the old velocity."},
                 {"a, with the mean",
                  "The same place, with a better guess at the mean of the old and the new velocity."}},
      .order = 2,
      .evaluations = 1,
      .symplectic = true,
      .needs_acceleration = true,
      .make = make<Boris>,
  };
}

}  // namespace phasebox::integrators
