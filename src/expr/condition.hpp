#pragma once

// A step cannot home in on a condition from the condition alone: 0 and 1 say nothing of how far away it is.

#include "expr/tree.hpp"

namespace phasebox::expr {

/// A condition in the form that a step can land on.
struct EventFunction {
  /// Positive where the condition holds: `x > 1` becomes `x - 1`, && takes the least of its parts and || the
  /// greatest. An equality holds for an instant only, and becomes something that passes zero then.
  Tree value;

  /// To be read at a zero of `value`. It is 0 if the rest of the condition fails there, as `v > 0` may in
  /// `x == 0 && v > 0`, and -1 if `value` runs against what was typed. Most conditions need none.
  std::optional<Tree> gate;

  /// It is an equality of the time, which can be reached from one side only, or a bare mod.
  bool has_no_direction = false;

  bool is_condition = false;      ///< It is true or false, and no bare number such as `x - 1`.
  bool is_inequality = false;     ///< It holds on one side of the zero, as `x > 1` does.
  bool is_unequal = false;        ///< It holds on both sides, as `x != 1` does.
  bool holds_at_zero = false;     ///< To reach zero is enough, as it is for all but `x > 1` and its like.
  bool may_hold_at_zero = false;  ///< It is an inequality, and that is enough for some part of it.
};

/// `is_held` is true for a name that keeps its value through a step, as a counter does. Anything that is no
/// condition stays as it is, but mod(a, b) is taken for mod(a, b) == 0.
EventFunction event_function(const Tree& tree, const std::function<bool(std::string_view name)>& is_held);

}  // namespace phasebox::expr
