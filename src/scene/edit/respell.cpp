#include "scene/edit/respell.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "base/text.hpp"
#include "expr/error.hpp"
#include "expr/functions.hpp"
#include "expr/tokens.hpp"

namespace phasebox::scene {
namespace {

std::optional<std::string> new_name_in(const NewNames::Names& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

/// `closes_sum` is true for the value after the comma of a sum or a mean.
std::optional<std::string> new_name_of(const NewNames& names, const expr::Token* token, bool closes_sum) {
  const std::string_view owner = std::string_view(token->text).substr(0, token->text.find('.'));
  if (owner != token->text && !token->text.ends_with(".v")) return renamed_particle(names, owner);
  if (token[1].is("(")) {
    if (names.functions.contains(owner)) return new_name_in(names.functions, owner);
    if (expr::find_function(owner) != nullptr || owner == "sum" || owner == "mean" || owner == "pre")
      return std::nullopt;
  }
  return new_name_in(closes_sum && names.generators.contains(owner) ? names.generators : names.numbers,
                     owner);
}

}  // namespace

std::optional<std::string> renamed_particle(const NewNames& names, std::string_view name) {
  if (auto own = new_name_in(names.particles, name)) return own;
  const std::size_t bar = name.find_last_not_of("0123456789");
  if (bar == std::string_view::npos || name[bar] != '_' || bar + 1 == name.size()) return std::nullopt;
  const auto generator = new_name_in(names.generators, name.substr(0, bar));
  return generator ? std::optional(*generator + std::string(name.substr(bar))) : std::nullopt;
}

std::optional<std::string> renamed_expression(const NewNames& names, std::string_view text,
                                              std::span<const std::string> local) {
  std::vector<expr::Token> tokens;
  try {
    tokens = expr::tokenize(text);
  } catch (const expr::Error&) {
    return std::nullopt;
  }
  const bool makes_e =
      std::ranges::any_of(names.numbers, [](const auto& each) { return each.second == "e"; });
  std::optional<std::string> result;
  std::size_t done = 0;
  std::vector<std::string_view> calls;  // For each open bracket, the word before it.
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const expr::Token& token = tokens[i];
    if (token.is("(")) calls.push_back(i > 0 ? std::string_view(tokens[i - 1].text) : "");
    if (token.is(")") && !calls.empty()) calls.pop_back();
    if (!token.is_name() || std::ranges::count(local, token.text) > 0) continue;
    if (token.text == "e" && makes_e && !names.numbers.contains("e"))
      throw std::invalid_argument(base::in_quotes(text) + " already has an e; choose another name");
    const bool closes_sum =
        !calls.empty() && tokens[i - 1].is(",") && (calls.back() == "sum" || calls.back() == "mean");
    const std::optional<std::string> name = new_name_of(names, &token, closes_sum);
    if (!name) continue;
    if (std::ranges::count(local, *name) > 0) {
      throw std::invalid_argument(base::in_quotes(text) + " uses it, and there " + *name +
                                  " means something else; choose another name");
    }
    // 2k must not become 25 or 2e3, nor k(x + 1) a call.
    const bool needs_sign_before = i > 0 && tokens[i - 1].ends_value() &&
                                   (!expr::is_identifier(*name) || base::lowercase(*name).starts_with('e'));
    const bool needs_sign_after = tokens[i + 1].is("(") && !names.functions.contains(token.text);
    const std::string_view typed = text.substr(token.offset, token.length);
    const std::size_t dot = std::min(token.text.find('.'), token.text.size());
    const std::string_view member = typed.starts_with(token.text.substr(0, dot)) ? typed : token.text;
    result = result.value_or("").append(text.substr(done, token.offset - done));
    result->append(needs_sign_before ? "*" : "").append(*name).append(member.substr(dot));
    result->append(needs_sign_after ? "*" : "");
    done = token.offset + token.length;
  }
  if (result) result->append(text.substr(done));
  return result;
}

std::string with_primes(std::string_view expression) {
  std::string text(expression);
  const std::vector<expr::Token> tokens = expr::tokenize(expression);
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    if (expression.substr(token->offset, token->length).ends_with(".v"))
      text.replace(token->offset + token->length - 2, 2, "'");
  }
  return text;
}

}  // namespace phasebox::scene
