#include "expr/graph.hpp"

#include <algorithm>
#include <bit>

namespace phasebox::expr {

Node Node::moved(std::span<const Id> places) const {
  Node copy = *this;
  for (std::size_t k = 0; k < count; ++k) copy.of[k] = places[of[k]];
  return copy;
}

std::size_t Graph::Hash::operator()(const Node& node) const {
  constexpr std::size_t prime = 1'000'003;
  std::size_t hash = std::hash<double>{}(node.number) + std::hash<std::string>{}(node.name);
  for (const Id operand : node.of) hash = hash * prime + operand;
  return hash * prime + static_cast<std::size_t>(node.op);
}

/// Numbers are compared by their bits, which tells 0 from -0 and finds a NaN again.
bool Alike::operator()(const Node& a, const Node& b) const {
  return a.op == b.op && a.count == b.count && a.of == b.of && a.name == b.name &&
         std::bit_cast<std::uint64_t>(a.number) == std::bit_cast<std::uint64_t>(b.number);
}

Id Graph::add(const Node& node) {
  const auto is_number = [&](Id id) { return nodes_[id].op == Op::number; };
  if (node.count > 0 && node.op != Op::call && std::ranges::all_of(node.operands(), is_number)) {
    return number(
        apply(node.op, nodes_[node.of[0]].number, nodes_[node.of[1]].number, nodes_[node.of[2]].number));
  }
  const auto [place, is_new] = places_.try_emplace(node, size());
  if (is_new) nodes_.push_back(node);
  return place->second;
}

Id Graph::add(const Tree& tree) {
  return rebuild(tree, [&](const Node& node) { return add(node); });
}

Id Graph::add(Op op, std::initializer_list<Id> operands) {
  Node node{.op = op, .count = static_cast<std::uint8_t>(operands.size())};
  std::ranges::copy(operands, node.of.begin());
  return add(node);
}

Id Graph::sum(Id a, Id b) { return is(a, 0) ? b : is(b, 0) ? a : add(Op::add, {a, b}); }

Id Graph::difference(Id a, Id b) { return is(b, 0) ? a : is(a, 0) ? negative(b) : add(Op::subtract, {a, b}); }

Id Graph::product(Id a, Id b, Op op) {
  if (nodes_[b].op == Op::number) std::swap(a, b);
  if (is(a, 0) || is(b, 0)) return number(0);
  if (is(a, 1)) return b;
  if (is(a, -1)) return negative(b);
  const bool plain_factor = nodes_[a].op == Op::number && std::isfinite(nodes_[a].number);
  return add(plain_factor ? Op::multiply : op, {a, b});
}

Id Graph::quotient(Id a, Id b) { return is(a, 0) || is(b, 1) ? a : add(Op::divide, {a, b}); }

Id Graph::negative(Id a) {
  if (is(a, 0)) return a;
  return nodes_[a].op == Op::negate ? nodes_[a].of[0] : add(Op::negate, {a});
}

Id Graph::choice(Id condition, Id a, Id b) { return a == b ? a : add(Op::choose, {condition, a, b}); }

std::vector<bool> Graph::needed_by(std::span<const Id> roots) const {
  std::vector<bool> needed(nodes_.size());
  for (const Id root : roots) needed[root] = true;
  for (Id id = size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const Id operand : nodes_[id].operands()) needed[operand] = true;
  }
  return needed;
}

Tree Graph::tree(Id root) const {
  const std::vector<bool> needed = needed_by({&root, 1});
  std::vector<Id> places(nodes_.size());
  std::vector<Node> kept;
  for (Id id = 0; id <= root; ++id) {
    if (!needed[id]) continue;
    places[id] = static_cast<Id>(kept.size());
    kept.push_back(nodes_[id].moved(places));
  }
  return Tree(std::move(kept));
}

}  // namespace phasebox::expr
