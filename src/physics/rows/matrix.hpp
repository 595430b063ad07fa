#pragma once

// The matrix A of some rows, and its LU factors. Each row is stored only from its first entry that is not
// zero, and elimination fills in nothing before that. The rows are put in an order that keeps neighbours
// together (Cuthill and McKee's, reversed), so a chain costs time in proportion to its length.

#include <algorithm>
#include <span>
#include <vector>

#include "physics/rows/row.hpp"

namespace phasebox::physics {

class RowMatrix {
 public:
  /// The inverse masses must outlive it.
  explicit RowMatrix(const std::vector<double>& inverse_mass) : inverse_mass_(inverse_mass) {}

  /// If there are `directions`, each row pushes along its own and not its normal, as one that slides does.
  void assemble(std::span<const Row> rows, std::span<const Vec3> directions = {}, bool keep_order = false);

  double diagonal(std::size_t row) const { return diagonal_[places_[row]]; }

  /// adjust(row, pivot) returns the pivot to use. If that is 0 the row is left out, and its push is 0.
  template <class Adjust>
  void factor(const Adjust& adjust);

  /// Replaces b by the p that has A p = b in the rows that were not left out.
  void solve(std::span<double> b);

  /// Adds A p to `sum`.
  void add_product(std::span<const double> p, std::span<double> sum) const;

 private:
  void order_by_neighbours(std::span<const Row> rows);

  /// Where row i has its column 0, if it had one. The columns above the diagonal are stored like the rows.
  std::ptrdiff_t origin(std::size_t i) const {
    return static_cast<std::ptrdiff_t>(ends_[i]) - static_cast<std::ptrdiff_t>(i);
  }

  const std::vector<double>& inverse_mass_;
  bool symmetric_ = true;
  std::vector<std::uint32_t> order_, places_;  ///< The row at each place, and the place of each row.
  std::vector<std::uint32_t> firsts_;          ///< By place, as all that follows.
  std::vector<std::size_t> ends_;
  std::vector<double> diagonal_, left_, above_;
  std::vector<double> inverse_pivots_, lower_, upper_, ordered_;
  std::vector<std::uint32_t> last_end_, earlier_end_;  ///< Lists of the rows' ends at each particle.
};

template <class Adjust>
void RowMatrix::factor(const Adjust& adjust) {
  for (std::uint32_t i = 0; i < order_.size(); ++i) {
    const std::ptrdiff_t row = origin(i);
    double pivot = diagonal_[i];
    for (std::uint32_t j = firsts_[i]; j < i; ++j) {
      const std::ptrdiff_t earlier = origin(j);
      const std::uint32_t first = std::max(firsts_[i], firsts_[j]);
      double above = above_[row + j];
      for (std::uint32_t k = first; k < j; ++k) above -= lower_[earlier + k] * upper_[row + k];
      double left = symmetric_ ? above : left_[row + j];
      for (std::uint32_t k = first; k < j && !symmetric_; ++k) left -= lower_[row + k] * upper_[earlier + k];
      upper_[row + j] = above;
      lower_[row + j] = left * inverse_pivots_[j];
      pivot -= lower_[row + j] * above;
    }
    pivot = adjust(order_[i], pivot);
    inverse_pivots_[i] = pivot == 0 ? 0 : 1 / pivot;
  }
}

}  // namespace phasebox::physics
