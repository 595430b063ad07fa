#include "ode/linear/block_matrix.hpp"

#include <algorithm>
#include <numeric>

namespace phasebox::ode {

std::uint32_t Pattern::slot(std::uint32_t i, std::uint32_t j) const {
  const auto in_row = row(i);
  return starts[i] +
         static_cast<std::uint32_t>(std::lower_bound(in_row.begin(), in_row.end(), j) - in_row.begin());
}

Pattern pattern_of(std::uint32_t nodes, std::span<const Place> places) {
  // Row i is first gathered, with repeats, in all[ends[i]] up to all[ends[i + 1]].
  std::vector<std::size_t> ends(nodes + 1, 1);
  for (const auto& [row, column] : places) ++ends[row], ++ends[column];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> all(--ends.back());
  for (const auto& [row, column] : places) all[--ends[row]] = column, all[--ends[column]] = row;
  for (std::uint32_t i = 0; i < nodes; ++i) all[--ends[i]] = i;
  Pattern pattern;
  for (std::uint32_t i = 0; i < nodes; ++i) {
    const std::span row = std::span(all).subspan(ends[i], ends[i + 1] - ends[i]);
    std::ranges::sort(row);
    pattern.columns.insert(pattern.columns.end(), row.begin(), std::unique(row.begin(), row.end()));
    pattern.starts.push_back(static_cast<std::uint32_t>(pattern.columns.size()));
  }
  return pattern;
}

}  // namespace phasebox::ode
