#include "ode/linear/dropping_lu.hpp"

#include <algorithm>
#include <numeric>

#include "ode/linear/dissection.hpp"

namespace phasebox::ode {

DroppingLu::DroppingLu(const Pattern& pattern) {
  Dissection dissection = dissect(pattern);
  order_ = std::move(dissection.order);
  for (const std::size_t piece : dissection.parts.back().children)
    groups_.push_back({groups_.empty() ? 0 : groups_.back().end, dissection.parts[piece].end});

  const std::uint32_t size = pattern.nodes();
  std::vector<std::uint32_t> place(size);
  for (std::uint32_t k = 0; k < size; ++k) place[order_[k]] = k;

  // Row k fills in wherever the elimination tree leads from its neighbours up to k.
  std::vector<std::uint32_t> parent(size, size);
  std::vector<std::uint32_t> seen_by(size, size);
  column_starts_.assign(size + 1, 0);
  for (std::uint32_t k = 0; k < size; ++k) {
    for (const std::uint32_t neighbour : pattern.row(order_[k])) {
      if (place[neighbour] < k) earlier_.columns.push_back(place[neighbour]);
      for (std::uint32_t i = place[neighbour]; i < k && seen_by[i] != k; i = parent[i]) {
        seen_by[i] = k;
        parent[i] = std::min(parent[i], k);
        fills_.push_back({i, column_starts_[i + 1]++});
      }
    }
    earlier_.starts.push_back(static_cast<std::uint32_t>(earlier_.columns.size()));
    std::ranges::sort(std::span(fills_).subspan(fill_starts_.back()), {}, &Fill::column);
    fill_starts_.push_back(static_cast<std::uint32_t>(fills_.size()));
  }
  std::partial_sum(column_starts_.begin(), column_starts_.end(), column_starts_.begin());
  rows_.resize(fills_.size());
  for (std::uint32_t k = 0; k < size; ++k) {
    for (std::uint32_t f = fill_starts_[k]; f < fill_starts_[k + 1]; ++f) {
      fills_[f].slot += column_starts_[fills_[f].column];
      rows_[fills_[f].slot] = k;
    }
  }
  for (auto* numbers : {&lower_, &upper_}) numbers->resize(fills_.size());
  for (auto* numbers : {&inverse_pivots_, &row_, &column_, &ordered_}) numbers->resize(size);
}

void DroppingLu::solve(std::span<double> b, Group group) {
  const std::vector<double>& upper = symmetric_ ? lower_ : upper_;
  for (std::uint32_t k = group.begin; k < group.end; ++k) ordered_[k] = b[order_[k]];
  for (std::uint32_t k = group.begin; k < group.end; ++k) {
    for (std::uint32_t p = column_starts_[k]; p < column_starts_[k + 1]; ++p)
      ordered_[rows_[p]] -= lower_[p] * ordered_[k];
  }
  for (std::uint32_t k = group.end; k-- > group.begin;) {
    double value = ordered_[k] * inverse_pivots_[k];
    for (std::uint32_t p = column_starts_[k]; p < column_starts_[k + 1]; ++p)
      value -= upper[p] * ordered_[rows_[p]];
    b[order_[k]] = ordered_[k] = value;
  }
}

}  // namespace phasebox::ode
