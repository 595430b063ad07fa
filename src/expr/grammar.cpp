#include "expr/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "base/decimal_comma.hpp"
#include "base/text.hpp"
#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

constexpr int any_number = std::numeric_limits<int>::max();

/// A function of more than two values takes them two at a time.
struct Function {
  std::string_view name;
  Op op;
  int least = 1;
  int most = 1;
};

constexpr std::array built_in_functions{
    Function{"sin", Op::sin},
    Function{"cos", Op::cos},
    Function{"tan", Op::tan},
    Function{"asin", Op::asin},
    Function{"acos", Op::acos},
    Function{"atan", Op::atan},
    Function{"atan2", Op::atan2, 2, 2},
    Function{"sinh", Op::sinh},
    Function{"cosh", Op::cosh},
    Function{"tanh", Op::tanh},
    Function{"exp", Op::exp},
    Function{"log", Op::log},
    Function{"sqrt", Op::sqrt},
    Function{"abs", Op::abs},
    Function{"sign", Op::sign},
    Function{"min", Op::min, 2, any_number},
    Function{"max", Op::max, 2, any_number},
    Function{"floor", Op::floor},
    Function{"ceil", Op::ceil},
    Function{"round", Op::round},
    Function{"mod", Op::mod, 2, 2},
    Function{"hypot", Op::hypot, 2, any_number},
    Function{"clamp", Op::max, 3, 3},
};

std::string values_wanted(const Function& function) {
  constexpr std::array words{"no", "one", "two", "three"};
  const char* least = words.at(static_cast<std::size_t>(function.least));
  if (function.most == any_number) return fmt::format("{} or more values", least);
  if (function.most == function.least)
    return fmt::format("{} value{}", least, function.least == 1 ? "" : "s");
  return fmt::format("{} or {} values", least, words.at(static_cast<std::size_t>(function.most)));
}

[[noreturn]] void fail(const Token& token, const std::string& message) {
  throw Error(message, token.offset, token.length);
}

/// expression = either ["?" expression ":" expression]
/// either     = both {"||" both}
/// both       = comparison {"&&" comparison}
/// comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
/// sum        = product {("+" | "-") product}
/// product    = power {("*" | "/") power}
/// power      = {"+" | "-"} operand ["^" power]
/// operand    = number | name | name "(" expression {"," expression} ")" | "(" expression ")"
class ExpressionParser {
 public:
  ExpressionParser(std::span<const Token> tokens, std::span<const Call> calls)
      : next_(tokens.data()), calls_(calls) {}

  Tree whole() {
    if (next_->kind == Token::Kind::end) fail(*next_, "the expression is empty");
    const Id root = expression();
    if (next_->kind != Token::Kind::end) unexpected();
    return graph_.tree(root);
  }

