#pragma once

// The operations that expressions are made of, and what each one computes.

#include <cmath>
#include <cstdint>

namespace phasebox::expr {

enum class Op : std::uint8_t {
  // Of no operands.
  number,
  name,
  // Of one.
  negate,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  cbrt,
  exp,
  log10,
  log2,
  log,
  sqrt,
  abs,
  sign,
  floor,
  ceil,
  round,
  // Of two.
  add,
  subtract,
  multiply,
  divide,
  power,
  /// A product in which 0 beats infinity, for the chain rule. The slope of v*sqrt(v^2) at rest is then 0, as
  /// it should be, and not 0/0.
  chain,
  atan2,
  hypot,
  mod,
  min,
  max,
  less,
  less_or_equal,
  equal,
  unequal,
  both,
  either,
  // Of three: a ? b : c.
  choose,
  /// A function such as sum(...), whose meaning the caller gives; see resolve_calls.
  call,
};

/// It has one operand, and takes as long as dozens of sums.
constexpr bool is_costly_function(Op op) { return op >= Op::sin && op <= Op::log; }

/// The remainder of a/b, with the sign of b.
inline double modulo(double a, double b) {
  const double remainder = std::fmod(a, b);
  if (remainder == 0) return std::copysign(0.0, b);
  return (remainder < 0) == (b < 0) ? remainder : remainder + b;
}

/// Operands that the operation does not have are ignored. min and max pass a NaN on, and never hide it.
inline double apply(Op op, double a, double b, double c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    case Op::atanh: return std::atanh(a);
    case Op::erf: return std::erf(a);
    case Op::cbrt: return std::cbrt(a);
    case Op::log10: return std::log10(a);
    case Op::log2: return std::log2(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::abs: return std::abs(a);
    case Op::sign: return a == 0 || std::isnan(a) ? a : std::copysign(1.0, a);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::round: return std::round(a);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::chain: return a == 0 || b == 0 ? 0 : a * b;
    case Op::atan2: return std::atan2(a, b);
    case Op::hypot: return std::hypot(a, b);
    case Op::mod: return modulo(a, b);
    case Op::min: return b < a || std::isnan(b) ? b : a;
    case Op::max: return b > a || std::isnan(b) ? b : a;
    case Op::less: return a < b ? 1 : 0;
    case Op::less_or_equal: return a <= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    case Op::unequal: return a != b ? 1 : 0;
    case Op::both: return a != 0 && b != 0 ? 1 : 0;
    case Op::either: return a != 0 || b != 0 ? 1 : 0;
    case Op::choose: return a != 0 ? b : c;
    case Op::number:
    case Op::name:
    case Op::call: break;
  }
  return std::nan("");
}

}  // namespace phasebox::expr
