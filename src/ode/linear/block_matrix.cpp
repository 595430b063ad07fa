#include "ode/linear/block_matrix.hpp"

#include <algorithm>

namespace phasebox::ode {

std::uint32_t Pattern::slot(std::uint32_t i, std::uint32_t j) const {
  const auto in_row = row(i);
  return starts[i] +
         static_cast<std::uint32_t>(std::lower_bound(in_row.begin(), in_row.end(), j) - in_row.begin());
}

Pattern pattern_of(std::uint32_t nodes, std::span<const Place> places) {
  std::vector<std::vector<std::uint32_t>> rows(nodes);
  for (const Place& place : places) {
    if (place.row == place.column) continue;
    rows[place.row].push_back(place.column);
    rows[place.column].push_back(place.row);
  }
  Pattern pattern;
  for (std::uint32_t i = 0; i < nodes; ++i) {
    std::vector<std::uint32_t>& row = rows[i];
    row.push_back(i);
    std::sort(row.begin(), row.end());
    pattern.columns.insert(pattern.columns.end(), row.begin(), std::unique(row.begin(), row.end()));
    pattern.starts.push_back(static_cast<std::uint32_t>(pattern.columns.size()));
  }
  return pattern;
}

}  // namespace phasebox::ode
