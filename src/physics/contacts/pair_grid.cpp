#include "physics/contacts/pair_grid.hpp"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <numeric>
#include <span>

#include "base/parallel.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

using tolerance::balls_a_task;

inline bool overlap(const PairGrid::Ball& a, const PairGrid::Ball& b) {
  const Vec3 d = a.center - b.center;
  const double reach = a.radius + b.radius;
  return glm::dot(d, d) <= reach * reach;
}

PairGrid::Pair pair_of(const PairGrid::Ball& a, const PairGrid::Ball& b) { return std::minmax(a.id, b.id); }

}  // namespace

const std::vector<PairGrid::Pair>& PairGrid::overlaps(const std::vector<Ball>& balls) {
  pairs_.clear();
  for (const std::vector<Pair>& part : overlaps_in_parts(balls))
    pairs_.insert(pairs_.end(), part.begin(), part.end());
  return pairs_;
}

HWY_NOINLINE std::span<const std::vector<PairGrid::Pair>> PairGrid::overlaps_in_parts(
    const std::vector<Ball>& balls) {
  oversized_.clear();
  for (const Added& added : added_) first_added_[added.cell] = 0;
  added_.clear();
  if (balls.size() <= tolerance::few_balls) {
    sorted_.clear();
    oversized_ = balls;
  } else {
    // A few very large or very fast balls must not coarsen everybody's cells. They are tested against all.
    double largest = 0;
    double sum = 0;
    for (const Ball& ball : balls) {
      largest = std::max(largest, ball.radius);
      sum += ball.radius;
    }
    largest_radius_ = std::min(largest, tolerance::oversized * sum / static_cast<double>(balls.size()));
    lay_out(balls, 2 * largest_radius_);
    sort_into_cells(balls, largest_radius_);
  }
  found_.resize((sorted_.size() + balls_a_task - 1) / balls_a_task + 1);
  pair_neighbours();
  found_.back().clear();
  for (std::size_t i = 0; i < oversized_.size(); ++i) {
    const auto meet = [&](const Ball& other) {
      if (overlap(oversized_[i], other)) found_.back().push_back(pair_of(oversized_[i], other));
    };
    std::ranges::for_each(std::span(oversized_).first(i), meet);
    std::ranges::for_each(sorted_, meet);
  }
  return found_;
}

/// The grid covers where most balls are, as told by a sample. Balls beyond it count as in its outermost
/// cells, so one that flies far off does not stretch the grid.
void PairGrid::lay_out(const std::vector<Ball>& balls, double diameter) {
  constexpr std::size_t samples = tolerance::grid_samples;
  Vec3 extent{0};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, samples> values{};
    for (std::size_t i = 0; i < samples; ++i) values[i] = balls[i * balls.size() / samples].center[axis];
    std::ranges::sort(values);
    const double spread = values[samples - 3] - values[2];
    origin_[axis] = values[2] - tolerance::grid_margin * spread;
    extent[axis] = (1 + 2 * tolerance::grid_margin) * spread;
  }
  const auto cells_at = [&](double width) { return glm::floor(extent / width) + 1.0; };
  const double most_cells = tolerance::cells_a_ball * static_cast<double>(balls.size());
  double width = std::max({diameter, glm::length(extent) / most_cells, 1e-300});
  for (Vec3 cells = cells_at(width); cells.x * cells.y * cells.z > most_cells; cells = cells_at(width))
    width *= 1 + tolerance::grid_margin;
  cells_per_length_ = 1 / width;
  last_cell_ = cells_at(width) - 1.0;
  row_ = static_cast<std::uint32_t>(last_cell_.x) + 3;
  layer_ = row_ * (static_cast<std::uint32_t>(last_cell_.y) + 3);
  const std::size_t layers = last_cell_.z == 0 ? 1 : static_cast<std::size_t>(last_cell_.z) + 2;
  starts_.assign(layer_ * layers + 2, 0);
}

inline std::uint32_t PairGrid::cell_of(const Vec3& point) const {
  const auto along = [&](double position, double origin, double last) {
    return static_cast<std::uint32_t>(std::max(0.0, std::min((position - origin) * cells_per_length_, last)));
  };
  return along(point.z, origin_.z, last_cell_.z) * layer_ +
         (along(point.y, origin_.y, last_cell_.y) + 1) * row_ + along(point.x, origin_.x, last_cell_.x) + 1;
}

