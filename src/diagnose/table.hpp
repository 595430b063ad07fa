#pragma once

// A table of numbers, as someone's program or spreadsheet wrote it. Nothing here knows about scenes.

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::diagnose {

constexpr std::size_t most_table_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_table_columns = 2000;
constexpr std::size_t most_table_cells = 30'000'000;

/// Why a table cannot be used, in words for its author.
struct Unreadable : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

/// How one number was written.
struct Spelling {
  int digits = 0;    ///< Significant ones.
  int decimals = 0;  ///< The last digit stands for 10 to the minus this.
  bool has_exponent = false;
};

class Column {
 public:
  std::string name;  ///< Empty if the table gives none.

  void add(double value, const Spelling& spelling);

  std::size_t size() const { return values_.size(); }
  double operator[](std::size_t row) const { return values_[row]; }
  const std::vector<double>& values() const { return values_; }

  /// The most that printing can have changed this value. Many formats drop trailing zeros, so "0.5" is taken
  /// to be as precise as the longest numbers of its column, or as `least_digits`.
  double rounding(std::size_t row, int least_digits = 0) const;
  int digits() const;

 private:
  std::vector<double> values_;
  std::vector<bool> has_exponent_;
  Spelling plain_{.decimals = -1000}, scientific_{.decimals = -1000};  ///< The longest of each sort.
};

struct Table {
  std::vector<Column> columns;
  std::vector<int> lines;  ///< Where each row stands in the file, from 1.

  std::size_t rows() const { return lines.size(); }
};

/// The table has two rows or more. Throws Unreadable.
Table read_table(std::string_view bytes);

}  // namespace phasebox::diagnose
