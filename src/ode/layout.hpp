#pragma once

// Where each unknown of an equation is kept. A state is u = (x, v, y), and its slope is f = (v, a, g):
//
//     x'' = a(x, v, y, t)     the second-order block: particles, and variables with an acceleration
//     y'  = g(x, v, y, t)     the first-order block: the tracers of a flow, and variables with a rate
//
// Either block may be empty. Each of x, v and y holds its points first, by component (all x, then all y, then
// all z), and after them its scalars.

#include <cstddef>

#include "ode/vector.hpp"

namespace phasebox::ode {

struct Unknowns {
  std::size_t points = 0;  ///< Of three components each.
  std::size_t scalars = 0;

  std::size_t size() const { return 3 * points + scalars; }
  bool empty() const { return size() == 0; }
  bool operator==(const Unknowns&) const = default;
};

/// A point or a scalar: the unit in which sparse matrices are stored.
struct Node {
  std::size_t width;   ///< 3 components or 1.
  std::size_t first;   ///< The index in u of its first component,
  std::size_t stride;  ///< and how much further on each next one is.
  std::size_t to_v;    ///< How much further on a component's velocity is; 0 in the first-order block.

  bool second_order() const { return to_v > 0; }
  std::size_t index(std::size_t axis) const { return first + axis * stride; }

  /// Where a slope holds what the equation has to say: the acceleration, or else the rate.
  std::size_t highest(std::size_t axis) const { return index(axis) + to_v; }
};

struct Layout {
  Unknowns second_order{};
  Unknowns first_order{};

  std::size_t size() const { return 2 * second_order.size() + first_order.size(); }
  std::size_t points() const { return second_order.points + first_order.points; }
  std::size_t nodes() const { return points() + second_order.scalars + first_order.scalars; }

  /// Points are numbered before scalars, and among each the second-order ones come first.
  Node node(std::size_t i) const {
    const std::size_t half = second_order.size();
    if (i < second_order.points) return {3, i, second_order.points, half};
    i -= second_order.points;
    if (i < first_order.points) return {3, 2 * half + i, first_order.points, 0};
    i -= first_order.points;
    if (i < second_order.scalars) return {1, 3 * second_order.points + i, 0, half};
    return {1, 2 * half + 3 * first_order.points + i - second_order.scalars, 0, 0};
  }

  bool operator==(const Layout&) const = default;
};

template <class Stretch>
struct Parts {
  Stretch x;
  Stretch v;
  Stretch y;
};

/// `auto [x, v, y] = split(u, layout)` names the parts of any state, or of its slope.
inline Parts<ConstSpan> split(ConstSpan u, const Layout& layout) {
  const std::size_t half = layout.second_order.size();
  return {u.first(half), u.subspan(half, half), u.subspan(2 * half)};
}
inline Parts<Part> split(Vector& u, const Layout& layout) {
  const std::size_t half = layout.second_order.size();
  return {Part(Span(u).first(half)), Part(Span(u).subspan(half, half)), Part(Span(u).subspan(2 * half))};
}

}  // namespace phasebox::ode
