// The rules of differentiation. With a' and b' known, each node's slope follows by the chain rule, so one
// pass from the leaves to the root gives the slope of the whole.

#include <numbers>

#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

class Differentiator {
 public:
  Differentiator(const Tree& tree, std::string_view name) {
    const Id root = graph_.add(tree);
    for (Id id = 0; id <= root; ++id) {
      const bool is_variable = graph_[id].op == Op::name && graph_[id].name == name;
      slopes_.push_back(is_variable ? graph_.number(1) : slope(id));
    }
  }

  Tree result() const { return graph_.tree(slopes_.back()); }

 private:
  Id chain(Id a, Id b) { return graph_.product(a, b, Op::chain); }
  Id square(Id a) { return graph_.product(a, a); }
  Id reciprocal(Id a) { return graph_.quotient(graph_.number(1), a); }
  Id over(Id a, Id b) { return chain(a, reciprocal(b)); }
  Id call(Op op, Id a) { return graph_.add(op, {a}); }

  /// f'(a), where f = op(a).
  Id outer_slope(Op op, Id f, Id a) {
    Graph& g = graph_;
    const auto root_of_one_minus_square = [&] {
      return call(Op::sqrt, g.difference(g.number(1), square(a)));
    };
    switch (op) {
      case Op::negate: return g.number(-1);
      case Op::sin: return call(Op::cos, a);
      case Op::cos: return g.negative(call(Op::sin, a));
      case Op::tan: return g.sum(g.number(1), square(f));
      case Op::asin: return reciprocal(root_of_one_minus_square());
      case Op::acos: return g.negative(reciprocal(root_of_one_minus_square()));
      case Op::atan: return reciprocal(g.sum(g.number(1), square(a)));
      case Op::sinh: return call(Op::cosh, a);
      case Op::cosh: return call(Op::sinh, a);
      case Op::tanh: return g.difference(g.number(1), square(f));
      case Op::asinh: return reciprocal(g.add(Op::hypot, {g.number(1), a}));
      case Op::acosh: return reciprocal(call(Op::sqrt, g.difference(square(a), g.number(1))));
      case Op::atanh: return reciprocal(g.difference(g.number(1), square(a)));
      case Op::erf:
        return g.product(g.number(2 * std::numbers::inv_sqrtpi), call(Op::exp, g.negative(square(a))));
      case Op::cbrt: return g.quotient(g.number(1.0 / 3), square(f));
      case Op::log10: return g.quotient(g.number(std::numbers::log10e), a);
      case Op::log2: return g.quotient(g.number(std::numbers::log2e), a);
      case Op::exp: return f;
      case Op::log: return reciprocal(a);
      case Op::sqrt: return g.quotient(g.number(0.5), f);
      case Op::abs: return call(Op::sign, a);
      default: return g.number(0);  // sign, floor, ceil and round are flat between their jumps.
    }
  }

  /// (a^b)' = b a^(b - 1) a' + a^b log(a) b'
  Id power_slope(Id f, Id a, Id b) {
    const Id lower = graph_.difference(b, graph_.number(1));
    const Id lower_power = graph_.is(lower, 1) ? a : graph_.add(Op::power, {a, lower});
    const Id by_base = chain(chain(b, lower_power), slopes_[a]);
    return graph_.sum(by_base, chain(chain(f, call(Op::log, a)), slopes_[b]));
  }

  /// The slope of whichever is chosen, where `a` is chosen if low < high and `b` if high < low.
  Id extreme_slope(Id low, Id high, Id a, Id b) {
    const Id at_tie = graph_.product(graph_.number(0.5), graph_.sum(slopes_[a], slopes_[b]));
    const Id otherwise = graph_.choice(graph_.add(Op::less, {high, low}), slopes_[b], at_tie);
    return graph_.choice(graph_.add(Op::less, {low, high}), slopes_[a], otherwise);
  }

  Id slope(Id f) {
    Graph& g = graph_;
    const Node node = g[f];
    bool varies = false;
    for (const Id operand : node.operands()) varies = varies || !g.is(slopes_[operand], 0);
    if (!varies) return g.number(0);
    if (node.op == Op::call) throw std::logic_error("resolve the calls before taking a derivative");

    const auto [a, b, c] = node.of;
    const Id da = slopes_[a];
    if (node.count == 1) return chain(outer_slope(node.op, f, a), da);
    const Id db = slopes_[b];
    // The terms are made one after the other, so that every compiler builds the same tree.
    const auto two_terms = [&](Op op, Id p, Id dp, Id q, Id dq) {
      const Id first = chain(p, dp);
      return op == Op::add ? g.sum(first, chain(q, dq)) : g.difference(first, chain(q, dq));
    };
    switch (node.op) {
      case Op::add: return g.sum(da, db);
      case Op::subtract: return g.difference(da, db);
      case Op::multiply:
      case Op::chain: return two_terms(Op::add, b, da, a, db);
      case Op::divide: return over(g.difference(da, chain(f, db)), b);
      case Op::power: return power_slope(f, a, b);
      case Op::atan2: return over(two_terms(Op::subtract, b, da, a, db), g.sum(square(a), square(b)));
      case Op::hypot: return over(two_terms(Op::add, a, da, b, db), f);
      case Op::mod: return g.difference(da, chain(call(Op::round, g.quotient(g.difference(a, f), b)), db));
      case Op::min: return extreme_slope(a, b, a, b);
      case Op::max: return extreme_slope(b, a, a, b);
      case Op::choose: return g.choice(a, db, slopes_[c]);
      default: return g.number(0);  // A condition is 0 or 1.
    }
  }

  Graph graph_;
  std::vector<Id> slopes_;  ///< Of each node of the tree.
};

}  // namespace

Tree derivative(const Tree& tree, std::string_view name) {
  return tree.reads(name) ? Differentiator(tree, name).result() : Tree(0.0);
}

}  // namespace phasebox::expr
