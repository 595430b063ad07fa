#pragma once

// Solves rows without friction to rounding, whatever the masses, by an active-set method: hold closed every
// row that would sink in, and let go of any that would have to pull.

#include <vector>

#include "physics/rows/matrix.hpp"

namespace phasebox::physics {

class ExactSolver {
 public:
  /// The mobility must outlive it.
  explicit ExactSolver(const Mobility& mobility) : mobility_(mobility), matrix_(mobility.inverse_mass) {}

  /// Where there is no answer the pushes come out some 1e13 times too large, which energy.hpp recognises.
  void solve(std::span<Row> rows);

  /// The same, where rate(row) gives b. The result is valid until the next call.
  template <class Rows, class Rate>
  std::span<const Row> solve(const Rows& rows, const Rate& rate) {
    rows_.clear();
    for (const auto& row : rows) rows_.push_back(row.at_rate(rate(row)));
    solve(rows_);
    return rows_;
  }

 private:
  enum class State : std::uint8_t { open, closed, redundant };

  void choose_first_states(std::span<const Row> rows);
  bool close_sinking(std::span<const Row> rows);
  void find_wanted_pushes(std::span<const Row> rows);
  bool let_go(std::span<const Row> rows, bool all_at_once);

  const Mobility& mobility_;
  RowMatrix matrix_;
  std::vector<Row> rows_;
  std::vector<State> states_, states_before_;
  std::vector<double> pushes_, wanted_, rates_;
};

}  // namespace phasebox::physics