 private:
  /// The next token, if it is one of these symbols.
  const Token* take(std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (next_->is(symbol)) return next_++;
    }
    return nullptr;
  }

  /// A node that remembers its place in the text: from `first` to the token just read.
  Id spanning(const Token& first, Op op, std::span<const Id> operands) {
    Node node{.op = op,
              .count = static_cast<std::uint8_t>(operands.size()),
              .name = op == Op::call ? first.text : "",
              .offset = first.offset,
              .length = next_[-1].offset + next_[-1].length - first.offset};
    std::ranges::copy(operands, node.of.begin());
    return graph_.add(node);
  }

  const Token* take_comparison() { return take({"<", "<=", ">", ">=", "==", "!="}); }

  Id expression() {
    if (++depth_ > max_depth + 1) {
      fail(*next_, fmt::format("the expression is nested too deeply; the limit is {} levels", max_depth));
    }
    Id value = both();
    while (take({"||"})) value = graph_.add(Op::either, {value, both()});
    if (const Token* question = take({"?"})) {
      const Id if_true = expression();
      close(*question, ":", "this \"?\" has no \":\"; write condition ? a : b");
      value = graph_.add(Op::choose, {value, if_true, expression()});
    }
    --depth_;
    return value;
  }

  Id both() {
    Id value = comparison();
    while (take({"&&"})) value = graph_.add(Op::both, {value, comparison()});
    return value;
  }

  Id comparison() {
    const Token& first = *next_;
    const Id left = sum();
    const Token* sign = take_comparison();
    if (sign == nullptr) return left;
    const Id right = sum();
    if (take_comparison()) fail(next_[-1], "comparisons do not chain; write a < b && b < c");
    if (sign->is("==") || sign->is("!="))
      return spanning(first, sign->is("==") ? Op::equal : Op::unequal, std::array{left, right});
    const Op op = sign->text.ends_with('=') ? Op::less_or_equal : Op::less;
    return spanning(first, op,
                    sign->text.starts_with('<') ? std::array{left, right} : std::array{right, left});
  }

  Id sum() {
    Id value = product();
    while (const Token* sign = take({"+", "-"}))
      value = graph_.add(sign->is("+") ? Op::add : Op::subtract, {value, product()});
    return value;
  }

  Id product() {
    Id value = power();
    while (const Token* sign = take({"*", "/"}))
      value = graph_.add(sign->is("*") ? Op::multiply : Op::divide, {value, power()});
    return value;
  }

  /// A tower such as -a^-b^c is read from the left, and then built from the top down.
  Id power() {
    std::vector<std::pair<bool, Id>> tower;
    do {
      bool negative = false;
      while (const Token* sign = take({"+", "-"})) negative ^= sign->is("-");
      tower.emplace_back(negative, operand());
    } while (take({"^"}));
    Id value = tower.back().second;
    for (std::size_t i = tower.size(); i-- > 0;) {
      if (i + 1 < tower.size()) value = graph_.add(Op::power, {tower[i].second, value});
      if (tower[i].first) value = graph_.add(Op::negate, {value});
    }
    return value;
  }

  Id operand() {
    const Token& token = *next_;
    if (token.kind == Token::Kind::end) {
      fail(next_[-1], "a value is missing after " + base::in_quotes(next_[-1].text));
    }
    ++next_;
    if (token.is("(")) {
      const Id value = expression();
      close(token, ")", "this \"(\" is never closed");
      return value;
    }
    if (token.kind == Token::Kind::symbol)
      fail(token, "a value is missing before " + base::in_quotes(token.text));
    if (token.kind == Token::Kind::number) return graph_.number(token.value);
    if (take({"("})) return call(token);
    if (token.text == "pi") return graph_.number(std::numbers::pi);
    return graph_.add(
        Node{.op = Op::name, .name = token.text, .offset = token.offset, .length = token.length});
  }

  std::optional<Function> find_function(std::string_view name) const {
    for (const Function& function : built_in_functions) {
      if (function.name == name) return function;
    }
    for (const Call& own : calls_) {
      if (own.name == name) return Function{own.name, Op::call, own.least, own.most};
    }
    return std::nullopt;
  }

  Id call(const Token& name) {
    const std::optional<Function> function = find_function(name.text);
    if (!function) fail(name, why_not_a_function(name.text));
    const std::vector<Id> values = arguments(name, *function);
    if (name.text == "clamp")
      return graph_.add(Op::min, {graph_.add(Op::max, {values[0], values[1]}), values[2]});
    if (function->most != any_number) return spanning(name, function->op, values);
    Id value = values[0];
    for (const Id other : std::span(values).subspan(1)) value = graph_.add(function->op, {value, other});
    return value;
  }

  std::vector<Id> arguments(const Token& name, const Function& function) {
    const Token& opening = next_[-1];
    const Token* suspect = nullptr;
    base::ListCommas commas;
    std::vector<Id> values{expression()};
    while (next_->is(",")) {
      if (at_comma_in_digits()) {
        commas.add_bare(next_[-1].text, next_[1].text);
        suspect = next_;
      } else if (next_[1].offset > next_->offset + next_->length) {
        commas.add_spaced();
      }
      ++next_;
      values.push_back(expression());
    }
    close(opening, ")", "this \"(\" is never closed");

    const bool fits = std::ssize(values) >= function.least && std::ssize(values) <= function.most;
    const bool beyond_doubt = fits && function.least == function.most;
    if (const auto complaint = commas.complaint(fits); complaint && suspect && !beyond_doubt)
      fail(*suspect, *complaint);
    if (!fits)
      fail(name, fmt::format("{} takes {}, not {}", name.text, values_wanted(function), values.size()));
    return values;
  }

  static std::string why_not_a_function(const std::string& name) {
    if (name == "ln") return "the natural logarithm is written log";
    if (name == "pow") return "a power is written with ^, as in x^2";
    const auto near = base::nearest(name, function_names());
    return base::in_quotes(name) + " is not a function; " +
           (near ? "did you mean " + *near + "?" : "to multiply, put * before the bracket");
  }

  void close(const Token& opening, std::string_view closing, const char* message) {
    if (take({closing})) return;
    if (next_->kind == Token::Kind::end || next_->is(")")) fail(opening, message);
    unexpected();
  }

  bool at_comma_in_digits() const {
    const auto touch = [](const Token& a, const Token& b) { return a.offset + a.length == b.offset; };
    return next_->is(",") && next_[-1].kind == Token::Kind::number && next_[1].kind == Token::Kind::number &&
           touch(next_[-1], *next_) && touch(*next_, next_[1]);
  }

  /// Explains the token that follows a complete value but cannot continue it.
  [[noreturn]] void unexpected() const {
    const Token& token = *next_;
    if (at_comma_in_digits()) {
      if (const auto complaint = base::comma_in_number(next_[-1].text, next_[1].text))
        fail(token, *complaint);
    }
    if (token.is(",")) fail(token, "a comma belongs only between a function's values");
    if (token.is("="))
      fail(token, "a lone \"=\" belongs only in `do` and `step`, once; to compare, write ==");
    if (token.is(")")) fail(token, "this \")\" closes nothing");
    if (token.is(":")) fail(token, "this \":\" has no \"?\" before it");
    if (token.text == "and") fail(token, "\"and\" is written &&");
    if (token.text == "or") fail(token, "\"or\" is written ||");
    if (find_function(next_[-1].text)) {
      fail(next_[-1], fmt::format("{0} needs brackets, as in {0}(x)", next_[-1].text));
    }
    fail(token, "an operator is missing before " + base::in_quotes(token.text) + "; to multiply, write *");
  }

  const Token* next_;
  std::span<const Call> calls_;
  std::size_t depth_ = 0;
  Graph graph_;
};

}  // namespace

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  names.reserve(built_in_functions.size());
  for (const Function& function : built_in_functions) names.emplace_back(function.name);
  return names;
}

Tree parse(std::span<const Token> tokens, std::span<const Call> calls) {
  return ExpressionParser(tokens, calls).whole();
}

Tree parse(std::string_view text, std::span<const Call> calls) { return parse(tokenize(text), calls); }

}  // namespace phasebox::expr
