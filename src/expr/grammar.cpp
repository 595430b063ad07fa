#include "expr/grammar.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/decimal_comma.hpp"
#include "base/text.hpp"
#include "expr/expression.hpp"

namespace phasebox::expr {
namespace {

/// The least value, or with Sign = -1 the greatest. A NaN is passed on, never hidden.
template <int Sign>
double extreme(const double* values, int count) {
  double best = values[0];
  for (int i = 1; i < count; ++i) {
    if (Sign * values[i] < Sign * best || std::isnan(values[i])) best = values[i];
  }
  return best;
}

constexpr std::array functions{
    Function{"sin", [](double x) { return std::sin(x); }},
    Function{"cos", [](double x) { return std::cos(x); }},
    Function{"tan", [](double x) { return std::tan(x); }},
    Function{"asin", [](double x) { return std::asin(x); }},
    Function{"acos", [](double x) { return std::acos(x); }},
    Function{"atan", [](double x) { return std::atan(x); }},
    Function{.name = "atan2", .of_two = [](double y, double x) { return std::atan2(y, x); }},
    Function{"sinh", [](double x) { return std::sinh(x); }},
    Function{"cosh", [](double x) { return std::cosh(x); }},
    Function{"tanh", [](double x) { return std::tanh(x); }},
    Function{"exp", [](double x) { return std::exp(x); }},
    Function{"log", [](double x) { return std::log(x); }},
    Function{"sqrt", [](double x) { return std::sqrt(x); }},
    Function{"abs", [](double x) { return std::abs(x); }},
    Function{"sign", [](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }},
    Function{.name = "min", .of_many = extreme<1>},
    Function{.name = "max", .of_many = extreme<-1>},
    Function{"floor", [](double x) { return std::floor(x); }},
};

[[noreturn]] void fail(const Token& token, const std::string& message) {
  throw Error(message, token.offset, token.length);
}

/// expression = either ["?" expression ":" expression]
/// either     = comparison {("&&" | "||") comparison}
/// comparison = arithmetic [("<" | "<=" | ">" | ">=" | "==" | "!=") arithmetic]
/// arithmetic = operand {("+" | "-" | "*" | "/" | "^") operand}
/// operand    = {"+" | "-"} (number | name | name "(" expression {"," expression} ")" | "(" expression ")")
class Checker {
 public:
  explicit Checker(std::span<const Token> tokens) : next_(tokens.data()) {}

  void whole() {
    if (next_->kind == Token::Kind::end) fail(*next_, "the expression is empty");
    expression();
    if (next_->kind != Token::Kind::end) unexpected();
  }

 private:
  bool take(std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (next_->is(symbol)) {
        ++next_;
        return true;
      }
    }
    return false;
  }

  bool take_comparison() { return take({"<", "<=", ">", ">=", "==", "!="}); }

  void expression() {
    if (++depth_ > max_depth + 1) {
      fail(*next_, fmt::format("the expression is nested too deeply; the limit is {} levels", max_depth));
    }
    comparison();
    while (take({"&&", "||"})) comparison();
    if (const Token& question = *next_; take({"?"})) {
      expression();
      close(question, ":", "this \"?\" has no \":\"; write condition ? a : b");
      expression();
    }
    --depth_;
  }

  void comparison() {
    arithmetic();
    if (!take_comparison()) return;
    arithmetic();
    if (take_comparison()) fail(next_[-1], "comparisons do not chain; write a < b && b < c");
  }

  void arithmetic() {
    operand();
    while (take({"+", "-", "*", "/", "^"})) operand();
  }

  void operand() {
    while (next_->is("+") || next_->is("-")) ++next_;
    const Token& token = *next_;
    if (token.kind == Token::Kind::end) {
      fail(next_[-1], "a value is missing after " + base::in_quotes(next_[-1].text));
    }
    ++next_;
    if (token.is("(")) {
      expression();
      close(token, ")", "this \"(\" is never closed");
    } else if (token.kind == Token::Kind::symbol) {
      fail(token, "a value is missing before " + base::in_quotes(token.text));
    } else if (token.kind == Token::Kind::name && take({"("})) {
      call(token);
    }
  }

  void call(const Token& name) {
    const Function* function = find_function(name.text);
    if (function == nullptr) fail(name, why_not_a_function(name.text));
    const Token& opening = next_[-1];
    const Token* suspect = nullptr;
    base::ListCommas commas;
    int count = 1;
    for (expression(); next_->is(","); expression(), ++count) {
      if (at_comma_in_digits()) {
        commas.add_bare(next_[-1].text, next_[1].text);
        suspect = next_;
      }
      if (next_[1].offset > next_->offset + next_->length) commas.add_spaced();
      ++next_;
    }
    close(opening, ")", "this \"(\" is never closed");

    const bool fits = function->of_one ? count == 1 : function->of_two ? count == 2 : count >= 2;
    if (const auto complaint = commas.complaint(fits); complaint && suspect) fail(*suspect, *complaint);
    const char* wanted = function->of_one   ? "one value"
                         : function->of_two ? "two values"
                                            : "two or more values";
    if (!fits) fail(name, fmt::format("{} takes {}, not {}", name.text, wanted, count));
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
    if (find_function(next_[-1].text) != nullptr) {
      fail(next_[-1], fmt::format("{0} needs brackets, as in {0}(x)", next_[-1].text));
    }
    fail(token, "an operator is missing before " + base::in_quotes(token.text) + "; to multiply, write *");
  }

  const Token* next_;
  std::size_t depth_ = 0;
};

}  // namespace

const Function* find_function(std::string_view name) {
  for (const Function& function : functions) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  names.reserve(functions.size());
  for (const Function& function : functions) names.emplace_back(function.name);
  return names;
}

void check_grammar(std::span<const Token> tokens) { Checker(tokens).whole(); }

}  // namespace phasebox::expr
