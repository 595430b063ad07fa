#include "expr/expression.hpp"

#include <muParserBase.h>

#include <algorithm>
#include <numbers>

#include "base/text.hpp"
#include "expr/grammar.hpp"

namespace phasebox::expr {
namespace {

std::vector<Token> checked_tokens(std::string_view text) {
  std::vector<Token> tokens = tokenize(text);
  check_grammar(tokens);
  return tokens;
}

bool is_call(const Token* token) { return token->kind == Token::Kind::name && token[1].is("("); }

bool is_variable(const Token* token) {
  return token->kind == Token::Kind::name && !is_call(token) && token->text != "pi";
}

bool is_square(const Token* token) {
  return token->is("^") && token[1].kind == Token::Kind::number && token[1].value == 2 && !token[2].is("^");
}

}  // namespace

/// A muparser that knows only what one expression uses. Names and numbers reach it as c0, c1, ..., so its own
/// rules for spelling them play no part.
struct Expression::Program : mu::ParserBase {
  Program(const std::vector<Token>& tokens, const Resolver& resolve) {
    DefineNameChars("0123456789abcdefghijklmnopqrstuvwxyz");
    DefineOprtChars("#");
    DefineInfixOprtChars("-");
    DefineInfixOprt("-", +[](double x) { return -x; });
    DefinePostfixOprt("#", +[](double x) { return x * x; });
    // The optimiser would turn (x - 1000)*0.1 into x*0.1 - 100, which rounds differently near its zero.
    EnableOptimizer(false);

    std::string source;
    bool after_value = false;
    for (const Token* token = tokens.data(); token->kind != Token::Kind::end; ++token) {
      if (!after_value) {
        bool negative = false;  // muparser takes only one sign in a row
        for (; token->is("+") || token->is("-"); ++token) negative ^= token->is("-");
        if (negative) source += '-';
      }
      if (is_square(token)) {
        source += '#';
        ++token;
      } else if (token->kind == Token::Kind::symbol) {
        source += token->text;
      } else {
        source += define(token, resolve);
      }
      after_value = token->kind != Token::Kind::symbol || token->is(")");
    }
    SetExpr(source);
    Eval();  // The first evaluation compiles.
  }

  /// Makes a function, a name or a number known, and returns what muparser calls it.
  std::string define(const Token* token, const Resolver& resolve) {
    if (is_call(token)) {
      const Function& function = *find_function(token->text);
      if (function.of_one) DefineFun(token->text, function.of_one);
      if (function.of_two) DefineFun(token->text, function.of_two);
      if (function.of_many) DefineFun(token->text, function.of_many);
      return token->text;
    }
    std::string alias = "c" + std::to_string(aliases++);
    if (!is_variable(token)) {
      DefineConst(alias, token->kind == Token::Kind::number ? token->value : std::numbers::pi);
    } else if (double* storage = resolve(token->text)) {
      DefineVar(alias, storage);
    } else {
      throw expr::Error("unknown name " + base::in_quotes(token->text), token->offset, token->length);
    }
    return alias;
  }

  void InitCharSets() override {}
  void InitFun() override {}
  void InitConst() override {}
  void InitOprt() override {}

  int aliases = 0;
};

Expression::Expression(std::string_view text, const Resolver& resolve) {
  try {
    program_ = std::make_unique<Program>(checked_tokens(text), resolve);
  } catch (const mu::ParserError& error) {
    throw Error("the expression cannot be compiled: " + error.GetMsg(), 0, text.size());
  }
}

Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;
Expression::~Expression() = default;

double Expression::operator()() const { return program_->Eval(); }

Assignment split_assignment(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  if (tokens[0].kind != Token::Kind::name || !tokens[1].is("=")) {
    const Token& wrong = tokens[tokens[0].kind == Token::Kind::name && tokens.size() > 2 ? 1 : 0];
    throw Error("an assignment is a name, \"=\" and a value, as in fuel = fuel - dt", wrong.offset,
                wrong.length);
  }
  if (tokens[2].kind == Token::Kind::end) {
    throw Error("a value is missing after \"=\"", tokens[1].offset, tokens[1].length);
  }
  check_grammar(std::span(tokens).subspan(2));
  return {tokens[0].text, std::string(text.substr(tokens[2].offset))};
}

std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> names;
  for (const Token& token : checked_tokens(text)) {
    if (is_variable(&token) && std::ranges::find(names, token.text) == names.end())
      names.push_back(token.text);
  }
  return names;
}

}  // namespace phasebox::expr
