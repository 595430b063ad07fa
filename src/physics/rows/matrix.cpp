#include "physics/rows/matrix.hpp"

#include <numeric>
#include <utility>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// A breadth-first search. Row k has the ends 2 k and 2 k + 1, and the lists count them from 1.
void RowMatrix::order_by_neighbours(std::span<const Row> rows) {
  const auto size = static_cast<std::uint32_t>(rows.size());
  const auto for_each_end = [&](std::uint32_t k, const auto& visit) {
    if (inverse_mass_[rows[k].particle] > 0) visit(rows[k].particle, 2 * k);
    if (rows[k].is_pair() && inverse_mass_[rows[k].other] > 0) visit(rows[k].other, 2 * k + 1);
  };
  last_end_.resize(inverse_mass_.size());
  earlier_end_.resize(2 * rows.size());
  for (std::uint32_t k = 0; k < size; ++k) {
    for_each_end(k, [&](std::uint32_t particle, std::uint32_t end) {
      earlier_end_[end] = std::exchange(last_end_[particle], end + 1);
    });
  }
  order_.resize(size);
  places_.assign(size, size);
  firsts_.resize(size);
  std::iota(firsts_.begin(), firsts_.end(), 0U);
  std::uint32_t free = size;
  const auto reach = [&](std::uint32_t k) {
    if (places_[k] == size) order_[places_[k] = --free] = k;
  };
  const auto reach_all_at = [&](std::uint32_t particle, std::uint32_t /*end*/) {
    const std::uint32_t last = std::exchange(last_end_[particle], 0);
    std::uint32_t first = size;
    for (std::uint32_t end = last; end != 0; end = earlier_end_[end - 1]) {
      reach((end - 1) / 2);
      first = std::min(first, places_[(end - 1) / 2]);
    }
    for (std::uint32_t end = last; end != 0; end = earlier_end_[end - 1])
      firsts_[places_[(end - 1) / 2]] = std::min(firsts_[places_[(end - 1) / 2]], first);
  };
  for (std::uint32_t k = 0, searched = size; k < size; ++k) {
    reach(k);
    while (searched > free) for_each_end(order_[--searched], reach_all_at);
  }
}

void RowMatrix::assemble(std::span<const Row> rows, std::span<const Vec3> directions, bool keep_order) {
  if (keep_order || rows.size() <= tolerance::few_rows) {
    order_.resize(rows.size());
    std::iota(order_.begin(), order_.end(), 0U);
    places_ = order_;
    firsts_.assign(rows.size(), 0);
  } else {
    order_by_neighbours(rows);
  }
  symmetric_ = directions.empty();
  const auto entry = [&](std::size_t i, std::size_t j) {
    return coupling(rows[i], rows[j], inverse_mass_) *
           glm::dot(rows[i].normal, symmetric_ ? rows[j].normal : directions[j]);
  };
  for (auto* numbers : {&diagonal_, &left_, &above_}) numbers->clear();
  ends_.clear();
  for (std::size_t i = 0; i < order_.size(); ++i) {
    for (std::size_t j = firsts_[i]; j < i; ++j) {
      left_.push_back(entry(order_[i], order_[j]));
      above_.push_back(symmetric_ ? left_.back() : entry(order_[j], order_[i]));
    }
    ends_.push_back(left_.size());
    diagonal_.push_back(entry(order_[i], order_[i]));
  }
  for (auto* numbers : {&lower_, &upper_}) numbers->resize(left_.size());
  for (auto* numbers : {&inverse_pivots_, &ordered_}) numbers->resize(order_.size());
}

void RowMatrix::solve(std::span<double> b) {
  const auto size = static_cast<std::uint32_t>(order_.size());
  for (std::uint32_t i = 0; i < size; ++i) {
    double value = b[order_[i]];
    for (std::uint32_t k = firsts_[i]; k < i; ++k) value -= lower_[origin(i) + k] * ordered_[k];
    ordered_[i] = value;
  }
  for (std::uint32_t i = size; i-- > 0;) {
    const double value = b[order_[i]] = ordered_[i] * inverse_pivots_[i];
    for (std::uint32_t k = firsts_[i]; k < i; ++k) ordered_[k] -= upper_[origin(i) + k] * value;
  }
}

void RowMatrix::add_product(std::span<const double> p, std::span<double> sum) const {
  for (std::uint32_t i = 0; i < order_.size(); ++i) {
    const double own = p[order_[i]];
    double value = diagonal_[i] * own;
    for (std::uint32_t k = firsts_[i]; k < i; ++k) {
      value += left_[origin(i) + k] * p[order_[k]];
      sum[order_[k]] += above_[origin(i) + k] * own;
    }
    sum[order_[i]] += value;
  }
}

}  // namespace phasebox::physics
