#include "expr/instruction.hpp"

#include "base/text.hpp"

namespace phasebox::expr {
namespace {

/// a^n for n > 0, by squaring.
Id whole_power(Graph& graph, Id a, int n) {
  if (n == 1) return a;
  if (n % 2 == 1) return graph.add(Op::multiply, {whole_power(graph, a, n - 1), a});
  const Id root = whole_power(graph, a, n / 2);
  return graph.add(Op::multiply, {root, root});
}

/// std::pow costs as much as fifty products, and has no vector form that rounds alike on every processor.
/// The powers of physics, such as r^-12 and s^1.5, need only products and a square root.
std::optional<Id> power_by_products(Graph& graph, Id base, double exponent) {
  constexpr double largest = 16;  // The rounding error grows with the exponent.
  const double size = std::abs(exponent);
  if (size == 0 || !(size <= largest) || 2 * size != std::floor(2 * size)) return std::nullopt;
  const Id a = exponent < 0 ? graph.add(Op::divide, {graph.number(1), base}) : base;
  const int whole = static_cast<int>(size);
  if (whole == size) return whole_power(graph, a, whole);
  const Id root = graph.add(Op::sqrt, {a});
  return whole == 0 ? root : graph.add(Op::multiply, {whole_power(graph, a, whole), root});
}

}  // namespace

Interval Instruction::perform(std::span<const Interval> values) const {
  if (op == Op::multiply && of[0] == of[1] && !values[of[0]].empty()) return square(values[of[0]]);
  return apply(op, values[of[0]], values[of[1]], values[of[2]]);
}

Instruction instruction_for(const Node& node, std::span<const Id> places, Id result) {
  Instruction instruction{node.op, result, {}};
  for (std::size_t k = 0; k < 3; ++k) instruction.of[k] = places[node.of[k < node.count ? k : 0]];
  return instruction;
}

const double* place_of(const Node& name, const Resolver& resolve) {
  const double* place = resolve(name.name);
  if (place == nullptr) throw Error("unknown name " + base::in_quotes(name.name), name.offset, name.length);
  return place;
}

Lowered lower(std::span<const Tree> trees) {
  Lowered lowered;
  Graph& graph = lowered.graph;
  for (const Tree& tree : trees) {
    lowered.roots.push_back(rebuild(tree, [&](const Node& node) {
      if (node.op == Op::call)
        throw Error(node.name + "(...) is known only while the scene runs", node.offset, node.length);
      if (node.op == Op::power && graph[node.of[1]].op == Op::number) {
        if (const auto product = power_by_products(graph, node.of[0], graph[node.of[1]].number))
          return *product;
      }
      return graph.add(node);
    }));
  }
  const std::vector<bool> needed = graph.needed_by(lowered.roots);
  for (Id id = 0; id < graph.size(); ++id) {
    if (needed[id]) lowered.order.push_back(id);
  }
  return lowered;
}

Listing::Listing(std::span<const Tree> trees) {
  const Lowered lowered = lower(trees);
  const Graph& graph = lowered.graph;
  std::vector<Id> places(graph.size());
  for (const Id id : lowered.order) {
    if (graph[id].count > 0) continue;
    places[id] = static_cast<Id>(inputs.size());
    inputs.push_back(graph[id]);
  }
  for (const Id id : lowered.order) {
    if (graph[id].count == 0) continue;
    places[id] = static_cast<Id>(size());
    instructions.push_back(instruction_for(graph[id], places, places[id]));
  }
  for (const Id root : lowered.roots) outputs.push_back(places[root]);
}

bool Listing::is_polynomial(const Instruction& step) const {
  if (step.op == Op::divide) return step.of[1] < inputs.size() && inputs[step.of[1]].op == Op::number;
  return step.op == Op::negate || step.op == Op::add || step.op == Op::subtract || step.op == Op::multiply ||
         step.op == Op::chain;
}

}  // namespace phasebox::expr
