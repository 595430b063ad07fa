#pragma once

// muparser accepts more than the language has (assignment, lists, strings) and says little about mistakes.
// So an expression is checked here first, and muparser sees only what passes.

#include <span>
#include <string_view>

#include "expr/tokens.hpp"

namespace phasebox::expr {

/// Exactly one of the three forms is set.
struct Function {
  std::string_view name;
  double (*of_one)(double) = nullptr;
  double (*of_two)(double, double) = nullptr;
  double (*of_many)(const double*, int) = nullptr;
};

const Function* find_function(std::string_view name);

/// Throws Error unless the tokens, which finish with the end, are one expression.
void check_grammar(std::span<const Token> tokens);

}  // namespace phasebox::expr
