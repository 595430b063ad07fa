#pragma once

// The arithmetic of springs leaves the memory idle, and the rest of a large scene's force pass does little
// but wait for memory. So each run of springs also asks for a share of what the particles after it will need.

#include <algorithm>
#include <array>
#include <span>

#include "physics/springs.hpp"

namespace phasebox::physics {

class Lookahead {
 public:
  /// A share has one or two such groups of arrays. Memory could not deliver more in the time.
  static constexpr std::size_t group = 5;

  /// A run asks each array for as many entries as it has springs.
  struct Share {
    std::span<const double* const> arrays;
    std::size_t first = 0;
  };

  /// It keeps `lead` particles ahead of the runs. The patch before has asked for that many of this one's.
  Lookahead(const Patch& patch, std::size_t particles, std::size_t lead)
      : particles_(particles), lead_(lead) {
    std::size_t springs = 0;
    for (const SpringRun& run : patch.runs) springs += run.count;
    const std::size_t own = patch.end - patch.begin;
    most_shares_ = std::clamp<std::size_t>((springs + own / 2) / own, 1, asked_up_to_.size());
    asked_up_to_.fill(patch.begin + lead);
  }

  /// An array with an entry for each particle. Those for which the springs leave no time are ignored.
  void add(const double* array) {
    if (count_ == 2 * group * most_shares_) return;
    // The last array also fills up its share.
    std::fill_n(arrays_.begin() + count_++, 2 * group, array);
    width_ = count_ > group * most_shares_ ? 2 * group : group;
  }

  void ask_for_nothing() { particles_ = 0; }

  /// The share that is furthest behind; an empty one if even that is far enough ahead.
  Share share_of(const SpringRun& run) {
    std::size_t behind = 0;
    for (std::size_t k = 1; k * width_ < count_; ++k)
      behind = asked_up_to_[k] < asked_up_to_[behind] ? k : behind;
    const std::size_t first = asked_up_to_[behind];
    if (first > run.from + run.count + lead_ || first + run.count > particles_) return {};
    asked_up_to_[behind] += run.count;
    return {std::span(arrays_).subspan(behind * width_, width_), first};
  }

 private:
  std::size_t particles_;
  std::size_t lead_;
  std::size_t most_shares_;                 ///< As many as a particle has springs.
  std::array<std::size_t, 6> asked_up_to_;  ///< Of each share.
  std::array<const double*, 2 * group * 7> arrays_;
  std::size_t count_ = 0;
  std::size_t width_ = 0;
};

}  // namespace phasebox::physics
