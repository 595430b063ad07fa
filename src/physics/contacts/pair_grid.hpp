#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/long_array.hpp"
#include "base/vec3.hpp"

namespace phasebox::physics {

/// Finds the balls that overlap, in time proportional to their number: they are sorted into cells as wide as
/// a ball, so each need only look at the cells around it.
class PairGrid {
 public:
  struct Ball {
    Vec3 center;
    double radius;
    std::uint32_t id;
  };
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  /// The ids of each overlapping pair, the lower first. Valid until the next call.
  const std::vector<Pair>& overlaps(const std::vector<Ball>& balls);

  /// The same, in several lists.
  std::span<const std::vector<Pair>> overlaps_in_parts(const std::vector<Ball>& balls);

  /// After overlaps(): adds a further ball for an id, for near() to find.
  void add(const Ball& ball);

  /// After overlaps(): replaces `ids` with those of the other balls that overlap this one, each once.
  void near(const Ball& ball, std::vector<std::uint32_t>& ids) const;

  /// Ask memory for what near() will read around a point. The second reads what the first has asked for.
  void prefetch_cells(const Vec3& point) const;
  void prefetch_balls(const Vec3& point) const;

 private:
  struct Place {
    std::uint32_t ball;
    std::uint32_t cell;
  };

  /// Added balls are in a linked list for each cell. Links count from 1.
  struct Added {
    Ball ball;
    std::uint32_t cell;
    std::uint32_t next;
  };

  void lay_out(const std::vector<Ball>& balls, double diameter);
  std::uint32_t cell_of(const Vec3& point) const;
  void sort_into_cells(const std::vector<Ball>& balls, double largest_radius);
  void pair_neighbours();

  Vec3 origin_{0};
  Vec3 last_cell_{0};
  double cells_per_length_ = 1;
  std::uint32_t row_ = 0;    ///< Cells in a row, and
  std::uint32_t layer_ = 0;  ///< in a layer, with an empty border.
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> cells_;
  base::LongArray<Ball> sorted_;
  std::vector<Place> places_;  ///< Of each sorted ball.
  std::vector<Ball> oversized_;
  double largest_radius_ = 0;  ///< Of the balls in cells.
  std::vector<Added> added_;
  std::vector<std::uint32_t> first_added_;
  std::vector<std::vector<Pair>> found_;
  std::vector<Pair> pairs_;
};

}  // namespace phasebox::physics
