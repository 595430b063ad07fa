#pragma once

// The inner loop of an Expression. A system of three unknowns spends most of a step here, and choosing an
// operation costs more than doing it. So all sums, differences and products take the one form a b + c d,
// which leaves little to choose, and a step reads its operands from wherever they already are. Most go on
// from the step before, whose value is still in a register.

#include <bit>
#include <deque>
#include <utility>

#include "expr/expression.hpp"
#include "expr/instruction.hpp"

namespace phasebox::expr {

class Machine {
 public:
  /// Throws Error.
  Machine(const Listing& listing, const Resolver& resolve);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  [[gnu::always_inline]] void run(double* out = nullptr) {
    double value = 0;
    for (Step& step : steps_) {
      const auto [a, b, c, d] = step.of;
      if (a != nullptr) value = *a;
      if (step.op == Op::add) [[likely]] {
        value = value * *b + *c * *d;
      } else if (step.function != nullptr) {
        value = step.call(value);
      } else {
        value = step.op == Op::divide ? value / *b : step.perform(value);
      }
      step.value = value;
      if (out != nullptr && step.sent_to >= 0) out[step.sent_to] = value;
    }
  }

  /// Where run() leaves the value of each formula.
  std::span<const double* const> outputs() const { return outputs_; }

  /// Makes run(out) write a formula's value to out[index] too, which is sooner than a copy could. False if
  /// the formula has no step of its own.
  bool send(std::size_t formula, std::size_t index);

 private:
  struct Step {
    std::array<const double*, 4> of;  ///< The first is null if it is the step before.
    Op op;
    std::int32_t sent_to = -1;
    double (*function)(double) = nullptr;  ///< If the operation is a costly one.
    double value = std::nan("");
    double argument = std::nan("");  ///< That the function gave `value` for.

    /// Two stages of a step often share a time, and so a sin(t).
    [[gnu::always_inline]] double call(double a) {
      const double before = std::exchange(argument, a);
      return std::bit_cast<std::uint64_t>(before) == std::bit_cast<std::uint64_t>(a) ? value : function(a);
    }
    double perform(double a) const;
  };

  class Compiler;

  std::deque<double> numbers_;
  std::vector<Step> steps_;
  std::vector<const double*> outputs_;
};

}  // namespace phasebox::expr
