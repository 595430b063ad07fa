#include "integrators/measure.hpp"

#include <algorithm>
#include <cmath>

namespace phasebox::integrators {
namespace {

using namespace ode;

/// x'' = -sin x - x²/4 + cos 2t - c (v + v²/2). No term of a method's error vanishes on it.
class Oscillator final : public System {
 public:
  explicit Oscillator(Forces forces) : c_(forces == Forces::of_position ? 0 : 0.8) {}

  Layout layout() const override { return {.second_order = {.scalars = 1}}; }
  bool depends_on_velocity() const override { return c_ != 0; }

  void derivative(const ConstSpan& u, double t, const Span& du) override {
    du[0] = u[1];
    acceleration(u.first(1), u.last(1), t, du.last(1));
  }

  void acceleration(ConstSpan x, ConstSpan v, double t, Span a) override {
    a[0] = -std::sin(x[0]) - x[0] * x[0] / 4 + std::cos(2 * t) - c_ * (v[0] + v[0] * v[0] / 2);
  }

  void jacobian(ConstSpan u, double /*t*/, Jacobian& out) override {
    out.entries = {{0, 0, {-std::cos(u[0]) - u[0] / 2}, {-c_ * (1 + u[1])}}};
    out.weights = {1};
  }

 private:
  double c_;
};

Vector run(Integrator& integrator, Forces forces, Vector u, double h, int steps) {
  Oscillator system(forces);
  Equation f(system);
  Memory memory;
  Vector next(u.size());
  for (int i = 0; i < steps; ++i) {
    integrator.step(f, u, i * h, h, next, memory);
    std::swap(u, next);
  }
  return u;
}

Vector state(double x, double v) { return {x, v}; }

}  // namespace

int measure_order(const Method& method, Forces forces) {
  constexpr double until = 2;
  constexpr int most_steps = 256;
  const Vector start = state(0.7, 0.9);
  const Vector truth = run(*find_builtin("dopri5")->make({}), forces, start, until / most_steps, most_steps);
  const auto integrator = method.make({});

  // The last halving that stays clear of rounding error is the closest to the limit h -> 0.
  double slope = 0;
  double before = 0;
  for (int steps = 1; steps <= most_steps; steps *= 2) {
    const double error = scaled_error(truth, run(*integrator, forces, start, until / steps, steps), 1);
    if (error < 1e-12) break;
    slope = std::log2(before / error);
    before = error;
  }
  return std::isfinite(slope) && slope > 0 ? static_cast<int>(std::lround(slope)) : 0;
}

bool keeps_areas(const Method& method) {
  constexpr double nudge = 1e-5;
  const auto integrator = method.make({});
  const auto keeps_area = [&](double h, int steps) {
    const auto derivative = [&](double dx, double dv) {
      const auto end = [&](double sign) {
        return run(*integrator, Forces::of_position, state(0.7 + sign * dx, 0.9 + sign * dv), h, steps);
      };
      Vector difference = end(nudge);
      return difference = 0.5 / nudge * (difference - end(-nudge));
    };
    const Vector by_x = derivative(1, 0);
    const Vector by_v = derivative(0, 1);
    return std::abs(by_x[0] * by_v[1] - by_x[1] * by_v[0] - 1) < 1e-9;
  };
  // A method with memory shows what it is only after its first step.
  return keeps_area(0.9, 1) && (!method.start || keeps_area(0.3, 3));
}

}  // namespace phasebox::integrators
