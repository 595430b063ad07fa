#pragma once

// Verlet's neighbour list. It holds the pairs within a cutoff plus a skin, so it stays good until some
// particle has moved half the skin, which takes many steps.
//
// Pairs always come in rising order. Those beyond the cutoff add nothing, so no result depends on when the
// list was made, and a run that is rewound repeats itself exactly.

#include <functional>
#include <optional>
#include <vector>

#include "base/long_array.hpp"
#include "physics/contacts/pair_grid.hpp"
#include "physics/mobility.hpp"
#include "physics/pair_potential.hpp"

namespace phasebox::physics {

/// Force::leap, for a force between all of some particles. A pair may close by half of its distance, or by
/// `stride` if that is more.
double closing(std::span<const std::uint32_t> members, double stride, ConstPoints from, ConstPoints to,
               const Mobility& mobility);

class Neighbours {
 public:
  /// Without a cutoff, all are neighbours.
  Neighbours(std::vector<std::uint32_t> members, std::optional<double> cutoff);

  void update(std::span<const Vec3> x, const Mobility& mobility);

  const std::vector<std::uint32_t>& members() const { return members_; }
  std::optional<double> cutoff() const { return cutoff_; }

  /// The members that are there at present.
  std::size_t size() const { return present_.size(); }

  /// Hands over the pairs of those from `begin` up to `end` with later ones, some at a time. A pair of fixed
  /// particles is left out.
  void visit(std::size_t begin, std::size_t end, const Mobility& mobility,
             const std::function<void(std::span<const IndexPair>)>& visitor) const;

  /// The particles of those pairs lie from the first of these up to the second.
  std::pair<std::size_t, std::size_t> reach(std::size_t begin, std::size_t end) const;

 private:
  void sort_pairs(std::span<const std::vector<IndexPair>> parts, std::size_t particles);
  bool too_many_to_list(std::span<const Vec3> x, double reach) const;
  void make_list(std::span<const Vec3> x, const Mobility& mobility, double reach);

  std::vector<std::uint32_t> members_;
  std::optional<double> cutoff_;
  std::vector<std::uint32_t> present_;
  std::vector<Vec3> listed_at_;  ///< Where each of those was when the list was made.
  bool listed_ = false;
  base::LongArray<IndexPair> pairs_;
  base::LongArray<std::uint32_t> firsts_;  ///< Of the pairs, while they are sorted.
  std::vector<std::uint32_t>
      reached_;  ///< For each particle, one past the last that it or an earlier one meets.
  PairGrid grid_;
};

}  // namespace phasebox::physics
