#pragma once

// The built-in functions, by name.

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "expr/operation.hpp"

namespace phasebox::expr {

/// A function of any number of values takes them two at a time.
struct Function {
  static constexpr int any_number = std::numeric_limits<int>::max();

  std::string_view name;
  Op op;
  int least = 1;
  int most = 1;
};

/// Null if there is none.
const Function* find_function(std::string_view name);

/// sin, cos and the rest.
std::vector<std::string> function_names();

/// What to write in place of a function that there is not; empty if that would be a guess. Names that are a
/// letter apart, as cot and cos or erfc and erf are, mean different things, so nearness is no guide.
std::string function_hint(std::string_view name);

}  // namespace phasebox::expr