/// A counting sort. Afterwards cell c holds sorted_[starts_[c]] up to sorted_[starts_[c + 1]].
void PairGrid::sort_into_cells(const std::vector<Ball>& balls, double largest_radius) {
  constexpr std::uint32_t no_cell = UINT32_MAX;
  cells_.resize(balls.size());
  for (std::size_t i = 0; i < balls.size(); ++i)
    cells_[i] = balls[i].radius > largest_radius ? no_cell : cell_of(balls[i].center);
  for (const std::uint32_t cell : cells_) {
    if (cell != no_cell) ++starts_[cell + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  places_.resize(starts_.back());
  for (std::uint32_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i] == no_cell) {
      oversized_.push_back(balls[i]);
    } else {
      places_[starts_[cells_[i] + 1]++] = {i, cells_[i]};
    }
  }
  sorted_.resize(places_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (i + tolerance::balls_ahead < places_.size())
      hwy::Prefetch(&balls[places_[i + tolerance::balls_ahead].ball]);
    sorted_[i] = balls[places_[i].ball];
  }
}

/// Each ball looks only at those sorted after it. Three cells of a row lie together in memory.
void PairGrid::pair_neighbours() {
  base::parallel_pieces(sorted_.size(), balls_a_task, [&](std::size_t first, std::size_t last) {
    std::vector<Pair> pairs = std::move(found_[first / balls_a_task]);
    std::size_t count = 0;
    for (std::size_t i = first; i < last; ++i) {
      const Ball& ball = sorted_[i];
      const std::uint32_t cell = places_[i].cell;
      const auto meet = [&](std::size_t begin, std::size_t end) {
        // Whether two overlap is hard to predict, so each pair is written, and only counted if they do.
        if (pairs.size() < count + (end - begin)) pairs.resize(2 * count + (end - begin));
        for (std::size_t j = begin; j < end; ++j) {
          pairs[count] = pair_of(ball, sorted_[j]);
          count += overlap(ball, sorted_[j]) ? 1 : 0;
        }
      };
      meet(i + 1, starts_[cell + 2]);
      const std::array rows{row_, layer_ - row_, layer_, layer_ + row_};
      for (std::size_t k = 0; k < (last_cell_.z == 0 ? 1 : rows.size()); ++k)
        meet(starts_[cell + rows[k] - 1], starts_[cell + rows[k] + 2]);
    }
    pairs.resize(count);
    found_[first / balls_a_task] = std::move(pairs);
  });
}

void PairGrid::add(const Ball& ball) {
  if (sorted_.empty() || ball.radius * cells_per_length_ > 1) {
    std::erase_if(oversized_, [&](const Ball& old) { return old.id == ball.id; });
    oversized_.push_back(ball);
    return;
  }
  largest_radius_ = std::max(largest_radius_, ball.radius);
  if (first_added_.size() < starts_.size()) first_added_.resize(starts_.size());
  const std::uint32_t cell = cell_of(ball.center);
  // A ball that rattles in one place must not make its cell's list ever longer.
  for (std::uint32_t i = first_added_[cell]; i != 0; i = added_[i - 1].next) {
    if (added_[i - 1].ball.id != ball.id) continue;
    added_[i - 1].ball = ball;
    return;
  }
  added_.push_back({ball, cell, first_added_[cell]});
  first_added_[cell] = static_cast<std::uint32_t>(added_.size());
}

void PairGrid::prefetch_cells(const Vec3& point) const {
  if (sorted_.empty()) return;
  const std::uint32_t middle = cell_of(point);
  for (const std::uint32_t cell : {middle - row_, middle, middle + row_}) {
    hwy::Prefetch(&starts_[cell]);
    if (cell < first_added_.size()) hwy::Prefetch(&first_added_[cell]);
  }
}

void PairGrid::prefetch_balls(const Vec3& point) const {
  if (sorted_.empty()) return;
  const std::uint32_t middle = cell_of(point);
  for (const std::uint32_t cell : {middle - row_, middle, middle + row_}) {
    hwy::Prefetch(sorted_.data() + starts_[cell - 1]);
    hwy::Prefetch(sorted_.data() + starts_[cell + 2]);
  }
}

HWY_NOINLINE HWY_FLATTEN void PairGrid::near(const Ball& ball, std::vector<std::uint32_t>& ids) const {
  ids.clear();
  const auto meet = [&](const Ball& other) {
    if (overlap(ball, other) && other.id != ball.id) ids.push_back(other.id);
  };
  std::ranges::for_each(oversized_, meet);
  if (!sorted_.empty()) {
    const std::uint32_t low = cell_of(ball.center - (ball.radius + largest_radius_));
    const std::uint32_t span = cell_of(ball.center + (ball.radius + largest_radius_)) - low;
    const std::uint32_t across = span % row_ + 1;
    for (std::uint32_t layer = low; layer <= low + span; layer += layer_) {
      for (std::uint32_t row = layer; row <= layer + span % layer_; row += row_) {
        for (std::uint32_t i = starts_[row]; i < starts_[row + across]; ++i) meet(sorted_[i]);
        for (std::uint32_t cell = row; !added_.empty() && cell < row + across; ++cell) {
          for (std::uint32_t i = first_added_[cell]; i != 0; i = added_[i - 1].next) meet(added_[i - 1].ball);
        }
      }
    }
  }
  if (ids.size() < 2) return;
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

}  // namespace phasebox::physics
