#pragma once

// Interval arithmetic: bounds on what an operation can give, for operands that are known only by bounds.
// Results are not rounded outwards, so they hold to within rounding.

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/operation.hpp"

namespace phasebox::expr {

/// Both ends are NaN if the expression has no value anywhere.
struct Interval {
  double low = 0;
  double high = 0;
  bool continuous = true;  ///< False if the value may jump, or is missing somewhere.

  Interval() = default;
  explicit Interval(double point) : low(point), high(point) {}
  Interval(double from, double to, bool unbroken = true) : low(from), high(to), continuous(unbroken) {}

  static Interval everything() { return {-HUGE_VAL, HUGE_VAL, false}; }
  static Interval spanning(std::initializer_list<double> values) {
    return {std::min(values), std::max(values)};
  }

  double width() const { return high - low; }
  double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  bool empty() const { return std::isnan(low); }
  bool contains(double value) const { return low <= value && value <= high; }
};

inline Interval hull(const Interval& a, const Interval& b) {
  return {std::fmin(a.low, b.low), std::fmax(a.high, b.high), a.continuous && b.continuous};
}

inline Interval operator+(const Interval& a, const Interval& b) {
  return {a.low + b.low, a.high + b.high, a.continuous && b.continuous};
}
inline Interval operator-(const Interval& a) { return {-a.high, -a.low, a.continuous}; }
inline Interval operator-(const Interval& a, const Interval& b) { return a + -b; }
Interval operator*(const Interval& a, const Interval& b);

/// Tighter than a * a, which does not know that its factors move together.
Interval square(const Interval& a);

/// As the apply of numbers.
Interval apply(Op op, const Interval& a, const Interval& b, const Interval& c);

}  // namespace phasebox::expr
