#include "expr/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "base/decimal_comma.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/functions.hpp"
#include "expr/graph.hpp"
#include "expr/indices.hpp"

namespace phasebox::expr {
namespace {

std::string values_wanted(const Function& function) {
  const auto word = [](int count) -> std::string {
    return count > 3 ? std::to_string(count) : std::array{"no", "one", "two", "three"}.at(count);
  };
  const std::string least = word(function.least);
  if (function.most == Function::any_number) return fmt::format("{} or more values", least);
  if (function.least == 0) return fmt::format("at most {} values", word(function.most));
  if (function.most == function.least)
    return fmt::format("{} value{}", least, function.least == 1 ? "" : "s");
  return fmt::format("{} or {} values", least, word(function.most));
}

[[noreturn]] void fail(const Token& token, const std::string& message) {
  throw Error(message, token.offset, token.length);
}

/// What an expression shares with the formulas that it names.
struct Workbench {
  const Vocabulary& vocabulary;
  std::span<const Call> calls;
  bool only_checks = false;  ///< A function's arguments are not known, so neither are its indices.
  Graph graph;
  std::map<std::pair<std::string, std::vector<Id>>, Id> written_out;
  std::vector<std::string> open;  ///< The formulas that are being written out.
  std::size_t tokens = 0;         ///< Of all those so far.
  std::size_t depth = 0;
};

/// expression = either ["?" expression ":" expression]
/// either     = both {"||" both}
/// both       = comparison {"&&" comparison}
/// comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
/// sum        = product {("+" | "-") product}
/// product    = power {["*" | "/"] power}
/// power      = {"+" | "-"} operand ["^" power]
/// operand    = number | name | name "(" expression {"," expression} ")" | name "[" expression "]"
///            | "(" expression ")"
class ExpressionParser {
 public:
  using Arguments = std::map<std::string, Id, std::less<>>;

  /// In a formula, `site` is where the outermost text names it.
  ExpressionParser(std::span<const Token> tokens, Workbench& bench, Arguments arguments = {},
                   const Token* site = nullptr)
      : next_(tokens.data()),
        bench_(bench),
        graph_(bench.graph),
        vocabulary_(bench.vocabulary),
        arguments_(std::move(arguments)),
        site_(site) {}

  Id whole() {
    if (next_->kind == Token::Kind::end) fail(*next_, "the expression is empty");
    const Id root = expression();
    if (next_->kind != Token::Kind::end) unexpected();
    return root;
  }

 private:
  /// The next token, if it is one of these symbols.
  const Token* take(std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (next_->is(symbol)) return next_++;
    }
    return nullptr;
  }

  /// Adds a node that remembers its place in the text: from `first` to the token just read.
  Id spanning(const Token& first, Node node) {
    node.offset = site_ ? site_->offset : first.offset;
    node.length = site_ ? site_->length : next_[-1].offset + next_[-1].length - first.offset;
    return graph_.add(node);
  }

  Id spanning(const Token& first, Op op, const std::vector<Id>& operands, Node node = {}) {
    node.op = op;
    node.count = static_cast<std::uint8_t>(operands.size());
    std::ranges::copy(operands, node.of.begin());
    return spanning(first, node);
  }

  const Token* take_comparison() { return take({"<", "<=", ">", ">=", "==", "!="}); }

  Id expression() {
    if (++bench_.depth > max_depth + 1) {
      fail(*next_, fmt::format("the expression is nested too deeply; the limit is {} levels", max_depth));
    }
    const Token& first = *next_;
    Id value = both();
    while (take({"||"})) value = spanning(first, Op::either, {value, both()});
    if (const Token* question = take({"?"})) {
      const Id if_true = expression();
      close(*question, ":", "this \"?\" has no \":\"; write condition ? a : b");
      value = spanning(first, Op::choose, {value, if_true, expression()});
    }
    --bench_.depth;
    return value;
  }

  Id both() {
    const Token& first = *next_;
    Id value = comparison();
    while (take({"&&"})) value = spanning(first, Op::both, {value, comparison()});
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
      return spanning(first, sign->is("==") ? Op::equal : Op::unequal, {left, right});
    const Op op = sign->text.ends_with('=') ? Op::less_or_equal : Op::less;
    return sign->text.starts_with('<') ? spanning(first, op, {left, right})
                                       : spanning(first, op, {right, left});
  }

  Id sum() {
    const Token& first = *next_;
    Id value = product();
    while (const Token* sign = take({"+", "-"}))
      value = spanning(first, sign->is("+") ? Op::add : Op::subtract, {value, product()});
    return value;
  }

