#pragma once

#include <span>

#include "expr/tokens.hpp"
#include "expr/tree.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::expr {

/// Throws Error unless the tokens, which finish with the end, are one expression. Formulas are written out,
/// and so is a row's end where an element beyond it is named by number.
Tree parse(std::span<const Token> tokens, const Vocabulary& vocabulary, std::span<const Call> calls);
Tree parse(std::string_view text, const Vocabulary& vocabulary, std::span<const Call> calls = over_particles);

/// A definition by itself, for finding its mistakes. The tree has the names that it reads besides its
/// arguments, but not its meaning. Throws Error.
Tree parse_alone(const Definition& definition, const Vocabulary& vocabulary, std::span<const Call> calls);

}  // namespace phasebox::expr
