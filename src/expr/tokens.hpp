#pragma once

// The words of the expression language.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::expr {

constexpr std::size_t max_length = 4096;  ///< Of an expression, in bytes.
constexpr std::size_t max_depth = 100;    ///< Of its brackets.

struct Token {
  enum class Kind { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string text;  ///< In plain form: "-" for a Unicode minus, "pi" for π. A name may hold dots.
  double value = 0;  ///< A number's.
  std::size_t offset = 0;
  std::size_t length = 0;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

/// The last token is the end. Throws Error.
std::vector<Token> tokenize(std::string_view text);

/// True for a name without dots, such as `k`, `rest_2` or `ω`.
bool is_identifier(std::string_view text);

/// sin, cos and the rest.
std::vector<std::string> function_names();

}  // namespace phasebox::expr