  Id product() {
    const Token& first = *next_;
    Id value = power();
    for (bool divides = false;;) {
      const Token* sign = take({"*", "/"});
      if (sign == nullptr && !factor_follows()) return value;
      if (sign == nullptr && divides) fail(*next_, "a product after / is ambiguous; write a/(b*c) or a/b*c");
      divides = sign != nullptr && sign->is("/");
      value = spanning(first, divides ? Op::divide : Op::multiply, {value, power()});
    }
  }

  /// True if what stands next to the value just read can only be multiplied by it.
  bool factor_follows() const {
    const Token& last = next_[-1];
    if (!next_->is_name() && !next_->is("(")) return false;
    const auto is_word = [&](const Token& token, bool is_one) { return is_one && !has(token.text); };
    if (is_word(*next_, next_->text == "and" || next_->text == "or") ||
        is_word(last, last.text == "not" || find_function(last.text) != nullptr))
      return false;
    // As in 1e - 3.
    const bool broken_exponent = last.kind == Token::Kind::number && last.touches(*next_) &&
                                 base::lowercase(next_->text) == "e" && !has(next_->text) &&
                                 (next_[1].is("-") || next_[1].is("+"));
    return !broken_exponent;
  }

  /// A tower such as -a^-b^c is read from the left, and then built from the top down.
  Id power() {
    struct Storey {
      const Token* first;
      bool negative;
      bool is_e;
      Id value;
    };
    std::vector<Storey> tower;
    do {
      const Token* first = next_;
      bool negative = false;
      while (const Token* sign = take({"+", "-"})) negative ^= sign->is("-");
      tower.push_back({first, negative, next_->text == "e" && !has("e"), operand()});
    } while (take({"^"}));
    if (tower.size() > 1) check_end_of_exponent(tower.back().negative);
    Id value = tower.back().value;
    for (std::size_t i = tower.size(); i-- > 0;) {
      const auto& [first, negative, is_e, base] = tower[i];
      if (i + 1 < tower.size())
        value = is_e ? spanning(*first, Op::exp, {value}) : spanning(*first, Op::power, {base, value});
      if (negative) value = spanning(*first, Op::negate, {value});
    }
    return value;
  }

  /// x^2 y and x²y are clear. e^2x and e^-k t are not.
  void check_end_of_exponent(bool negative) const {
    const Token& last = next_[-1];
    const bool raised = last.kind == Token::Kind::number && last.length != last.text.size();
    if (!raised && !last.is(")") && (negative || last.touches(*next_)) && factor_follows())
      fail(*next_, "a product after ^ is ambiguous; write a^(b*c) or a^b*c");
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
    if (token.is("[")) fail(token, "only round brackets group");
    if (token.kind == Token::Kind::symbol)
      fail(token, "a value is missing before " + base::in_quotes(token.text));
    if (token.kind == Token::Kind::number) return spanning(token, Node{.number = token.value});
    if (take({"["})) return element(token);
    if (!next_->is("(")) return named(token);
    if (const std::optional<Function> function = function_named(token.text)) return call(token, *function);
    if (!multiplies_bracket(token)) fail(token, why_not_a_function(token.text));
    return named(token);
  }

  bool has(std::string_view name) const { return arguments_.contains(name) || vocabulary_.has(name); }

  const Definition* formula_named(std::string_view name) const {
    const auto found = vocabulary_.formulas.find(name);
    return found == vocabulary_.formulas.end() || arguments_.contains(name) ? nullptr : &found->second;
  }

  Id named(const Token& name) {
    if (const auto argument = arguments_.find(name.text); argument != arguments_.end())
      return argument->second;
    if (const Definition* formula = formula_named(name.text)) {
      if (formula->arguments.empty()) return write_out(*formula, {}, name);
      fail(name, fmt::format("{} needs brackets, as in {}", name.text, formula->left_side()));
    }
    if (name.text == "pi") return spanning(name, Node{.number = std::numbers::pi});
    if (name.text == "e" && !has("e")) return spanning(name, Node{.number = std::numbers::e});
    return spanning(name, Node{.op = Op::name, .name = name.text});
  }

  /// k(1 - x) is a product, since its bracket is needed. F(t) and y(t - 1) are meant as functions.
  bool multiplies_bracket(const Token& name) const {
    bool holds_sum = false;
    bool holds_time = false;
    int depth = 1;
    for (const Token* token = next_ + 1; depth > 0 && token->kind != Token::Kind::end; ++token) {
      depth += static_cast<int>(token->is("(")) - static_cast<int>(token->is(")"));
      holds_sum = holds_sum || (depth == 1 && (token->is("+") || token->is("-")) && token[-1].ends_value());
      holds_time = holds_time || token->text == "t";
    }
    if (vocabulary_.rows.contains(name.text)) return false;
    if (name.text == "pi") return true;
    if (!has(name.text)) return !name.touches(*next_) && function_hint(name.text).empty() && holds_sum;
    const bool may_be_function = holds_time && !vocabulary_.constants.contains(name.text);
    return name.touches(*next_) ? holds_sum && !may_be_function : holds_sum || !may_be_function;
  }

