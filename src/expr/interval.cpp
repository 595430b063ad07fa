#include "expr/interval.hpp"

#include <numbers>

namespace phasebox::expr {
namespace {

using std::numbers::pi;

Interval no_value() { return {std::nan(""), std::nan(""), false}; }

Interval rising(Op op, const Interval& a) {
  return {apply(op, a.low, 0, 0), apply(op, a.high, 0, 0), a.continuous};
}

Interval within(const Interval& a, double low, double high) {
  if (a.high < low || a.low > high) return no_value();
  return {std::max(a.low, low), std::min(a.high, high), a.continuous && low <= a.low && a.high <= high};
}

Interval absolute(const Interval& a) {
  return {a.contains(0) ? 0 : std::min(std::abs(a.low), std::abs(a.high)), a.magnitude(), a.continuous};
}

bool passes(const Interval& a, double phase, double period) {
  return std::floor((a.high - phase) / period) >= std::ceil((a.low - phase) / period);
}

/// sin or cos, which has a crest at `crest`.
Interval wave(Op op, const Interval& a, double crest) {
  const bool up = passes(a, crest, 2 * pi);
  const bool down = passes(a, crest + pi, 2 * pi);
  if (up && down) return {-1, 1, a.continuous};
  const Interval ends = rising(op, a);
  return {down ? -1 : std::min(ends.low, ends.high), up ? 1 : std::max(ends.low, ends.high), a.continuous};
}

/// Of a value that is constant between its jumps.
Interval flat(double low, double high) { return {low, high, low == high}; }

Interval truth(bool always, bool ever) { return flat(always ? 1 : 0, ever ? 1 : 0); }
bool is_true(const Interval& a) { return !a.contains(0); }
bool is_false(const Interval& a) { return a.low == 0 && a.high == 0; }

Interval reciprocal(const Interval& a) {
  if (!a.contains(0)) return {1 / a.high, 1 / a.low, a.continuous};
  // 1/0 is positive.
  return {a.low == 0 && a.high > 0 ? 1 / a.high : -HUGE_VAL, HUGE_VAL, false};
}

Interval power(const Interval& a, const Interval& b) {
  const bool whole = b.low == b.high && b.low == std::floor(b.low);
  if (whole && b.low < 0) return reciprocal(power(a, -b));
  const Interval base = !whole ? within(a, 0, HUGE_VAL) : std::fmod(b.low, 2) == 0 ? absolute(a) : a;
  if (base.empty()) return base;
  Interval result = Interval::spanning({std::pow(base.low, b.low), std::pow(base.low, b.high),
                                        std::pow(base.high, b.low), std::pow(base.high, b.high)});
  result.continuous = base.continuous && b.continuous && std::isfinite(result.width());
  return result;
}

Interval angle(const Interval& y, const Interval& x) {
  if (y.contains(0) && x.low <= 0) return {-pi, pi, false};
  Interval result = Interval::spanning({std::atan2(y.low, x.low), std::atan2(y.low, x.high),
                                        std::atan2(y.high, x.low), std::atan2(y.high, x.high)});
  result.continuous = y.continuous && x.continuous;
  return result;
}

Interval remainder(const Interval& a, const Interval& b) {
  const Interval periods = apply(Op::floor, apply(Op::divide, a, b, b), b, b);
  if (periods.continuous) return a - b * periods;
  return {std::min(b.low, 0.0), std::max(b.high, 0.0), false};
}

Interval of_one(Op op, const Interval& a) {
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return absolute(a);
    case Op::sin: return wave(op, a, pi / 2);
    case Op::cos: return wave(op, a, 0);
    case Op::tan: return passes(a, pi / 2, pi) ? Interval::everything() : rising(op, a);
    case Op::asin: return rising(op, within(a, -1, 1));
    case Op::acos: return Interval(pi / 2) - rising(Op::asin, within(a, -1, 1));
    case Op::cosh: return rising(op, absolute(a));
    case Op::acosh: return rising(op, within(a, 1, HUGE_VAL));
    case Op::atanh: return rising(op, within(a, -1, 1));
    case Op::log10:
    case Op::log2:
    case Op::log:
    case Op::sqrt: return rising(op, within(a, 0, HUGE_VAL));
    case Op::sign:
    case Op::floor:
    case Op::ceil:
    case Op::round: return flat(apply(op, a.low, 0, 0), apply(op, a.high, 0, 0));
    default: return rising(op, a);
  }
}

Interval of_two(Op op, const Interval& a, const Interval& b) {
  const bool continuous = a.continuous && b.continuous;
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::divide:
      if (b.low == b.high && b.low != 0) {  // Rounds as the point's own division does.
        return {std::min(a.low / b.low, a.high / b.low), std::max(a.low / b.low, a.high / b.low), continuous};
      }
      return a * reciprocal(b);
    case Op::power: return power(a, b);
    case Op::atan2: return angle(a, b);
    case Op::mod: return remainder(a, b);
    case Op::hypot:
      return {std::hypot(absolute(a).low, absolute(b).low), std::hypot(a.magnitude(), b.magnitude()),
              continuous};
    case Op::min:
    case Op::max: return {apply(op, a.low, b.low, 0), apply(op, a.high, b.high, 0), continuous};
    default: return a * b;
  }
}

}  // namespace

Interval operator*(const Interval& a, const Interval& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  Interval result = Interval::spanning(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  result.continuous = a.continuous && b.continuous;
  return result;
}

Interval square(const Interval& a) {
  const Interval size = absolute(a);
  return {size.low * size.low, size.high * size.high, a.continuous};
}

[[gnu::flatten]] Interval apply(Op op, const Interval& a, const Interval& b, const Interval& c) {
  const bool same = a.low == b.high && a.high == b.low;
  const bool overlap = a.low <= b.high && b.low <= a.high;
  switch (op) {
    case Op::less: return truth(a.high < b.low, a.low < b.high);
    case Op::less_or_equal: return truth(a.high <= b.low, a.low <= b.high);
    case Op::equal: return truth(same, overlap);
    case Op::unequal: return truth(!overlap, !same);
    case Op::both: return truth(is_true(a) && is_true(b), !is_false(a) && !is_false(b));
    case Op::either: return truth(is_true(a) || is_true(b), !is_false(a) || !is_false(b));
    case Op::choose: {
      if (is_true(a)) return b;
      if (is_false(a)) return c;
      const Interval either = hull(b, c);
      return {either.low, either.high, false};
    }
    case Op::chain:
      if (is_false(a) || is_false(b)) return Interval(0);
      break;
    default: break;
  }
  if (a.empty() || b.empty()) return no_value();
  const Interval result = op < Op::add ? of_one(op, a) : of_two(op, a, b);
  // Infinity less infinity could be anything.
  const bool lost = std::isnan(result.low) != std::isnan(result.high);
  return lost ? Interval::everything() : result;
}

}  // namespace phasebox::expr
