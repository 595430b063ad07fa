#include "expr/directions.hpp"

#include <algorithm>

namespace phasebox::expr {
namespace {

/// Formulas share their nodes, so a full walk of one could take for ever.
constexpr int deepest = 8;

struct Factor {
  Id id;
  bool divides;
};

void add_factors(Graph& graph, const Factor& product, int depth, std::vector<Factor>& factors) {
  const Node node = graph[product.id];
  if (depth == deepest || (node.op != Op::multiply && node.op != Op::divide && node.op != Op::negate))
    return factors.push_back(product);
  add_factors(graph, {node.of[0], product.divides}, depth + 1, factors);
  const Id second = node.op == Op::negate ? graph.number(-1) : node.of[1];
  add_factors(graph, {second, product.divides != (node.op == Op::divide)}, depth + 1, factors);
}

/// Adds the operands of a nest of one operation.
void add_operands(const Graph& graph, Id nest, Op op, int depth, std::vector<Id>& operands) {
  if (depth == deepest || graph[nest].op != op) return operands.push_back(nest);
  for (const Id operand : graph[nest].operands()) add_operands(graph, operand, op, depth + 1, operands);
}

}  // namespace

std::vector<Id> parts_of(const Graph& graph, Id length) {
  const Node& node = graph[length];
  std::vector<Id> parts;
  if (node.op == Op::abs) parts.push_back(node.of[0]);
  if (node.op == Op::hypot) add_operands(graph, length, Op::hypot, 0, parts);
  if (node.op != Op::sqrt && !(node.op == Op::power && graph.is(node.of[1], 0.5))) return parts;
  add_operands(graph, node.of[0], Op::add, 0, parts);
  for (Id& part : parts) {
    const auto& [base, other, unused] = graph[part].of;
    if (graph[part].op == Op::power ? !graph.is(other, 2) : graph[part].op != Op::multiply || base != other)
      return {};
    part = base;
  }
  return parts;
}

std::optional<Direction> direction_in(Graph& graph, Id product) {
  std::vector<Factor> factors;
  add_factors(graph, {product, false}, 0, factors);
  for (const Factor& length : factors) {
    const std::vector<Id> parts = parts_of(graph, length.id);
    // Only a sign is its own reciprocal.
    for (std::size_t k = 0; k < parts.size() && (length.divides || parts.size() == 1); ++k) {
      const Node part = graph[parts[k]];
      const Id opposite = part.op == Op::subtract ? graph.add(part.op, {part.of[1], part.of[0]}) : parts[k];
      const auto found = std::ranges::find_if(factors, [&](const Factor& factor) {
        return factor.divides != length.divides && (factor.id == parts[k] || factor.id == opposite);
      });
      if (found == factors.end()) continue;
      Id rest = graph.number(found->id == parts[k] ? 1 : -1);
      for (const Factor& other : factors) {
        if (&other != &length && &other != &*found)
          rest = other.divides ? graph.quotient(rest, other.id) : graph.product(rest, other.id);
      }
      return Direction{rest, length.id, k};
    }
  }
  return std::nullopt;
}

}  // namespace phasebox::expr