  std::optional<Function> function_named(std::string_view name) const {
    if (const Definition* own = formula_named(name); own != nullptr && !own->arguments.empty()) {
      const auto count = static_cast<int>(own->arguments.size());
      return Function{own->name, Op::name, count, count};
    }
    if (const Function* function = find_function(name)) return *function;
    for (const Call& own : bench_.calls) {
      if (own.name == name) return Function{own.name, Op::call, own.least, own.most};
    }
    return std::nullopt;
  }

  Id call(const Token& name, const Function& function) {
    ++next_;
    const std::vector<Id> values = arguments(name, function);
    if (function.op == Op::name) return write_out(*formula_named(name.text), values, name);
    if (function.op == Op::call) {
      check_arguments_within(name);
      // A number of its own keeps it from being merged with one that is alike.
      const bool apart = std::ranges::find(bench_.calls, name.text, &Call::name)->each_counts;
      return spanning(name, Op::call, values, {.number = apart ? graph_.size() : 0.0, .name = name.text});
    }
    if (name.text == "clamp")
      return spanning(name, Op::min, {spanning(name, Op::max, {values[0], values[1]}), values[2]});
    if (name.text == "heaviside") return spanning(name, function.op, {graph_.number(0), values[0]});
    if (function.most != Function::any_number) return spanning(name, function.op, values);
    Id value = values[0];
    for (const Id other : std::span(values).subspan(1)) value = spanning(name, function.op, {value, other});
    return value;
  }

  /// Inside a sum, i and a particle's x run over its terms. An argument that has them means those outside it.
  void check_arguments_within(const Token& sum) const {
    if (sum.text != "sum" && sum.text != "mean") return;
    const auto runs = [&](const std::string& name) {
      if (const std::optional<Element> element = element_named(name)) return element->relative;
      return is_identifier(name) && name != "t" && name != "dt" && !vocabulary_.has(name);
    };
    for (const Token* token = &sum; token != next_; ++token) {
      const auto argument = arguments_.find(token->text);
      if (argument != arguments_.end() && std::ranges::any_of(graph_.tree(argument->second).names(), runs))
        fail(*token, token->text + " goes into a sum, so it must be the same for every element or particle");
    }
  }

