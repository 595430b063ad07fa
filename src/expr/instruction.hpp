#pragma once

// What the compilers, Expression, Program and physics::Quantity, have in common.

#include "expr/expression.hpp"
#include "expr/graph.hpp"
#include "expr/interval.hpp"

namespace phasebox::expr {

/// values[result] = op(values[of[0]], values[of[1]], values[of[2]])
struct Instruction {
  Op op;
  Id result;
  std::array<Id, 3> of;  ///< Operands that the operation does not have repeat the first.

  double perform(std::span<const double> values) const {
    return apply(op, values[of[0]], values[of[1]], values[of[2]]);
  }
  Interval perform(std::span<const Interval> values) const;
};

/// The instruction for a node, where the value of node i is kept at places[i].
Instruction instruction_for(const Node& node, std::span<const Id> places, Id result);

/// Where the value of a name is kept. Throws Error if it is unknown.
const double* place_of(const Node& name, const Resolver& resolve);

/// Several trees as one graph, in the form that is quickest to compute.
struct Lowered {
  Graph graph;
  std::vector<Id> roots;  ///< One for each tree.
  std::vector<Id> order;  ///< The nodes to compute, operands first.
};

Lowered lower(std::span<const Tree> trees);

/// Trees as work on one list of values: first the inputs, then the result of each instruction in turn.
struct Listing {
  explicit Listing(std::span<const Tree> trees);

  std::size_t size() const { return inputs.size() + instructions.size(); }

  /// Any other instruction can have a feature that is far narrower than its operands' own.
  bool is_polynomial(const Instruction& step) const;

  std::vector<Node> inputs;  ///< Numbers and names.
  std::vector<Instruction> instructions;
  std::vector<Id> outputs;  ///< One for each tree.
};

}  // namespace phasebox::expr
