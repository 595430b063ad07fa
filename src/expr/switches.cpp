// A step cannot home in on a jump from the jump alone: 0 and 1 say nothing of how far away it is. These give
// the smooth quantities behind the jumps.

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

}  // namespace phasebox::expr
