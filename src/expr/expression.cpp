#include "expr/expression.hpp"

#include <algorithm>

#include "expr/grammar.hpp"
#include "expr/machine.hpp"

namespace phasebox::expr {
namespace {

Vocabulary known_to(const Resolver& resolve, std::string_view text) {
  Vocabulary vocabulary;
  for (const Token& token : tokenize(text)) {
    if (token.is_name() && resolve(token.text) != nullptr) vocabulary.variables.insert(token.text);
  }
  return vocabulary;
}

}  // namespace

Expression::Expression(std::string_view text, const Resolver& resolve)
    : Expression(parse(text, known_to(resolve, text)), resolve) {}

Expression::Expression(const Tree& tree, const Resolver& resolve)
    : Expression(std::span(&tree, 1), resolve) {}

Expression::Expression(std::span<const Tree> trees, const Resolver& resolve)
    : machine_(std::make_shared<Machine>(Listing(trees), resolve)) {}

double Expression::operator()() const {
  machine_->run();
  return *machine_->outputs().front();
}

void Expression::operator()(std::span<double> out) const {
  machine_->run();
  std::ranges::transform(machine_->outputs(), out.begin(), [](const double* value) { return *value; });
}

Assignment split_assignment(std::string_view text, const Vocabulary& vocabulary) {
  const std::vector<Token> tokens = tokenize(text);
  auto equals = tokens.begin() + (tokens[0].is_name() ? 1 : 0);
  if (equals->is("["))
    equals = std::find_if(equals, tokens.end() - 1, [](const Token& each) { return each.is("="); });
  if (!tokens[0].is_name() || !equals->is("=")) {
    const Token& wrong = tokens[tokens[0].is_name() && tokens.size() > 2 ? 1 : 0];
    throw Error("an assignment is a name, \"=\" and a value, as in fuel = fuel - dt", wrong.offset,
                wrong.length);
  }
  if (equals[1].kind == Token::Kind::end)
    throw Error("a value is missing after \"=\"", equals->offset, equals->length);
  parse(std::span(equals + 1, tokens.end()), vocabulary, in_assignments);
  std::string target = tokens[0].text;
  if (tokens[1].is("[")) {
    const Tree element = parse(text.substr(0, equals->offset), vocabulary);
    if (element.nodes().size() != 1 ||
        !element.nodes()[0].name.starts_with(target.substr(0, target.find('.')) + '['))
      throw Error("only an element within the row can be assigned, as in u[3] = 0", 0, equals->offset);
    target = element.nodes()[0].name;
  }
  return {target, std::string(text.substr(equals[1].offset))};
}

bool is_stop(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  return tokens.size() == 2 && tokens[0].text == "stop";
}

}  // namespace phasebox::expr
