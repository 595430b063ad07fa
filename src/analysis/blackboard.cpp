#include "analysis/blackboard.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/expression.hpp"

namespace phasebox::analysis {
namespace {

/// Enough to follow the arithmetic by hand, and few enough to fit a line.
constexpr int working_digits = 4;

/// The blackboard's signs, and what expressions call them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> blackboard_signs{{{"+", "+"},
                                                                                          {"-", "-"},
                                                                                          {"−", "-"},
                                                                                          {"*", "*"},
                                                                                          {"·", "*"},
                                                                                          {"/", "/"},
                                                                                          {"^", "^"},
                                                                                          {"²", "^2"},
                                                                                          {"³", "^3"},
                                                                                          {"(", "("},
                                                                                          {")", ")"},
                                                                                          {",", ","}}};

const std::pair<std::string_view, std::string_view>* sign_at(std::string_view text) {
  const auto found =
      std::ranges::find_if(blackboard_signs, [&](const auto& sign) { return text.starts_with(sign.first); });
  return found == blackboard_signs.end() ? nullptr : &*found;
}

std::size_t length_of_number(std::string_view text) {
  const auto after = [&](std::size_t from, const char* characters) {
    return std::min(text.find_first_not_of(characters, from), text.size());
  };
  const std::size_t mantissa = after(0, "0123456789.");
  if (mantissa == 0 || after(mantissa, "eE") != mantissa + 1) return mantissa;
  const std::size_t exponent = after(mantissa + 1, "+-");
  return after(exponent, "0123456789") > exponent ? after(exponent, "0123456789") : mantissa;
}

Token take_token(std::string_view& text) {
  Token token{.spaced = text.starts_with(' ')};
  text = base::trim(text);
  std::size_t length = length_of_number(text);
  if (length > 0) {
    token.kind = Token::Kind::number;
    token.value = {base::parse_number(text.substr(0, length)).value_or(NAN)};
  } else if (const auto* sign = sign_at(text)) {
    token.kind = sign->second == "*" ? Token::Kind::times : Token::Kind::sign;
    length = sign->first.size();
  } else {
    while (length < text.size() && text[length] != ' ' && sign_at(text.substr(length)) == nullptr) ++length;
    const std::string_view name = text.substr(0, length);
    const bool call = (name == "f" || name == "a") && base::trim(text.substr(length)).starts_with('(');
    const bool function = text.substr(length).starts_with('(') || name == "pi";
    token.kind = call ? Token::Kind::call : function ? Token::Kind::sign : Token::Kind::symbol;
  }
  token.text = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

bool is_operand(const Token& token) {
  return token.kind != Token::Kind::sign && token.kind != Token::Kind::times;
}

bool ends_operand(const Token& token) {
  return is_operand(token) || token.text == ")" || token.text == "²" || token.text == "³" ||
         token.text == "pi";
}

/// Reads up to the end, or up to the comma or bracket that ends a call's argument, which it leaves in `text`.
std::optional<Phrase> read_until_closed(std::string_view& text) {
  Phrase phrase;
  for (int depth = 0; !base::trim(text).empty();) {
    if (depth == 0 && base::trim(text).find_first_of(",)") == 0) break;
    Token token = take_token(text);
    depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    for (char last = '('; token.kind == Token::Kind::call && last != ')';) {
      text = base::trim(base::trim(text).substr(1));
      std::optional<Phrase> argument = read_until_closed(text);
      text = base::trim(text);
      if (!argument || text.empty()) return std::nullopt;
      token.arguments.push_back(std::move(*argument));
      last = text.front();
      if (last == ')') text.remove_prefix(1);
    }
    // On the blackboard, things that stand side by side are multiplied.
    if (!phrase.empty() && ends_operand(phrase.back()) && (is_operand(token) || token.text == "("))
      phrase.push_back({.kind = Token::Kind::times});
    phrase.push_back(std::move(token));
  }
  return phrase;
}

std::string spell_call(const Token& call, Worked worked) {
  std::vector<std::string> arguments;
  arguments.reserve(call.arguments.size());
  for (const Phrase& argument : call.arguments) {
    const auto value = worked == Worked::arguments ? value_of(argument) : std::nullopt;
    arguments.push_back(value ? spell(*value, working_digits) : spell(argument, worked));
  }
  const bool bracketed =
      worked == Worked::arguments && arguments.size() == 1 && arguments[0].starts_with('(');
  return call.text + (bracketed ? arguments[0] : "(" + base::join(arguments, ", ") + ")");
}

}  // namespace

std::optional<Phrase> read_phrase(std::string_view text) {
  std::optional<Phrase> phrase = read_until_closed(text);
  return base::trim(text).empty() ? phrase : std::nullopt;
}

std::optional<Tuple> value_of(const Phrase& phrase) {
  std::string code;
  std::vector<const Tuple*> operands;
  std::size_t size = 1;
  for (const Token& token : phrase) {
    if (is_operand(token)) {
      if (token.value.empty()) return std::nullopt;
      code += "n" + std::to_string(operands.size());
      operands.push_back(&token.value);
      size = std::max(size, token.value.size());
    } else {
      const auto* sign = sign_at(token.kind == Token::Kind::times ? "*" : token.text);
      code += sign != nullptr ? sign->second : token.text;
    }
    if (code.ends_with(',')) code += ' ';  // Not a decimal comma.
  }
  try {
    std::vector<double> slots(operands.size());
    const expr::Expression expression(
        code, [&](std::string_view name) { return &slots.at(std::stoul(std::string(name.substr(1)))); });
    Tuple result(size);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t k = 0; k < slots.size(); ++k)
        slots[k] = (*operands[k])[std::min(i, operands[k]->size() - 1)];
      result[i] = expression();
      // What is left when a step cancels the value that it starts from is rounding.
      if (!slots.empty() && code.find_first_of("+-") == 2 && std::abs(result[i]) < 1e-14 * std::abs(slots[0]))
        result[i] = 0;
    }
    return result;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string spell(const Phrase& phrase, Worked worked) {
  const bool numbers = worked != Worked::not_at_all;
  std::string text;
  for (std::size_t i = 0; i < phrase.size(); ++i) {
    const Token& token = phrase[i];
    const bool minus = token.text == "-" || token.text == "−";
    if (token.spaced && i > 0 && !numbers) text += ' ';
    if (token.kind == Token::Kind::call && worked != Worked::calls) {
      text += spell_call(token, worked);
    } else if (token.kind == Token::Kind::number) {
      text += token.text.size() > 8 ? spell(token.value, working_digits) : token.text;
    } else if (!numbers) {
      text += token.text;
    } else if (is_operand(token)) {
      const std::string value = spell(token.value, working_digits);
      const bool raised = i + 1 < phrase.size() && (phrase[i + 1].text == "^" || phrase[i + 1].text == "²");
      text += value.starts_with("−") && (i > 0 || raised) ? "(" + value + ")" : value;
    } else if (token.kind == Token::Kind::times) {
      text += " · ";
    } else if ((minus || token.text == "+") && i > 0 && ends_operand(phrase[i - 1])) {
      text += minus ? " − " : " + ";
    } else {
      text += minus ? "−" : token.text == "," ? ", " : token.text;
    }
  }
  return text;
}

std::string spell(const Tuple& value, int digits) {
  std::vector<std::string> parts;
  parts.reserve(value.size());
  for (const double part : value)
    parts.push_back((part < 0 ? "−" : "") + base::format_digits(std::abs(part), digits));
  return parts.size() == 1 ? parts[0] : "(" + base::join(parts, ", ") + ")";
}

}  // namespace phasebox::analysis
