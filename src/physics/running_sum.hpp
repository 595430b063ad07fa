#pragma once

#include <cstddef>
#include <vector>

namespace phasebox::physics {

/// A sum whose terms change a few at a time. Taking an old term off the total would leave its rounding
/// behind, which may be larger than all that remains. So the terms are the leaves of a binary tree of partial
/// sums, and those above a changed one are added up afresh.
class RunningSum {
 public:
  /// With another number of terms than before, all must then be written.
  void resize(std::size_t terms) { nodes_.resize(2 * terms); }

  /// Calls write(place), which sets so many terms from `first` on.
  template <class Write>
  void change(std::size_t first, std::size_t count, const Write& write) {
    if (count == 0) return;
    std::size_t low = nodes_.size() / 2 + first;
    write(&nodes_[low]);
    for (std::size_t high = (low + count - 1) / 2; high > 0; high /= 2) {
      low /= 2;
      for (std::size_t k = high; k >= low && k > 0; --k) nodes_[k] = nodes_[2 * k] + nodes_[2 * k + 1];
    }
  }

  double total() const { return nodes_.empty() ? 0 : nodes_[1]; }

 private:
  std::vector<double> nodes_;  ///< Node k is the sum of 2k and 2k + 1. The second half are the terms.
};

}  // namespace phasebox::physics
