#pragma once

// An ordinary differential equation u' = f(u, t), as an integrator sees it. layout.hpp says what is in u.

#include <array>
#include <cstdint>
#include <vector>

#include "ode/layout.hpp"

namespace phasebox::ode {

/// A 3x3 matrix, row by row.
using Block = std::array<double, 9>;

/// The sparse derivative of each node's acceleration, or its rate if it is first order, with respect to each
/// other node. A scalar uses only the first row or column of a block, and leaves the rest zero.
struct Jacobian {
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    Block by_x;
    Block by_v;  ///< Zero if the column is first order.
  };

  /// Entries for the same row and column add up. The pattern seldom changes from one call to the next.
  std::vector<Entry> entries;

  /// One a node. Scaling each row by its weight makes the matrix symmetric, or nearly so, where the forces
  /// have a potential. A node of weight 0 does not move: it is in no entry, and f is 0 there.
  std::vector<double> weights;
};

/// Consecutive entries of u, none of whose rates depends on another of them.
struct Turn {
  std::size_t first = 0;
  std::size_t count = 1;
};

class System {
 public:
  virtual ~System() = default;

  virtual Layout layout() const = 0;
  std::size_t dimension() const { return layout().size(); }

  /// False if a(x, v, t) ignores v.
  virtual bool depends_on_velocity() const = 0;

  /// du = f(u, t). The two do not overlap.
  virtual void derivative(ConstSpan u, double t, Span du) = 0;

  /// The same, where u is still a sum, which may hold du. A large system can save storing it and reading it
  /// back. False if it has done nothing.
  virtual bool derivative_of_sum(std::span<const Term> /*u*/, double /*t*/, Span /*du*/) { return false; }

  /// a = a(x, v, t), for a system with no first-order block.
  virtual void acceleration(ConstSpan x, ConstSpan v, double t, Span a) = 0;

  /// For a method that updates a first-order system's unknowns one after another: their order, with those
  /// that cannot affect each other taken together.
  virtual std::vector<Turn> turns() const {
    const Layout unknowns = layout();
    std::vector<Turn> all;
    for (std::size_t i = 0; i < unknowns.nodes(); ++i) {
      for (std::size_t axis = 0; axis < unknowns.node(i).width; ++axis)
        all.push_back({unknowns.node(i).index(axis)});
    }
    return all;
  }

  /// As derivative, but only the turn's own entries of du need be right.
  virtual void derivative_in_turn(Turn /*turn*/, ConstSpan u, double t, Span du) { derivative(u, t, du); }

  /// Replaces the contents of `out`, keeping its memory.
  virtual void jacobian(ConstSpan u, double t, Jacobian& out) = 0;
};

}  // namespace phasebox::ode
