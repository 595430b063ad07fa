#include "expr/condition.hpp"

#include <algorithm>
#include <cmath>

#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

/// The u for which a staircase is floor(u), but at the very edges of its steps.
std::optional<Id> floor_argument(Graph& graph, Id id) {
  const Node node = graph[id];
  if (node.op != Op::floor && node.op != Op::round && node.op != Op::ceil) return std::nullopt;
  return graph.sum(node.of[0], graph.number(node.op == Op::floor ? 0 : node.op == Op::round ? 0.5 : 1));
}

/// For a < b or a <= b. A staircase is flat, so it is what climbs it that is compared: floor(u) >= 3 is
/// u >= 3, and floor(u) > 3 is u >= 4.
Id margin_of(Graph& graph, const Node& node) {
  const Id a = node.of[0];
  const Id b = node.of[1];
  const auto first_whole = [&](Id bound, bool beyond) {
    return beyond ? graph.sum(graph.add(Op::floor, {bound}), graph.number(1)) : graph.add(Op::ceil, {bound});
  };
  if (const auto u = floor_argument(graph, b))
    return graph.difference(*u, first_whole(a, node.op == Op::less));
  if (const auto u = floor_argument(graph, a))
    return graph.difference(first_whole(b, node.op != Op::less), *u);
  return graph.difference(b, a);
}

/// Zero wherever mod(a, b) is: a triangle wave, or a sawtooth if it must always cross in one direction.
Tree crossing_wave(const Graph& graph, const Node& mod, int direction) {
  const Tree wave = parse(direction == 0  ? "abs(mod(a + 1.5*b, 2*b) - b) - abs(b)/2"
                          : direction > 0 ? "mod(a + b/2, b) - b/2"
                                          : "b/2 - mod(a + b/2, b)");
  return substitute(wave, [&](std::string_view name) { return graph.tree(mod.of[name == "a" ? 0 : 1]); });
}

}  // namespace

Tree as_difference(const Tree& tree, const ConditionRules& rules) {
  Graph graph;
  const Id root = graph.add(tree);
  std::vector<std::optional<Id>> differences;
  std::vector<bool> held;

  // A part such as `armed` or `n == 0` is true or false, and has no distance from being so.
  const auto is_flag = [&](Id id) {
    const Op op = graph[id].op;
    return !differences[id] || (held[id] && op != Op::less && op != Op::less_or_equal);
  };
  const auto join = [&](const Node& node) {
    const bool both = node.op == Op::both;
    const auto part = [&](Id id, Id other) {
      // A flag that does not decide the matter must leave the other part's distance as it is.
      const double far = is_flag(other) ? 1 : HUGE_VAL;
      const Id flag = graph.choice(id, graph.number(both ? far : 1), graph.number(both ? -1 : -far));
      if (is_flag(id)) return flag;
      // A counter can rest right on the edge of `n >= 1`.
      return held[id] ? graph.choice(*differences[id], *differences[id], flag) : *differences[id];
    };
    return graph.add(both ? Op::min : Op::max, {part(node.of[0], node.of[1]), part(node.of[1], node.of[0])});
  };
  for (Id id = 0; id <= root; ++id) {
    const Node node = graph[id];
    held.push_back(node.op == Op::name
                       ? rules.is_held(node.name)
                       : std::ranges::all_of(node.operands(), [&](Id of) -> bool { return held[of]; }));
    switch (node.op) {
      case Op::both:
      case Op::either: differences.emplace_back(join(node)); break;
      case Op::less:
      case Op::less_or_equal: differences.emplace_back(margin_of(graph, node)); break;
      case Op::equal:
      case Op::unequal: differences.emplace_back(graph.difference(node.of[0], node.of[1])); break;
      default: differences.emplace_back();
    }
  }
  const Id result = differences[root].value_or(root);
  return graph[result].op == Op::mod ? crossing_wave(graph, graph[result], rules.direction)
                                     : graph.tree(result);
}

}  // namespace phasebox::expr
