// Only the operations that IEEE 754 rounds exactly are done in vectors. The others, and the rows that do not
// fill a vector, go through apply(). So the width of the vectors never shows in a result.

#include "expr/batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expr/batch.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file again for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phasebox::expr::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, widest_vector>;
using Pack = hn::Vec<Tag>;

/// Returns the number of rows that it has done.
std::size_t run_in_vectors(const Instruction& step, const Column* columns, std::size_t rows) {
  const Tag d;
  const std::size_t lanes = hn::Lanes(d);
  const Column first = columns[step.of[0]];
  const Column second = columns[step.of[1]];
  const Column third = columns[step.of[2]];
  double* out = columns[step.result].values;
  const auto each = [&](auto operation) HWY_ATTR {
    const double* a = first.values;
    const double* b = second.values;
    const double* c = third.values;
    const std::size_t whole = rows - rows % lanes;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < whole; i += lanes) {
      hn::StoreU(operation(hn::LoadU(d, a), hn::LoadU(d, b), hn::LoadU(d, c)), d, out + i);
      a += lanes & first.mask;
      b += lanes & second.mask;
      c += lanes & third.mask;
    }
    return whole;
  };
  const Pack zero = hn::Zero(d);
  const Pack unit = hn::Set(d, 1);
  switch (step.op) {
    case Op::negate: return each([](Pack a, Pack, Pack) HWY_ATTR { return hn::Neg(a); });
    case Op::sqrt: return each([](Pack a, Pack, Pack) HWY_ATTR { return hn::Sqrt(a); });
    case Op::abs: return each([](Pack a, Pack, Pack) HWY_ATTR { return hn::Abs(a); });
    case Op::add: return each([](Pack a, Pack b, Pack) HWY_ATTR { return hn::Add(a, b); });
    case Op::subtract: return each([](Pack a, Pack b, Pack) HWY_ATTR { return hn::Sub(a, b); });
    case Op::multiply: return each([](Pack a, Pack b, Pack) HWY_ATTR { return hn::Mul(a, b); });
    case Op::divide: return each([](Pack a, Pack b, Pack) HWY_ATTR { return hn::Div(a, b); });
    case Op::chain:
      return each([&](Pack a, Pack b, Pack) HWY_ATTR {
        return hn::IfThenZeroElse(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)), hn::Mul(a, b));
      });
    case Op::min:
      return each([](Pack a, Pack b, Pack)
                      HWY_ATTR { return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(b)), b, a); });
    case Op::max:
      return each([](Pack a, Pack b, Pack)
                      HWY_ATTR { return hn::IfThenElse(hn::Or(hn::Gt(b, a), hn::IsNaN(b)), b, a); });
    case Op::less:
      return each([&](Pack a, Pack b, Pack) HWY_ATTR { return hn::IfThenElseZero(hn::Lt(a, b), unit); });
    case Op::less_or_equal:
      return each([&](Pack a, Pack b, Pack) HWY_ATTR { return hn::IfThenElseZero(hn::Le(a, b), unit); });
    case Op::choose:
      return each([&](Pack a, Pack b, Pack c) HWY_ATTR { return hn::IfThenElse(hn::Eq(a, zero), c, b); });
    default: return 0;
  }
}

void run_instructions(std::span<const Instruction> instructions, const Column* columns, std::size_t rows) {
  for (const Instruction& step : instructions) {
    const auto operand = [&](std::size_t k, std::size_t i) {
      return columns[step.of[k]].values[i & columns[step.of[k]].mask];
    };
    for (std::size_t i = run_in_vectors(step, columns, rows); i < rows; ++i)
      columns[step.result].values[i] = apply(step.op, operand(0, i), operand(1, i), operand(2, i));
  }
}

}  // namespace phasebox::expr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::expr {

HWY_EXPORT(run_instructions);

void run_batch(std::span<const Instruction> instructions, const Column* columns, std::size_t rows) {
  HWY_DYNAMIC_DISPATCH(run_instructions)(instructions, columns, rows);
}

}  // namespace phasebox::expr
#endif
