#pragma once

// The times of a table's rows. Rows are counted from the scene's start, which is row 0 even where the table
// leaves it out.

#include <cstddef>
#include <vector>

#include "diagnose/table.hpp"

namespace phasebox::diagnose {

struct Clock {
  double start = 0;
  double interval = 0;      ///< From row to row; the mean, if it varies.
  double doubt = 0;         ///< How far the times' few digits leave the interval open.
  std::size_t first = 0;    ///< The number of the table's first row.
  std::size_t regular = 0;  ///< How many of the table's rows keep the interval. The last may be cut short.
  std::vector<double> uneven{};  ///< Where the interval varies, the time of each row from the start on.

  bool even() const { return uneven.empty(); }
  double time(std::size_t row) const {
    return even() ? start + static_cast<double>(row) * interval : uneven[row];
  }
};

/// Where the times allow it, the interval is a multiple of `likely_step`. Throws Unreadable.
Clock clock_of(const Table& table, const Column& times, double start, double likely_step);

}  // namespace phasebox::diagnose
