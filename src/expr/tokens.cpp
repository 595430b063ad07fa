#include "expr/tokens.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/error.hpp"

namespace phasebox::expr {
namespace {

/// Signs pasted from typeset mathematics, and what they stand for.
constexpr std::array<std::pair<char32_t, std::string_view>, 12> typeset{{{U'×', "*"},
                                                                         {U'·', "*"},
                                                                         {U'⋅', "*"},
                                                                         {U'∗', "*"},
                                                                         {U'÷', "/"},
                                                                         {U'≤', "<="},
                                                                         {U'≥', ">="},
                                                                         {U'≠', "!="},
                                                                         {U'′', "'"},
                                                                         {U'´', "'"},
                                                                         {U'″', "''"},
                                                                         {U'π', " pi "}}};

/// The digit or sign that is written small and high, or 0.
char lowered(char32_t code) {
  const std::size_t place = std::u32string_view(U"⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺").find(code);
  return place == std::u32string_view::npos ? '\0' : "0123456789-+"[place];
}

/// The text in plain characters, with the place in the original of each byte and of its end.
struct Plain {
  std::string text;
  std::vector<std::size_t> origins;
};

Plain make_plain(std::string_view text) {
  Plain plain;
  char32_t last = 0;
  for (std::size_t at = 0; at < text.size();) {
    const base::Character next = base::first_character(text.substr(at));
    if (next.length == 0 || next.code == 0) throw Error("this character cannot be read", at, 1);
    std::string spelling;
    if (const char32_t code = base::plain_character(next.code); code != 0)
      base::append_character(spelling, code);
    for (const auto& [sign, meaning] : typeset) {
      if (sign == next.code) spelling = meaning;
    }
    const char32_t following = base::first_character(text.substr(at + next.length)).code;
    if (next.code == U'·' && base::is_digit(last) && base::is_digit(following)) {
      throw Error("a raised dot between digits may be a decimal point or a product; write . or *", at,
                  next.length);
    }
    // A whole run of raised characters is one power, as in 10⁻²³.
    if (const char digit = lowered(next.code); digit != 0)
      spelling =
          fmt::format("{}{}{}", lowered(last) != 0 ? "" : "^", digit, lowered(following) != 0 ? "" : " ");
    last = next.code;
    plain.text += spelling;
    plain.origins.resize(plain.text.size(), at);
    at += next.length;
  }
  plain.origins.push_back(text.size());
  return plain;
}

/// Letters of any script count; the blocks of punctuation and mathematical signs do not.
bool starts_name(char32_t c) {
  return base::is_letter(c) || c == '_' || c == U'µ' || (c >= 0xC0 && c < 0x2000) ||
         (c >= 0x2080 && c < 0x20A0) || c >= 0x3040;
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (true) {
    const base::Character next = base::first_character(text.substr(length));
    if (!starts_name(next.code) && !base::is_digit(next.code) && next.code != '.' && next.code != U'½')
      return length;
    length += next.length;
  }
}

std::size_t number_length(std::string_view text) {
  const auto past = [&](std::string_view set, std::size_t from) {
    return std::min(text.find_first_not_of(set, from), text.size());
  };
  const std::size_t mantissa = past("0123456789.", 0);
  if (mantissa == text.size() || (text[mantissa] != 'e' && text[mantissa] != 'E')) return mantissa;
  const std::size_t digits = std::min(past("+-", mantissa + 1), mantissa + 2);
  const std::size_t end = past("0123456789", digits);
  return end > digits ? end : mantissa;
}

std::size_t symbol_length(std::string_view text) {
  for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||", "**"}) {
    if (text.starts_with(pair)) return 2;
  }
  if (text.starts_with("].v") && name_length(text.substr(2)) == 1) return 3;
  return text.find_first_of("+-*/^<>=?:,()[]") == 0 ? 1 : 0;
}

std::string why_not_a_symbol(std::string_view text) {
  switch (text[0]) {
    case '&': return "\"and\" is written &&";
    case '|': return "\"or\" is written ||, and a magnitude abs(x)";
    case '!': return "there is no \"!\"; turn the comparison round, or use !=";
    case '%': return "there is no \"%\"; a remainder is mod(a, b)";
    case '\'': return "one prime after a variable's name is its velocity; nothing else takes a prime";
    case '{': return "only round brackets group";
    default:
      return base::in_quotes(text.substr(0, base::first_character(text).length)) +
             " has no meaning in an expression";
  }
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  if (text.size() > max_length) {
    throw Error(fmt::format("the expression is too long; the limit is {} characters", max_length), max_length,
                text.size() - max_length);
  }
  const Plain plain = make_plain(text);
  std::vector<Token> tokens;
  for (std::size_t at = 0; (at = plain.text.find_first_not_of(" \t\r\n", at)) != std::string::npos;) {
    const std::string_view rest = std::string_view(plain.text).substr(at);
    const base::Character first = base::first_character(rest);
    Token token{.kind = Token::Kind::symbol, .offset = plain.origins[at]};
    std::size_t length = symbol_length(rest);
    if (base::is_digit(first.code) || first.code == '.') {
      token.kind = Token::Kind::number;
      length = number_length(rest);
    } else if (starts_name(first.code)) {
      token.kind = Token::Kind::name;
      length = name_length(rest);
    }
    token.text = rest.starts_with("**") ? "^" : rest.substr(0, length);
    const bool takes_prime = token.is("]") || (token.is_name() && token.text.find('.') == std::string::npos);
    if (takes_prime && rest.substr(length).starts_with('\'')) {
      token.text += ".v";
      ++length;
    }
    const std::size_t last = plain.origins[at + std::max<std::size_t>(length, 1) - 1];
    token.length = last + base::first_character(text.substr(last)).length - token.offset;
    if (length == 0) throw Error(why_not_a_symbol(rest), token.offset, token.length);

    if (token.kind == Token::Kind::number) {
      const auto value = base::parse_number(token.text);
      if (!value) {
        throw Error(base::in_quotes(token.text) + " is not a number, or is out of range", token.offset,
                    token.length);
      }
      token.value = *value;
    }
    tokens.push_back(std::move(token));
    at += length;
  }
  tokens.push_back({.offset = text.size()});
  return tokens;
}

bool is_identifier(std::string_view text) {
  return starts_name(base::first_character(text).code) && name_length(text) == text.size() &&
         text.find('.') == std::string_view::npos && make_plain(text).text == text;
}

}  // namespace phasebox::expr
