#include "expr/tree.hpp"

#include <algorithm>

#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

template <class Combine>
Tree combined(const Tree& a, const Tree& b, const Combine& combine) {
  Graph graph;
  const Id left = graph.add(a);
  const Id right = graph.add(b);
  return graph.tree(std::invoke(combine, graph, left, right));
}

}  // namespace

Tree::Tree(std::vector<Node> nodes) : nodes_(std::make_shared<const std::vector<Node>>(std::move(nodes))) {}

Tree::Tree(double number) : Tree(std::vector{Node{.number = number}}) {}

Tree Tree::named(std::string_view name) {
  return Tree(std::vector{Node{.op = Op::name, .name = std::string(name)}});
}

std::span<const Node> Tree::nodes() const { return *nodes_; }

std::optional<double> Tree::number() const {
  return nodes_->back().op == Op::number ? std::optional(nodes_->back().number) : std::nullopt;
}

std::vector<std::string> Tree::names() const {
  std::vector<std::string> found;
  for (const Node& node : nodes()) {
    if (node.op == Op::name) found.push_back(node.name);
  }
  return found;
}

bool Tree::reads(std::string_view name) const {
  return std::ranges::any_of(nodes(),
                             [&](const Node& node) { return node.op == Op::name && node.name == name; });
}

bool Tree::has_calls() const { return std::ranges::count(nodes(), Op::call, &Node::op) > 0; }

bool Tree::operator==(const Tree& other) const { return std::ranges::equal(nodes(), other.nodes(), Alike()); }

Tree operator+(const Tree& a, const Tree& b) { return combined(a, b, &Graph::sum); }
Tree operator-(const Tree& a, const Tree& b) { return combined(a, b, &Graph::difference); }
Tree operator/(const Tree& a, const Tree& b) { return combined(a, b, &Graph::quotient); }
Tree operator-(const Tree& a) { return 0.0 - a; }

Tree operator*(const Tree& a, const Tree& b) {
  return combined(a, b, [](Graph& graph, Id left, Id right) { return graph.product(left, right); });
}

Tree substitute(const Tree& tree,
                const std::function<std::optional<Tree>(std::string_view name)>& replacement) {
  Graph graph;
  return graph.tree(rebuild(tree, [&](const Node& node) {
    const std::optional<Tree> other = node.op == Op::name ? replacement(node.name) : std::nullopt;
    return other ? graph.add(*other) : graph.add(node);
  }));
}

Tree resolve_calls(const Tree& tree,
                   const std::function<Tree(std::string_view name, std::span<const Tree> values)>& meaning) {
  Graph graph;
  return graph.tree(rebuild(tree, [&](const Node& node) {
    if (node.op != Op::call) return graph.add(node);
    std::vector<Tree> values;
    for (const Id operand : node.operands()) values.push_back(graph.tree(operand));
    return graph.add(meaning(node.name, values));
  }));
}

}  // namespace phasebox::expr
