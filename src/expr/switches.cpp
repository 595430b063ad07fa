// A step cannot home in on a jump from the jump alone: 0 and 1 say nothing of how far away it is. These give
// the smooth quantities behind the jumps.

#include <numbers>

#include "expr/directions.hpp"

namespace phasebox::expr {
namespace {

/// The a and b of a switch that jumps where b - a passes zero, or a whole number; nothing for any other node.
std::optional<std::pair<Id, Id>> sides_of(Graph& graph, const Node& node) {
  const auto [a, b, c] = node.of;
  switch (node.op) {
    case Op::less:
    case Op::less_or_equal: return std::pair(a, b);
    case Op::equal:
    case Op::unequal: return std::pair(b, a);
    case Op::sign:
    case Op::floor:
    case Op::ceil: return std::pair(graph.number(0), a);
    case Op::round: return std::pair(graph.number(-0.5), a);
    case Op::mod: return std::pair(graph.number(0), graph.quotient(a, b));
    default: return std::nullopt;
  }
}

bool is_staircase(Op op) { return op == Op::floor || op == Op::ceil || op == Op::round || op == Op::mod; }

/// What a switch gives if its value is `value`.
Id outcome(Graph& graph, const Node& node, Id value) {
  switch (node.op) {
    case Op::sign:
    case Op::floor:
    case Op::ceil: return graph.add(node.op, {value});
    case Op::round: return graph.add(Op::round, {graph.difference(value, graph.number(0.5))});
    case Op::mod:
      return graph.difference(node.of[0], graph.product(node.of[1], graph.add(Op::floor, {value})));
    case Op::equal:
      return graph.add(Op::less_or_equal, {graph.add(Op::abs, {value}), graph.number(Switch::tried)});
    case Op::unequal: return graph.add(Op::less, {graph.number(Switch::tried), graph.add(Op::abs, {value})});
    default: return graph.add(node.op, {graph.number(0), value});
  }
}

/// Books write the sign of v as v/|v| or |v|/v.
Tree with_signs(const Tree& tree) {
  Graph graph;
  return graph.tree(rebuild(tree, [&](const Node& node) {
    const Id typed = graph.add(node);
    const std::optional<Direction> found = direction_in(graph, typed);
    const std::vector<Id> parts = found ? parts_of(graph, found->length) : std::vector<Id>{};
    return parts.size() == 1 ? graph.product(found->rest, graph.add(Op::sign, {parts[0]})) : typed;
  }));
}

/// What stands for a product with a vector's direction in it. Authors guard that by comparing the length with
/// 0, and while the vector is held there, the guard must let the force through.
std::optional<Id> held_direction(Graph& graph, Id live, bool in_call, const StandIn& stand_in) {
  const Node node = graph[live];
  const bool is_guard =
      node.op >= Op::less && node.op <= Op::unequal && (graph.is(node.of[0], 0) || graph.is(node.of[1], 0));
  const std::optional<Direction> found =
      is_guard ? Direction{.length = node.of[graph.is(node.of[0], 0) ? 1 : 0]} : direction_in(graph, live);
  const std::vector<Id> parts = found ? parts_of(graph, found->length) : std::vector<Id>{};
  if (parts.size() < 2) return std::nullopt;
  Switch point{.value = graph.tree(found->length), .in_call = in_call, .part = found->part};
  for (const Id part : parts) point.parts.push_back(graph.tree(part));
  const std::optional<Tree> side = stand_in(point);
  if (!side) return std::nullopt;

  const Id is_held = graph.add(Op::less, {graph.add(*side), graph.number(Switch::loose)});
  const auto moving = [&](Id operand) { return operand == found->length ? graph.number(1) : operand; };
  if (is_guard)
    return graph.choice(is_held, graph.add(node.op, {moving(node.of[0]), moving(node.of[1])}), live);
  // Its limits change no value, but keep its bounds finite.
  const Id share = graph.quotient(parts[found->part], found->length);
  const Id limited = graph.add(Op::max, {graph.add(Op::min, {share, graph.number(1)}), graph.number(-1)});
  return graph.product(found->rest, graph.choice(is_held, graph.add(Op::sign, {graph.add(*side)}),
                                                 graph.choice(found->length, limited, graph.number(0))));
}

std::vector<bool> inside_calls(std::span<const Node> nodes) {
  std::vector<bool> inside(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (!inside[i] && nodes[i].op != Op::call) continue;
    for (const Id operand : nodes[i].operands()) inside[operand] = true;
  }
  return inside;
}

}  // namespace

Tree hold_switches(const Tree& typed, const Tree& holding, const StandIn& stand_in) {
  const Tree tree = with_signs(typed);
  Graph graph;
  const std::vector<bool> in_call = inside_calls(tree.nodes());
  std::size_t next = 0;
  return graph.tree(rebuild(tree, [&](const Node& node) {
    const bool inside = in_call[next++];
    const Id live = graph.add(node);
    if (const std::optional<Id> held = held_direction(graph, live, inside, stand_in))
      return graph.choice(graph.add(holding), *held, live);
    const auto sides = sides_of(graph, node);
    if (!sides) return live;
    const auto [a, b] = *sides;
    const std::optional<Tree> held =
        stand_in({graph.tree(graph.difference(b, a)), graph.tree(graph.difference(a, b)),
                  is_staircase(node.op), inside, node.offset, node.length});
    if (!held) return live;
    const Id fixed = outcome(graph, node, graph.add(*held));
    return graph.choice(graph.add(holding), fixed, live);
  }));
}

std::vector<Switch> switches(const Tree& tree) {
  std::vector<Switch> found;
  hold_switches(tree, 0.0, [&](const Switch& one) {
    if (one.parts.empty()) found.push_back(one);
    return std::nullopt;
  });
  return found;
}

Tree unwound(const Tree& tree) {
  using std::numbers::pi;
  Graph graph;
  const auto periods = [&](Id u, double period) {
    return graph.add(Op::round, {graph.quotient(u, graph.number(period))});
  };
  const auto sawtooth = [&](Id u, double period) {
    return graph.difference(u, graph.product(graph.number(period), periods(u, period)));
  };
  return graph.tree(rebuild(tree, [&](const Node& node) {
    if (node.count == 0) return graph.add(node);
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
