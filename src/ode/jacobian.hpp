#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/vec3.hpp"
#include "ode/layout.hpp"

namespace phasebox::ode {

/// A 3x3 matrix, row by row.
using Block = std::array<double, 9>;

/// The derivative of each node's acceleration, or its rate if it is first order, with respect to each other
/// node. It is the sum of its entries, its diagonals and its products.
struct Jacobian {
  /// A scalar uses only the first row or column of a block, and leaves the rest zero.
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    Block by_x;
    Block by_v;  ///< Zero if the column is first order.
  };

  /// What one term of a stencil gives: `count` entries between scalars, each a row below the last.
  struct Diagonal {
    std::uint32_t row;
    std::uint32_t column;
    std::uint32_t count;
    std::uint32_t slant;  ///< How far right each is of the last: 1, or 0 if all rows read one unknown.
    bool by_velocity;
    std::size_t first;  ///< Its place in `slopes`.

    std::uint32_t column_of(std::uint32_t k) const { return column + slant * k; }
    bool operator==(const Diagonal&) const = default;
  };

  /// What a sum S over many unknowns gives. It fills the matrix, but has rank 1. Both are laid out as u is.
  struct Product {
    Vector effect;    ///< ∂f/∂S
    Vector gradient;  ///< dS/du
  };

  /// A constraint that the entries leave out. Its force along n changes by whatever makes
  /// n . δa + by_x . δx + by_v . δv = 0, where all three are relative to the other node, if there is one.
  struct Condition {
    std::uint32_t node;
    std::optional<std::uint32_t> other;
    Vec3 n;
    Vec3 by_x;
    Vec3 by_v;
  };

  /// The pattern seldom changes from one call to the next.
  std::vector<Entry> entries;
  std::vector<Diagonal> diagonals;
  std::vector<double> slopes;
  std::vector<Product> products;

  /// One a node. Scaling each row by its weight makes the matrix symmetric, or nearly so, where the forces
  /// have a potential. A node of weight 0 does not move: it is in no entry, and f is 0 there.
  std::vector<double> weights;

  /// Set by Newton's method, not by the system: its iterate before u, or nothing. See spring_jacobian.cpp.
  ConstSpan previous_iterate;

  std::vector<Condition> conditions;  ///< Only from System::jacobian_for.
  bool symmetric = false;             ///< Once the rows are weighted; false if that is not known.

  /// Makes it zero, keeping its memory and its weights.
  void clear();

  ConstSpan slopes_of(const Diagonal& diagonal) const {
    return ConstSpan(slopes).subspan(diagonal.first, diagonal.count);
  }

  /// All of `count` rows and the same columns, as entries.
  std::vector<Entry> corner(const Layout& layout, std::size_t first, std::size_t count) const;

  /// Turns the diagonals and the products into entries. With products there is one for each pair of nodes.
  void write_out(const Layout& layout);
};

}  // namespace phasebox::ode
