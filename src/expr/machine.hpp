#pragma once

// The inner loop of an Expression. A system of three unknowns spends most of a step here, and choosing an
// operation costs more than doing it. So all sums, differences and products take the one form a b + c d,
// which leaves little to choose, and a step reads its operands from wherever they already are.

#include <deque>

#include "expr/expression.hpp"
#include "expr/instruction.hpp"

namespace phasebox::expr {

class Machine {
 public:
  /// Throws Error.
  Machine(const Listing& listing, const Resolver& resolve);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  [[gnu::always_inline]] void run() {
    for (Step& step : steps_) {
      const auto [a, b, c, d] = step.of;
      if (step.op == Op::add) [[likely]] {
        step.value = *a * *b + *c * *d;
      } else {
        step.perform();
      }
    }
  }

  /// Where run() leaves the value of each formula.
  std::span<const double* const> outputs() const { return outputs_; }

 private:
  struct Step {
    std::array<const double*, 4> of;
    Op op;
    double value = std::nan("");
    double argument = std::nan("");  ///< That a function gave `value` for.

    void perform();
  };

  class Compiler;

  std::deque<double> numbers_;
  std::vector<Step> steps_;
  std::vector<const double*> outputs_;
};

}  // namespace phasebox::expr
