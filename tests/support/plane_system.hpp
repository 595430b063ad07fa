#pragma once

// Equations of one particle in the plane, written as plain functions, for testing methods without any
// physics.

#include <complex>
#include <functional>
#include <stdexcept>

#include "ode/integrator.hpp"

namespace phasebox::test {

/// The plane's x and y.
using Point = std::complex<double>;

class PlaneSystem final : public ode::System {
 public:
  using Acceleration = std::function<Point(Point x, Point v, double t)>;

  /// x'' = a(x, v, t)
  static PlaneSystem motion(Acceleration a, bool uses_v) { return {std::move(a), true, uses_v}; }

  /// x' = f(x, t)
  static PlaneSystem flow(const std::function<Point(Point x, double t)>& f) {
    return {[f](Point x, Point /*v*/, double t) { return f(x, t); }, false, false};
  }

  ode::Layout layout() const override {
    return second_order_ ? ode::Layout{.second_order = {.points = 1}}
                         : ode::Layout{.first_order = {.points = 1}};
  }
  bool second_order() const { return second_order_; }
  bool depends_on_velocity() const override { return uses_v_; }

  void derivative(const ode::ConstSpan& u, double t, const ode::Span& du) override {
    if (second_order_) std::copy(u.begin() + 3, u.end(), du.begin());
    acceleration(u.first(3), u.last(3), t, du.last(3));
  }

  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override {
    const Point value = a_({x[0], x[1]}, {v[0], v[1]}, t);
    a[0] = value.real();
    a[1] = value.imag();
    a[2] = 0;
  }

  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override {
    const Point x{u[0], u[1]};
    const Point v{u.last(3)[0], u.last(3)[1]};
    out.entries.assign(1, {});
    out.weights = {1};
    for (std::size_t j = 0; j < 2; ++j) {
      constexpr double nudge = 0x1p-17;
      const Point d = j == 0 ? Point(nudge, 0) : Point(0, nudge);
      const Point by_x = (a_(x + d, v, t) - a_(x - d, v, t)) / (2 * nudge);
      const Point by_v = (a_(x, v + d, t) - a_(x, v - d, t)) / (2 * nudge);
      out.entries[0].by_x[j] = by_x.real();
      out.entries[0].by_x[3 + j] = by_x.imag();
      out.entries[0].by_v[j] = by_v.real();
      out.entries[0].by_v[3 + j] = by_v.imag();
    }
  }

 private:
  PlaneSystem(Acceleration a, bool second_order, bool uses_v)
      : a_(std::move(a)), second_order_(second_order), uses_v_(uses_v) {}

  Acceleration a_;
  bool second_order_;
  bool uses_v_;
};

inline ode::Vector state(Point x) { return {x.real(), x.imag(), 0}; }
inline ode::Vector state(Point x, Point v) { return {x.real(), x.imag(), 0, v.real(), v.imag(), 0}; }

/// Takes steps of a given size, whatever an adaptive method thinks of them.
struct Stepper {
  Stepper(std::unique_ptr<ode::Integrator> method, PlaneSystem equation, ode::Vector start)
      : integrator(std::move(method)), system(std::move(equation)), u(std::move(start)), next(u.size()) {}
  Stepper(const Stepper&) = delete;

  /// Throws std::runtime_error if a step fails.
  Stepper& run(double h, int steps = 1) {
    const double start = t;
    for (int i = 1; i <= steps; ++i) {
      outcome = integrator->step(f, u, t, h, next, memory);
      if (outcome.failure) throw std::runtime_error(outcome.failure);
      std::swap(u, next);
      t = start + i * h;
    }
    return *this;
  }

  Point x() const { return {u[0], u[1]}; }
  Point v() const { return {u[3], u[4]}; }

  std::unique_ptr<ode::Integrator> integrator;
  PlaneSystem system;
  ode::Equation f{system};
  ode::Vector u, next;
  double t = 0;
  ode::Memory memory;
  ode::Outcome outcome;
};

}  // namespace phasebox::test
