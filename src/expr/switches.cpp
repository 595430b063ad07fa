// A step cannot home in on a jump from the jump alone: 0 and 1 say nothing of how far away it is. These give
// the smooth quantities behind the jumps.

#include <numbers>
#include <set>

#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

/// The difference of a comparison's sides, or nothing for any other node.
std::optional<Id> sides_apart(Graph& graph, const Node& node) {
  switch (node.op) {
    case Op::less:
    case Op::less_or_equal: return graph.difference(node.of[1], node.of[0]);
    case Op::equal:
    case Op::unequal: return graph.difference(node.of[0], node.of[1]);
    default: return std::nullopt;
  }
}

/// What a staircase such as floor counts, or nothing for any other node.
std::optional<Id> stairs_climbed(Graph& graph, const Node& node) {
  switch (node.op) {
    case Op::floor:
    case Op::ceil: return node.of[0];
    case Op::round: return graph.sum(node.of[0], graph.number(0.5));
    case Op::mod: return graph.quotient(node.of[0], node.of[1]);
    default: return std::nullopt;
  }
}

}  // namespace

std::vector<Switch> switches(const Tree& tree) {
  Graph graph;
  const Id root = graph.add(tree);
  std::set<std::pair<Id, bool>> seen;
  std::vector<Switch> found;
  for (Id id = 0; id <= root; ++id) {
    const Node node = graph[id];
    const auto note = [&](std::optional<Id> value, bool at_whole_numbers) {
      if (value && seen.emplace(*value, at_whole_numbers).second)
        found.push_back({graph.tree(*value), at_whole_numbers, node.offset, node.length});
    };
    note(node.op == Op::sign ? node.of[0] : sides_apart(graph, node), false);
    note(stairs_climbed(graph, node), true);
  }
  return found;
}

Tree unwound(const Tree& tree) {
  Graph graph;
  const auto periods = [&](Id u, double period) {
    return graph.add(Op::round, {graph.quotient(u, graph.number(period))});
  };
  const auto sawtooth = [&](Id u, double period) {
    return graph.difference(u, graph.product(graph.number(period), periods(u, period)));
  };
  return graph.tree(rebuild(tree, [&](const Node& node) {
    if (node.count == 0) return graph.add(node);
    constexpr double pi = std::numbers::pi;
    const Node inner = graph[node.of[0]];
    const Id u = inner.of[0];
    if (node.op == Op::atan && inner.op == Op::tan) return sawtooth(u, pi);
    if (node.op == Op::acos && inner.op == Op::cos) return graph.add(Op::abs, {sawtooth(u, 2 * pi)});
    if (node.op == Op::asin && inner.op == Op::sin) {
      const Id rising = sawtooth(u, pi);
      const Id odd = graph.add(Op::mod, {periods(u, pi), graph.number(2)});
      return graph.choice(odd, graph.negative(rising), rising);
    }
    const bool is_angle = node.op == Op::atan2 && inner.op == Op::sin && graph[node.of[1]].op == Op::cos &&
                          graph[node.of[1]].of[0] == u;
    return is_angle ? sawtooth(u, 2 * pi) : graph.add(node);
  }));
}

}  // namespace phasebox::expr
