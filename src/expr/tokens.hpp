#pragma once

// The words of the expression language.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::expr {

constexpr std::size_t max_length = 4096;          ///< Of an expression, in bytes.
constexpr std::size_t max_depth = 100;            ///< Of its brackets, and of formulas within formulas.
constexpr std::size_t max_written_out = 100'000;  ///< Tokens, in all the formulas that it names.

struct Token {
  enum class Kind { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string text;  ///< In plain form: "-" for a Unicode minus, "pi" for π, "q.v" for q', and "].v" for ]'.
  double value = 0;  ///< A number's.
  std::size_t offset = 0;
  std::size_t length = 0;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
  bool is_name() const { return kind == Kind::name; }
  bool ends_value() const { return kind != Kind::symbol || is(")") || is("]") || is("].v"); }
  bool touches(const Token& next) const { return offset + length == next.offset; }
};

/// The last token is the end. Throws Error.
std::vector<Token> tokenize(std::string_view text);

/// True for a name without dots, such as `k`, `rest_2` or `ω`.
bool is_identifier(std::string_view text);

}  // namespace phasebox::expr