  std::vector<Id> arguments(const Token& name, const Function& function) {
    const Token& opening = next_[-1];
    const Token* suspect = nullptr;
    base::ListCommas commas;
    std::vector<Id> values;
    if (function.least > 0 || !next_->is(")")) values.push_back(expression());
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

  /// Reads a formula's text with these values for its arguments, once however often it is named.
  Id write_out(const Definition& formula, const std::vector<Id>& values, const Token& name) {
    const auto known = bench_.written_out.find({formula.name, values});
    if (known != bench_.written_out.end()) return known->second;
    if (std::ranges::count(bench_.open, formula.name) > 0)
      fail(name, formula.name + " is defined in terms of itself");
    Arguments given;
    for (std::size_t k = 0; k < values.size(); ++k) given[formula.arguments[k]] = values[k];
    bench_.open.push_back(formula.name);
    try {
      const std::vector<Token> tokens = tokenize(formula.text);
      bench_.tokens += tokens.size();
      if (bench_.tokens > max_written_out) {
        fail(name, fmt::format("written out, the formulas are too long; the limit is {} words and signs",
                               base::format_count(max_written_out)));
      }
      const Id value = ExpressionParser(tokens, bench_, std::move(given), site_ ? site_ : &name).whole();
      bench_.open.pop_back();
      return bench_.written_out[{formula.name, values}] = value;
    } catch (const Error& error) {
      if (site_ != nullptr) throw;
      fail(name, fmt::format("in {}: {}", formula.name, error.what()));
    }
  }

  /// u[i + 1], u[7].v, u[i]' or u'[i].
  Id element(const Token& name) {
    const Token& opening = next_[-1];
    const Id index = expression();
    if (!take({"].v"})) close(opening, "]", "this \"[\" is never closed");
    const bool primed = name.text.ends_with(".v");
    Element element{.row = name.text.substr(0, name.text.size() - (primed ? 2 : 0)),
                    .is_velocity = primed || next_[-1].is("].v")};
    if (primed && next_[-1].is("].v")) fail(next_[-1], "an acceleration cannot stand in an expression");
    const auto argument = arguments_.find(element.row);
    if (argument != arguments_.end() && bench_.only_checks) return index;
    if (argument != arguments_.end()) element.row = graph_[argument->second].name;
    const auto row = vocabulary_.rows.find(element.row);
    if (row == vocabulary_.rows.end())
      fail(name, base::in_quotes(name.text) + " is not a row, so it takes no [ ]; only round brackets group");
    if (bench_.only_checks) return index;

    const Token whole{.offset = name.offset, .length = next_[-1].offset + next_[-1].length - name.offset};
    if (const auto complaint = read_index(graph_.tree(index), vocabulary_, element)) fail(whole, *complaint);
    const auto& [count, ends] = row->second;
    const auto size = static_cast<std::int64_t>(count);
    if (!element.relative && !ends) element.index = (element.index % size + size) % size;
    if (element.relative || (element.index >= 0 && element.index < size))
      return spanning(name, Node{.op = Op::name, .name = element.name()});
    const bool first = element.index < 0;
    const Definition end{.name = Element{element.row, first ? -1 : size}.name(),
                         .text = (*ends)[first ? 0 : 1]};
    const Id value = write_out(end, {}, whole);
    return element.is_velocity ? graph_.add(rate_of_change(graph_.tree(value), vocabulary_)) : value;
  }

  std::string why_not_a_function(const std::string& name) const {
    if (vocabulary_.rows.contains(name))
      return fmt::format("{0} is a row; its elements are written {0}[i]", name);
    std::vector<std::string> own;
    for (const auto& [other, formula] : vocabulary_.formulas) {
      if (!formula.arguments.empty()) own.push_back(other);
    }
    std::string hint = has(name) ? "" : function_hint(name);
    if (const auto near = base::nearest(name, own); near && hint.empty() && !has(name))
      hint = "did you mean " + *near + "?";
    return base::in_quotes(name) + " is not a function; " +
           (hint.empty() ? "to multiply, put * before the bracket" : hint);
  }

  void close(const Token& opening, std::string_view closing, const char* message) {
    if (take({closing})) return;
    if (next_->kind == Token::Kind::end || next_->is(")") || next_->is("]")) fail(opening, message);
    unexpected();
  }

  bool at_comma_in_digits() const {
    return next_->is(",") && next_[-1].kind == Token::Kind::number && next_[1].kind == Token::Kind::number &&
           next_[-1].touches(*next_) && next_->touches(next_[1]);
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
    if (token.is(")") || token.text.starts_with(']'))
      fail(token, fmt::format("this \"{}\" closes nothing", token.text[0]));
    if (token.is("[")) fail(token, "only round brackets group");
    if (token.is(":")) fail(token, "this \":\" has no \"?\" before it");
    if (token.text == "and") fail(token, "\"and\" is written &&");
    if (token.text == "or") fail(token, "\"or\" is written ||");
    if (next_[-1].text == "not") fail(next_[-1], "there is no \"not\"; turn the comparison round");
    if (function_named(next_[-1].text)) {
      fail(next_[-1], fmt::format("{0} needs brackets, as in {0}(x)", next_[-1].text));
    }
    fail(token, "an operator is missing before " + base::in_quotes(token.text) + "; to multiply, write *");
  }

  const Token* next_;
  Workbench& bench_;
  Graph& graph_;
  const Vocabulary& vocabulary_;
  Arguments arguments_;
  const Token* site_;
};

}  // namespace

Tree parse(std::span<const Token> tokens, const Vocabulary& vocabulary, std::span<const Call> calls) {
  Workbench bench{vocabulary, calls};
  const Id root = ExpressionParser(tokens, bench).whole();
  return bench.graph.tree(root);
}

Tree parse(std::string_view text, const Vocabulary& vocabulary, std::span<const Call> calls) {
  return parse(tokenize(text), vocabulary, calls);
}

Tree parse(std::string_view text, std::span<const Call> calls) { return parse(text, Vocabulary{}, calls); }

Tree parse_alone(const Definition& definition, const Vocabulary& vocabulary, std::span<const Call> calls) {
  Workbench bench{.vocabulary = vocabulary,
                  .calls = calls,
                  .only_checks = !definition.arguments.empty(),
                  .open = {definition.name}};
  ExpressionParser::Arguments arguments;
  for (const std::string& name : definition.arguments) arguments[name] = bench.graph.add(Tree::named("t"));
  const std::vector<Token> tokens = tokenize(definition.text);
  const Id root = ExpressionParser(tokens, bench, std::move(arguments)).whole();
  return bench.graph.tree(root);
}

}  // namespace phasebox::expr
