#pragma once

#include <span>

#include "expr/tokens.hpp"
#include "expr/tree.hpp"

namespace phasebox::expr {

/// Throws Error unless the tokens, which finish with the end, are one expression.
Tree parse(std::span<const Token> tokens, std::span<const Call> calls = over_particles);

}  // namespace phasebox::expr
