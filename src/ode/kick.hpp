#pragma once

#include <algorithm>

#include "ode/equation.hpp"

namespace phasebox::ode {

/// A second-order equation with its positions held still: v' = a(x, v, t), as a first-order equation in v.
class Kick final : public System {
 public:
  /// Both must outlive it.
  Kick(Equation& whole, const Vector& x) : whole_(whole), x_(x) {}

  Layout layout() const override { return {.first_order = whole_.system().layout().second_order}; }
  bool depends_on_velocity() const override { return false; }

  void derivative(const ConstSpan& v, double t, const Span& dv) override { whole_.a(x_, v, t).write_to(dv); }
  void acceleration(ConstSpan /*x*/, ConstSpan /*v*/, double /*t*/, Span a) override {
    std::ranges::fill(a, 0.0);
  }

  void jacobian(ConstSpan v, double t, Jacobian& out) override {
    u_.resize(2 * v.size());
    std::ranges::copy(v, std::ranges::copy(x_, u_.begin()).out);
    out.previous_iterate = {};
    whole_.system().jacobian_for(Purpose::exact, u_, t, out);
    out.symmetric = false;
    for (Jacobian::Condition& condition : out.conditions) condition.by_x = Vec3(0);
    if (out.conditions.empty())
      std::erase_if(out.entries, [](const Jacobian::Entry& entry) { return entry.by_v == Block{}; });
    for (Jacobian::Entry& entry : out.entries) entry.by_x = std::exchange(entry.by_v, {});
    std::erase_if(out.diagonals, [](const Jacobian::Diagonal& diagonal) { return !diagonal.by_velocity; });
    for (Jacobian::Diagonal& diagonal : out.diagonals) diagonal.by_velocity = false;
    for (Jacobian::Product& whole : out.products) {
      Jacobian::Product part;
      part.effect = as_sum(split(whole.effect).v);
      part.gradient = as_sum(split(whole.gradient).v);
      whole = std::move(part);
    }
  }

 private:
  Equation& whole_;
  const Vector& x_;
  Vector u_;
};

}  // namespace phasebox::ode
