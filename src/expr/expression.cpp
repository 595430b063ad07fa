#include "expr/expression.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expr/grammar.hpp"
#include "expr/instruction.hpp"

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

struct Expression::Code {
  Listing listing;
  std::vector<const double*> inputs;

  /// The values are good until this thread next evaluates anything.
  [[gnu::flatten]] const double* run() const {
    thread_local std::vector<double> scratch;
    if (scratch.size() < listing.size()) scratch.resize(listing.size());
    double* values = scratch.data();
    for (std::size_t i = 0; i < inputs.size(); ++i) values[i] = *inputs[i];
    for (const Instruction& step : listing.instructions)
      values[step.result] = apply(step.op, values[step.of[0]], values[step.of[1]], values[step.of[2]]);
    return values;
  }
};

Expression::Expression(std::string_view text, const Resolver& resolve)
    : Expression(parse(text, known_to(resolve, text)), resolve) {}

Expression::Expression(const Tree& tree, const Resolver& resolve)
    : Expression(std::span(&tree, 1), resolve) {}

Expression::Expression(std::span<const Tree> trees, const Resolver& resolve) {
  const auto code = std::make_shared<Code>(Code{Listing(trees)});
  for (const Node& node : code->listing.inputs) {
    const double* input = node.op == Op::number ? &node.number : resolve(node.name);
    if (input == nullptr) throw Error("unknown name " + base::in_quotes(node.name), node.offset, node.length);
    code->inputs.push_back(input);
  }
  code_ = code;
}

double Expression::operator()() const { return code_->run()[code_->listing.outputs.front()]; }

void Expression::operator()(std::span<double> out) const {
  const double* values = code_->run();
  for (std::size_t k = 0; k < code_->listing.outputs.size(); ++k) out[k] = values[code_->listing.outputs[k]];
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
