#pragma once

// A step cannot home in on a condition from the condition alone: 0 and 1 say nothing of how far away it is.

#include "expr/tree.hpp"

namespace phasebox::expr {

struct ConditionRules {
  /// True for a name that keeps its value through a step, as a counter does.
  std::function<bool(std::string_view name)> is_held = [](std::string_view) { return false; };
  int direction = 0;  ///< 1 if only rising through zero counts, -1 if only falling does.
};

/// A condition as a number that is positive where it holds: `x > 1` becomes `x - 1`, && takes the least of
/// its parts and || the greatest. Anything that is no condition stays as it is, but for mod(a, b), which
/// only touches zero, and becomes a wave that crosses it there.
Tree as_difference(const Tree& tree, const ConditionRules& rules = {});

}  // namespace phasebox::expr
