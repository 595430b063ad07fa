#include "expr/expression.hpp"

#include "base/text.hpp"
#include "expr/grammar.hpp"
#include "expr/instruction.hpp"

namespace phasebox::expr {

/// It works on one list of values: first its inputs, then the result of each instruction in turn.
struct Expression::Code {
  std::vector<double> numbers;
  std::vector<const double*> inputs;
  std::vector<Instruction> instructions;
  std::vector<Id> outputs;

  /// The values are good until this thread next evaluates anything.
  const double* run() const {
    thread_local std::vector<double> scratch;
    if (const std::size_t size = inputs.size() + instructions.size(); scratch.size() < size)
      scratch.resize(size);
    double* values = scratch.data();
    for (std::size_t i = 0; i < inputs.size(); ++i) values[i] = *inputs[i];
    for (const Instruction& step : instructions)
      values[step.result] = apply(step.op, values[step.of[0]], values[step.of[1]], values[step.of[2]]);
    return values;
  }
};

Expression::Expression(std::string_view text, const Resolver& resolve) : Expression(parse(text), resolve) {}

Expression::Expression(const Tree& tree, const Resolver& resolve)
    : Expression(std::span(&tree, 1), resolve) {}

Expression::Expression(std::span<const Tree> trees, const Resolver& resolve) {
  const Lowered lowered = lower(trees);
  const Graph& graph = lowered.graph;
  const auto code = std::make_shared<Code>();
  code->numbers.reserve(graph.size());  // The inputs point into it.
  std::vector<Id> places(graph.size());
  for (const Id id : lowered.order) {
    const Node& node = graph[id];
    if (node.count > 0) continue;
    const double* input =
        node.op == Op::number ? &code->numbers.emplace_back(node.number) : resolve(node.name);
    if (input == nullptr) throw Error("unknown name " + base::in_quotes(node.name), node.offset, node.length);
    places[id] = static_cast<Id>(code->inputs.size());
    code->inputs.push_back(input);
  }
  for (const Id id : lowered.order) {
    if (graph[id].count == 0) continue;
    places[id] = static_cast<Id>(code->inputs.size() + code->instructions.size());
    code->instructions.push_back(instruction_for(graph[id], places, places[id]));
  }
  for (const Id root : lowered.roots) code->outputs.push_back(places[root]);
  code_ = code;
}

double Expression::operator()() const { return code_->run()[code_->outputs.front()]; }

void Expression::operator()(std::span<double> out) const {
  const double* values = code_->run();
  for (std::size_t k = 0; k < code_->outputs.size(); ++k) out[k] = values[code_->outputs[k]];
}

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
  parse(std::span(tokens).subspan(2));
  return {tokens[0].text, std::string(text.substr(tokens[2].offset))};
}

std::vector<std::string> names_in(std::string_view text) { return parse(text).names(); }

}  // namespace phasebox::expr
