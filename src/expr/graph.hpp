#pragma once

// The workbench on which trees are built and merged.

#include <array>
#include <cstdint>
#include <unordered_map>

#include "expr/operation.hpp"
#include "expr/tree.hpp"

namespace phasebox::expr {

/// A node's place in its tree or graph.
using Id = std::uint32_t;

struct Node {
  Op op = Op::number;
  std::uint8_t count = 0;  ///< Of operands.
  std::array<Id, 3> of{};
  double number = 0;
  std::string name;  ///< Of a name or a call.
  /// Where a name, a call or a comparison first stands in the text, for messages.
  std::size_t offset = 0;
  std::size_t length = 0;

  std::span<const Id> operands() const { return std::span(of).first(count); }

  /// The same node in another graph, where node i is at places[i].
  Node moved(std::span<const Id> places) const;
};

struct Alike {
  bool operator()(const Node& a, const Node& b) const;
};

/// Nodes that are alike are stored once, so whatever two formulas share is computed once. An operation on
/// numbers alone becomes its result.
class Graph {
 public:
  Id add(const Node& node);
  Id add(const Tree& tree);
  Id add(Op op, std::initializer_list<Id> operands);
  Id number(double value) { return add(Node{.number = value}); }

  // The algebra of derivatives, which leaves out zeros and ones. What an author typed is kept as it is, since
  // 0*log(-1) must stay NaN.
  Id sum(Id a, Id b);
  Id difference(Id a, Id b);
  Id product(Id a, Id b, Op op = Op::multiply);
  Id quotient(Id a, Id b);
  Id negative(Id a);
  Id choice(Id condition, Id a, Id b);

  const Node& operator[](Id id) const { return nodes_[id]; }
  Id size() const { return static_cast<Id>(nodes_.size()); }
  bool is(Id id, double value) const { return nodes_[id].op == Op::number && nodes_[id].number == value; }

  /// For each node, whether one of the roots depends on it.
  std::vector<bool> needed_by(std::span<const Id> roots) const;
  Tree tree(Id root) const;

 private:
  struct Hash {
    std::size_t operator()(const Node& node) const;
  };

  std::vector<Node> nodes_;
  std::unordered_map<Node, Id, Hash, Alike> places_;
};

/// Copies a tree into a graph, node by node. rewrite(node) is given each with its operands already in the
/// graph, and returns what stands for it there.
template <class Rewrite>
Id rebuild(const Tree& tree, const Rewrite& rewrite) {
  std::vector<Id> places;
  places.reserve(tree.nodes().size());
  for (const Node& node : tree.nodes()) places.push_back(rewrite(node.moved(places)));
  return places.back();
}

}  // namespace phasebox::expr
