#pragma once

// Text is UTF-8 everywhere, and nothing here depends on the locale.

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace phasebox::base {

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  ///< In bytes; 0 at the end of the text and where it is not UTF-8.
};

Character first_character(std::string_view text);
void append_character(std::string& text, char32_t code);

/// What a word processor's stand-in was meant to be: a space for a no-break space, '-' for a minus sign or a
/// dash, a straight quote for a curly one, 0 for something invisible. Any other character is itself.
char32_t plain_character(char32_t code);

/// The text with every character made plain, and no space at either end.
std::string plain_text(std::string_view text);

std::string_view trim(std::string_view text);

/// Only A to Z change.
std::string lowercase(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// The text with control characters and stray bytes spelled out, so that it is one harmless line.
std::string printable(std::string_view text);

/// A user's text as a message shows it: printable, in double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// The end of a message about an unknown word: `; did you mean "mass"?`, or else `; choose from a, b, c` if
/// the candidates are few, or else nothing.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace phasebox::base
