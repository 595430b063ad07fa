#include "analysis/blackboard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/functions.hpp"
#include "expr/grammar.hpp"

namespace phasebox::analysis {
namespace {

/// Enough to follow the arithmetic by hand, and few enough to fit a line.
constexpr int working_digits = 4;

bool is_operand(const Token& token) {
  return token.kind != Token::Kind::sign && token.kind != Token::Kind::times;
}

bool ends_operand(const Token& token) {
  return is_operand(token) || token.word.is(")") || token.word.text == "pi";
}

Token token_at(std::string_view text, const expr::Token* word, bool is_first,
               const expr::Vocabulary& vocabulary) {
  using enum Token::Kind;
  Token token{.text = std::string(text.substr(word->offset, word->length)),
              .word = *word,
              .spaced = !is_first && word[-1].offset + word[-1].length < word->offset};
  // A raised power is two words in one place.
  if (word->is("^") && word[1].offset == word->offset) token.text.clear();
  if (word->is("*")) token.kind = times;
  if (word->kind == expr::Token::Kind::number) {
    token.kind = number;
    token.value = {word->value};
  } else if (word->is_name() && word->text != "pi") {
    const bool applied = word[1].is("(");
    const auto formula = vocabulary.formulas.find(word->text);
    const bool is_function = formula != vocabulary.formulas.end() && !formula->second.arguments.empty();
    token.kind = applied && (word->text == "f" || word->text == "a" || is_function) ? call
                 : applied && expr::find_function(word->text)                       ? sign
                                                                                    : symbol;
  }
  return token;
}

/// Reads up to the end, or up to the comma or bracket that ends a call's argument, and leaves `next` there.
std::optional<Phrase> read_until_closed(std::string_view text, const expr::Token*& next,
                                        const expr::Vocabulary& vocabulary) {
  const auto at_end = [&] { return next->kind == expr::Token::Kind::end; };
  Phrase phrase;
  for (int depth = 0; !at_end() && (depth > 0 || !(next->is(",") || next->is(")")));) {
    Token token = token_at(text, next++, phrase.empty(), vocabulary);
    depth += token.word.is("(") ? 1 : token.word.is(")") ? -1 : 0;
    while (token.kind == Token::Kind::call && !(next++)->is(")")) {
      std::optional<Phrase> argument = read_until_closed(text, next, vocabulary);
      if (!argument || at_end()) return std::nullopt;
      token.arguments.push_back(std::move(*argument));
    }
    // Once numbers stand for the symbols, a product needs its sign.
    if (!phrase.empty() && ends_operand(phrase.back()) &&
        (token.word.ends_value() ? !token.word.is(")") : token.word.is("(")))
      phrase.push_back(
          {.kind = Token::Kind::times, .word = {.kind = expr::Token::Kind::symbol, .text = "*"}});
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

std::optional<Phrase> read_phrase(std::string_view text, const expr::Vocabulary& vocabulary) {
  try {
    const std::vector<expr::Token> words = expr::tokenize(text);
    const expr::Token* next = words.data();
    std::optional<Phrase> phrase = read_until_closed(text, next, vocabulary);
    return next == &words.back() ? phrase : std::nullopt;
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

std::optional<Tuple> value_of(const Phrase& phrase) {
  Tuple result(1);
  for (const Token& token : phrase) {
    if (is_operand(token) && token.value.empty()) return std::nullopt;
    result.resize(std::max(result.size(), token.value.size()));
  }
  const bool adds_to_first = phrase.size() > 1 && (phrase[1].word.is("+") || phrase[1].word.is("-"));
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::vector<expr::Token> words;
    for (const Token& token : phrase) {
      expr::Token& word = words.emplace_back(token.word);
      if (!is_operand(token)) continue;
      word.kind = expr::Token::Kind::number;
      word.value = token.value[std::min(i, token.value.size() - 1)];
      word.length = 0;  // It touches no comma, which would then look like a decimal one.
    }
    words.emplace_back();
    try {
      result[i] = expr::parse(words, {}, {}).number().value_or(NAN);
    } catch (const expr::Error&) {
      return std::nullopt;
    }
    // What is left when a step cancels the value that it starts from is rounding.
    if (adds_to_first && std::abs(result[i]) < 1e-14 * std::abs(words[0].value)) result[i] = 0;
  }
  return result;
}

std::string spell(const Phrase& phrase, Worked worked) {
  const bool numbers = worked != Worked::not_at_all;
  std::string text;
  for (std::size_t i = 0; i < phrase.size(); ++i) {
    const Token& token = phrase[i];
    const bool minus = token.word.is("-");
    if (token.spaced && i > 0 && !numbers) text += ' ';
    if (token.kind == Token::Kind::call && worked != Worked::calls) {
      text += spell_call(token, worked);
    } else if (token.kind == Token::Kind::number) {
      text += token.word.text.size() > 8 ? spell(token.value, working_digits) : token.text;
    } else if (!numbers) {
      text += token.text;
    } else if (is_operand(token)) {
      const std::string value = spell(token.value, working_digits);
      const bool raised = i + 1 < phrase.size() && phrase[i + 1].word.is("^");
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
