#pragma once

// The right-hand side of a method's formula, as the built-in methods write it, "u + h k₁/2", or as a student
// types it, "x + h*v + h^2/2*a0". It can be worked out, and written again with numbers for its symbols.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/tokens.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::analysis {

/// A number, or the few components of a vector that are being shown.
using Tuple = std::vector<double>;

struct Token;
using Phrase = std::vector<Token>;

struct Token {
  /// A sign is an operator, a bracket or a function such as sqrt. A call is of f, a or a named formula.
  enum class Kind { symbol, number, sign, times, call };

  Kind kind = Kind::sign;
  std::string text;  ///< As it was written.
  expr::Token word;
  bool spaced = false;  ///< A space stood before it.
  Tuple value;          ///< For the caller to fill in, but for a number's.
  std::vector<Phrase> arguments;

  bool is_evaluation() const { return kind == Kind::call && (text == "f" || text == "a"); }
};

/// Null if the brackets do not match.
std::optional<Phrase> read_phrase(std::string_view text, const expr::Vocabulary& vocabulary = {});

/// Component by component. Every symbol and call has its value. Null if it is no formula.
std::optional<Tuple> value_of(const Phrase& phrase);

/// How far a phrase has been worked out.
enum class Worked { not_at_all, symbols, arguments, calls };

std::string spell(const Phrase& phrase, Worked worked);

/// "−0.4" or "(0.84, −0.4)".
std::string spell(const Tuple& value, int digits);

}  // namespace phasebox::analysis
