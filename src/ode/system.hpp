#pragma once

// An ordinary differential equation u' = f(u, t), as an integrator sees it.
//
// The unknowns come in n nodes of three components, stored by component: node i has entries i, n + i and
// 2n + i. A first-order system is u = x, of dimension 3n. A second-order one is u = (x, v), of dimension 6n,
// with f = (v, a(x, v, t)).

#include <array>
#include <cstdint>
#include <vector>

#include "ode/vector.hpp"

namespace phasebox::ode {

/// A 3x3 matrix, row by row.
using Block = std::array<double, 9>;

/// The sparse derivative of a (second order) or of f (first order), node by node.
struct Jacobian {
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    Block by_x;
    Block by_v;  ///< Zero in a first-order system.
  };

  /// Entries for the same row and column add up. The pattern seldom changes from one call to the next.
  std::vector<Entry> entries;

  /// One a node. Scaling each row by its weight makes the matrix symmetric, or nearly so, where the forces
  /// have a potential. A node of weight 0 does not move: it is in no entry, and f is 0 there.
  std::vector<double> weights;
};

class System {
 public:
  virtual ~System() = default;

  virtual std::size_t dimension() const = 0;
  virtual bool second_order() const = 0;

  /// False if a(x, v, t) ignores v.
  virtual bool depends_on_velocity() const = 0;

  /// du = f(u, t). The two do not overlap.
  virtual void derivative(ConstSpan u, double t, Span du) = 0;

  /// The same, where u is still a sum, which may hold du. A large system can save storing it and reading it
  /// back. False if it has done nothing.
  virtual bool derivative_of_sum(std::span<const Term> /*u*/, double /*t*/, Span /*du*/) { return false; }

  /// a = a(x, v, t), for a second-order system.
  virtual void acceleration(ConstSpan x, ConstSpan v, double t, Span a) = 0;

  /// Replaces the contents of `out`, keeping its memory.
  virtual void jacobian(ConstSpan u, double t, Jacobian& out) = 0;
};

}  // namespace phasebox::ode
