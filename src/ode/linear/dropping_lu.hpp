#pragma once

// Sparse LU for equations of which some may follow from the others, as when a square of rods has both
// diagonals. Such an equation leaves a pivot of zero. It is then dropped, and its unknown is zero.
//
// The order of elimination is a nested dissection, in which a chain costs time linear in its length. Row k of
// the factors is found from the rows before it, by one sparse triangular solve (Davis's up-looking LDL).

#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "ode/linear/block_matrix.hpp"

namespace phasebox::ode {

class DroppingLu {
 public:
  /// Unknowns that are coupled to no others: order()[begin] up to order()[end].
  struct Group {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  /// One number stands in each place of the pattern.
  explicit DroppingLu(const Pattern& pattern);

  std::span<const std::uint32_t> order() const { return order_; }
  std::span<const Group> groups() const { return groups_; }

  /// Factors the matrix whose numbers entry(i, j) gives.
  template <bool symmetric, class Entry>
  void factor(const Entry& entry);

  /// Replaces b by the solution: all of it, or one group's part.
  void solve(std::span<double> b) { solve(b, {0, static_cast<std::uint32_t>(order_.size())}); }
  void solve(std::span<double> b, Group group);

 private:
  /// Of a pivot, to its diagonal entry. Rounding leaves about 1e-15 of a redundant equation; a chain of a
  /// million links, or a mass a million times its neighbour's, leaves 1e-6 of a real one.
  static constexpr double least_pivot = 1e-10;

  /// A number of the factors in some row: its column, and its place in lower_ and upper_.
  struct Fill {
    std::uint32_t column;
    std::uint32_t slot;
  };

  // All but order_ count the unknowns in the order of elimination.
  std::vector<std::uint32_t> order_;
  std::vector<Group> groups_;
  Pattern earlier_;  ///< Each row's neighbours before it.
  std::vector<std::uint32_t> fill_starts_{0}, column_starts_, rows_;
  std::vector<Fill> fills_;
  std::vector<double> lower_, upper_;  ///< L by columns and U by rows, without their diagonals of 1.
  std::vector<double> inverse_pivots_, row_, column_, ordered_;
  bool symmetric_ = true;
};

template <bool symmetric, class Entry>
void DroppingLu::factor(const Entry& entry) {
  symmetric_ = symmetric;
  for (std::uint32_t k = 0; k < order_.size(); ++k) {
    for (const std::uint32_t i : earlier_.row(k)) {
      column_[i] = entry(order_[i], order_[k]);
      if (!symmetric) row_[i] = entry(order_[k], order_[i]);
    }
    const double diagonal = entry(order_[k], order_[k]);
    double pivot = diagonal;
    for (std::uint32_t f = fill_starts_[k]; f < fill_starts_[k + 1]; ++f) {
      const auto [i, slot] = fills_[f];
      const double above = std::exchange(column_[i], 0);
      const double left = symmetric ? above : std::exchange(row_[i], 0);
      for (std::uint32_t p = column_starts_[i]; p < slot; ++p) {
        column_[rows_[p]] -= lower_[p] * above;
        if (!symmetric) row_[rows_[p]] -= left * upper_[p];
      }
      lower_[slot] = left * inverse_pivots_[i];
      if (!symmetric) upper_[slot] = above * inverse_pivots_[i];
      pivot -= lower_[slot] * above;
    }
    inverse_pivots_[k] = std::abs(pivot) > least_pivot * std::abs(diagonal) ? 1 / pivot : 0;
  }
}

}  // namespace phasebox::ode
