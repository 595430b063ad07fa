#pragma once

// Whether a program gives a table's numbers. Whole runs are compared, from the scene's start: at a small step
// the difference that one step makes is lost in the rounding of the digits.

#include <optional>
#include <vector>

#include "diagnose/columns.hpp"
#include "diagnose/replay.hpp"

namespace phasebox::diagnose {

/// What a step in each precision may add to the state, as a share of it. Newton's method stops near the
/// first.
constexpr double double_rounding = 1e-13;
constexpr double single_rounding = 0x1p-24;

struct Agreement {
  std::optional<std::size_t> first_bad_row;
  double misfit = 0;     ///< In that row, in units of the rounding of its digits.
  std::size_t rows = 0;  ///< How many of the table's rows agree. Chaos may end the comparison early.

  bool good() const { return !first_bad_row; }
};

/// A table's numbers, as entries of the scene's state.
class Evidence {
 public:
  /// Only rows up to the number `last_row` count.
  Evidence(const Table& table, const Reading& reading, std::size_t last_row, Effort& effort);

  const Clock& clock() const { return clock_; }
  std::size_t rows() const { return rows_; }  ///< Up to the first that is not finite.
  std::size_t cells() const { return values_.size(); }
  const std::vector<std::size_t>& entries() const { return entries_; }  ///< Of the state, one a column.
  double value(std::size_t row, std::size_t column) const { return values_[row * entries_.size() + column]; }
  double rounding(std::size_t row, std::size_t column) const {
    return roundings_[row * entries_.size() + column];
  }

  /// False if the numbers have digits that single precision cannot hold.
  bool may_be_single() const { return may_be_single_; }

  /// Stops at the first row whose misfit is over `allowed`. The drift, which has a margin of its own, gains
  /// only
  /// the square root of that.
  Agreement compare(const Program& program, double precision, double allowed = 1) const;

  /// For fitting: the differences in the table's first rows, each over what rounding allows.
  std::vector<double> residuals(const Program& program, std::size_t rows, double precision) const;

 private:
  Clock clock_;
  Effort& effort_;
  std::vector<std::size_t> entries_;
  std::vector<double> values_, roundings_;
  std::size_t rows_ = 0;
  bool ends_in_nan_ = false;
  bool may_be_single_ = true;
};

}  // namespace phasebox::diagnose
