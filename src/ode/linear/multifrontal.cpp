#include "ode/linear/multifrontal.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/parallel.hpp"
#include "ode/linear/dissection.hpp"

namespace phasebox::ode {
namespace {

/// std::copy_n would call memmove, since the two might overlap.
void copy_three(const double* from, double* to) { std::memcpy(to, from, 3 * sizeof(double)); }

}  // namespace

Multifrontal::Multifrontal(const Pattern& pattern, std::size_t width) : width_(width) {
  Dissection dissection = dissect(pattern);
  order_ = std::move(dissection.order);
  std::vector<std::uint32_t> place(order_.size());
  for (std::uint32_t i = 0; i < order_.size(); ++i) place[order_[i]] = i;

  fronts_.reserve(dissection.parts.size());
  for (Dissection::Part& part : dissection.parts) {
    fronts_.push_back({.begin = part.begin, .end = part.end, .children = std::move(part.children)});
    plan_front(fronts_.back(), pattern, place);
  }
  plan_memory();
}

void Multifrontal::plan_front(Front& front, const Pattern& pattern, std::span<const std::uint32_t> place) {
  std::vector<std::uint32_t>& border = front.border;
  for (std::uint32_t i = front.begin; i < front.end; ++i) {
    for (const std::uint32_t node : pattern.row(order_[i])) border.push_back(place[node]);
  }
  for (const std::size_t child : front.children) {
    border.insert(border.end(), fronts_[child].border.begin(), fronts_[child].border.end());
  }
  std::erase_if(border, [&](std::uint32_t i) { return i < front.end; });
  std::ranges::sort(border);
  border.erase(std::unique(border.begin(), border.end()), border.end());
  border.shrink_to_fit();
  front.pivots = (front.end - front.begin) * width_;
  front.size = front.pivots + border.size() * width_;

  const auto local = [&](std::uint32_t i) {
    if (i < front.end) return i - front.begin;
    return front.end - front.begin +
           static_cast<std::uint32_t>(std::ranges::lower_bound(border, i) - border.begin());
  };
  for (std::uint32_t i = front.begin; i < front.end; ++i) {
    for (const std::uint32_t node : pattern.row(order_[i])) {
      const std::uint32_t j = place[node];
      if (j >= front.begin) front.sources.push_back({pattern.slot(order_[i], node), local(i), local(j)});
      if (j >= front.end) front.sources.push_back({pattern.slot(node, order_[i]), local(j), local(i)});
    }
  }
  for (const std::size_t index : front.children) {
    Front& child = fronts_[index];
    for (std::size_t k = 0; k < child.border.size(); ++k) {
      const std::size_t to = local(child.border[k]) * width_;
      if (child.runs.empty() || child.runs.back().to + child.runs.back().length != to) {
        child.runs.push_back({child.pivots + k * width_, to, 0});
      }
      child.runs.back().length += width_;
    }
  }
}

void Multifrontal::plan_memory() {
  std::size_t largest = 0;
  for (Front& front : fronts_) {
    front.rows = std::exchange(rows_end_, rows_end_ + front.pivots * front.size);
    front.columns = std::exchange(columns_end_, columns_end_ + front.pivots * (front.size - front.pivots));
    largest = std::max(largest, front.size);
    front.work = static_cast<double>(front.pivots) * static_cast<double>(front.size * front.size);
    for (const std::size_t child : front.children) front.work += fronts_[child].work;
  }
  // Children that run together each need their own workspace, so only the top of the tree does that.
  const double least_parallel = std::max(2e6, fronts_.back().work / 12);
  for (Front& front : fronts_) {
    front.parallel = front.work > least_parallel;
    for (const std::size_t child : front.children) {
      const std::size_t need = fronts_[child].workspace;
      front.workspace = front.parallel ? front.workspace + need : std::max(front.workspace, need);
    }
    front.workspace += front.size * front.size;
  }
  workspace_.resize(fronts_.back().workspace);
  ordered_.resize(order_.size() * width_);
  local_.resize(largest);
}

Pivots Multifrontal::factor(const BlockMatrix& matrix) {
  symmetric_ = matrix.symmetric;
  factors_.resize(rows_end_ + (symmetric_ ? 0 : columns_end_));
  factor_front(fronts_.back(), matrix, workspace_.data());
  Pivots found;
  for (const Front& front : fronts_) found.add(front.found);
  found.safe = symmetric_ && found.negative.none();  // It is positive definite.
  return found;
}

void Multifrontal::load_front(const Front& front, const BlockMatrix& matrix, Tile dense) const {
  const std::size_t whole_rows = symmetric_ ? std::min(front.size, 3 * triangle_margin) : front.size;
  std::fill(dense.first, dense.row(whole_rows), 0.0);
  for (std::size_t i = whole_rows; i < front.size; ++i)
    std::fill(dense.row(i) + i - triangle_margin, dense.row(i + 1), 0.0);
  for (const Source& source : front.sources) {
    if (symmetric_ && source.column < source.row) continue;
    const double* from = matrix.block(source.slot);
    for (std::size_t r = 0; r < width_; ++r) {
      double* const to = dense.row(source.row * width_ + r) + source.column * width_;
      for (std::size_t c = 0; c < width_; c += 3, from += 3) copy_three(from, to + c);
    }
  }
}

/// Adds what a child's elimination has left, in `space`, to its parent's front.
void Multifrontal::add_child(const Front& child, double* space, Tile dense) const {
  const Tile left{space, child.size};
  for (auto rows = child.runs.begin(); rows != child.runs.end(); ++rows) {
    for (std::size_t r = 0; r < rows->length; r += panel_width) {
      for (auto columns = symmetric_ ? rows : child.runs.begin(); columns != child.runs.end(); ++columns) {
        const std::size_t c = symmetric_ && columns == rows ? r : 0;
        add_tile(dense.from(rows->to + r, columns->to + c), left.from(rows->from + r, columns->from + c),
                 std::min(panel_width, rows->length - r), columns->length - c);
      }
    }
  }
}

void Multifrontal::factor_front(Front& front, const BlockMatrix& matrix, double* workspace) {
  const Tile dense{workspace, front.size};
  double* const spare = workspace + front.size * front.size;
  if (front.parallel) {
    std::vector<double*> spaces{spare};
    for (const std::size_t child : front.children) spaces.push_back(spaces.back() + fronts_[child].workspace);
    base::parallel_for(front.children.size(),
                       [&](std::size_t i) { factor_front(fronts_[front.children[i]], matrix, spaces[i]); });
  }

  load_front(front, matrix, dense);
  double* space = spare;
  for (const std::size_t index : front.children) {
    Front& child = fronts_[index];
    if (!front.parallel) factor_front(child, matrix, space);
    add_child(child, space, dense);
    if (front.parallel) space += child.workspace;
  }

  front.found =
      eliminate(dense, {factors_.data() + front.rows, front.size}, front.size, front.pivots, symmetric_);
  if (symmetric_) return;
  double* kept = factors_.data() + rows_end_ + front.columns;
  for (std::size_t i = front.pivots; i < front.size; ++i)
    kept = std::copy_n(dense.row(i), front.pivots, kept);
}

void Multifrontal::gather(const Front& front) {
  double* to = std::copy_n(ordered_.data() + front.begin * width_, front.pivots, local_.data());
  for (const std::uint32_t i : front.border) {
    for (std::size_t k = 0; k < width_; k += 3, to += 3) copy_three(&ordered_[i * width_ + k], to);
  }
}

/// Copies back the front's own unknowns and the first `count` nodes of its border.
void Multifrontal::scatter(const Front& front, std::size_t count) {
  std::copy_n(local_.data(), front.pivots, ordered_.data() + front.begin * width_);
  const double* from = local_.data() + front.pivots;
  for (const std::uint32_t i : std::span(front.border).first(count)) {
    for (std::size_t k = 0; k < width_; k += 3, from += 3) copy_three(from, &ordered_[i * width_ + k]);
  }
}

void Multifrontal::solve_forward(const Front& front) {
  gather(front);
  double* const x = local_.data();
  const Tile rows{factors_.data() + front.rows, front.size};
  for (std::size_t k = 0; k < front.pivots; k += panel_width) {
    const std::size_t count = std::min(panel_width, front.pivots - k);
    if (symmetric_) {
      subtract_transposed_times(x + k + count, rows.from(k, k + count), count, front.size - k - count, x + k);
    } else {
      subtract_times(x + k, rows.from(k, 0), count, k, x);
    }
    std::array<double, panel_width> negated{};
    for (std::size_t i = 0; i < count; ++i) negated[i] = -std::exchange(x[k + i], 0);
    subtract_times(x + k, rows.from(k, k), count, count, negated.data());
  }
  if (!symmetric_)
    subtract_times(x + front.pivots, {factors_.data() + rows_end_ + front.columns, front.pivots},
                   front.size - front.pivots, front.pivots, x);
  scatter(front, front.border.size());
}

void Multifrontal::solve_backward(const Front& front) {
  gather(front);
  double* const x = local_.data();
  const Tile rows{factors_.data() + front.rows, front.size};
  for (std::size_t end = front.pivots; end > 0;) {
    const std::size_t k = (end - 1) / panel_width * panel_width;
    subtract_times(x + k, rows.from(k, end), end - k, front.size - end, x + end);
    end = k;
  }
  scatter(front, 0);
}

void Multifrontal::solve(std::span<double> b) {
  for (std::size_t i = 0; i < order_.size(); ++i)
    std::copy_n(&b[order_[i] * width_], width_, &ordered_[i * width_]);
  for (const Front& front : fronts_) solve_forward(front);
  for (auto front = fronts_.rbegin(); front != fronts_.rend(); ++front) solve_backward(*front);
  for (std::size_t i = 0; i < order_.size(); ++i)
    std::copy_n(&ordered_[i * width_], width_, &b[order_[i] * width_]);
}

}  // namespace phasebox::ode
