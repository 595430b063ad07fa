#include "step/curve.hpp"

#include <algorithm>

namespace phasebox::step {

using expr::Interval;

Curve::Curve(const physics::Model& of, const ode::Vector& start, const physics::Slope& start_slope,
             const ode::Vector& end, const physics::Slope& end_slope, double time, double length,
             std::span<const physics::Impact> impacts)
    : model(of), u0(start), f0(start_slope), u1(end), f1(end_slope), t(time), h(length) {
  for (const physics::Impact& impact : impacts) {
    for (int axis = 0; impact.turn && axis < 3; ++axis) {
      const std::size_t index = model.layout().node(impact.particle).index(static_cast<std::size_t>(axis));
      corners_.push_back({index, (impact.t - t) / h, (*impact.turn)[axis]});
    }
  }
  std::ranges::stable_sort(corners_, {}, &Corner::index);
}

/// Those of a position, or of the position that a velocity belongs to.
std::span<const Curve::Corner> Curve::corners_of(std::size_t i) const {
  if (corners_.empty()) return {};
  const std::size_t half = model.layout().second_order.size();
  return std::ranges::equal_range(corners_, i >= half && i < 2 * half ? i - half : i, {}, &Corner::index);
}

std::pair<Curve::Corner, Curve::Corner> Curve::flight(std::span<const Corner> corners, double s) const {
  const std::size_t i = corners.front().index;
  const auto next = std::ranges::upper_bound(corners, s, {}, &Corner::s);
  return {next == corners.begin() ? Corner{i, 0, u0[i]} : next[-1],
          next == corners.end() ? Corner{i, 1, u1[i]} : *next};
}

double Curve::value(std::size_t i, double s) const {
  if (s == 0 || s == 1) return s == 0 ? u0[i] : u1[i];
  if (const auto corners = corners_of(i); !corners.empty()) {
    const auto [from, to] = flight(corners, s);
    const double speed = (to.value - from.value) / (to.s - from.s);
    return from.index == i ? from.value + (s - from.s) * speed : speed / h;
  }
  // Written as u0 plus a change, so that a coordinate that does not move picks up no rounding.
  return u0[i] +
         (s * s * (3 - 2 * s) * (u1[i] - u0[i]) + h * s * (1 - s) * ((1 - s) * f0.du[i] - s * f1.du[i]));
}

double Curve::rate(std::size_t i, double s) const {
  return 6 * s * (1 - s) * (u1[i] - u0[i]) / h + (1 - s) * (1 - 3 * s) * f0.du[i] +
         s * (3 * s - 2) * f1.du[i];
}

/// A cubic stays within the hull of its Bézier points.
Interval Curve::value(std::size_t i, double from, double to) const {
  const double first = value(i, from);
  const double last = value(i, to);
  const std::span<const Corner> corners = corners_of(i);
  if (corners.empty()) {
    const double third = (to - from) * h / 3;
    return Interval::spanning({first, first + third * rate(i, from), last - third * rate(i, to), last});
  }
  Interval range(std::min(first, last), std::max(first, last), false);
  for (const Corner& corner : corners) {
    if (corner.s > from && corner.s < to) range = hull(range, Interval(value(i, corner.s)));
  }
  return range;
}

Interval Curve::rate(std::size_t i, double from, double to) const {
  const double first = rate(i, from);
  const double last = rate(i, to);
  return Interval::spanning({first, 2 * rate(i, (from + to) / 2) - (first + last) / 2, last});
}

void Curve::at(double s, ode::Vector& out) const {
  out.resize(u0.size());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = value(i, s);
}

}  // namespace phasebox::step
