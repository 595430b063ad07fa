#pragma once

// The arithmetic of springs leaves the memory idle, and the rest of a large scene's force pass does little
// but wait for memory. So each run of springs also asks for a share of what the particles after it will need.

#include <algorithm>
#include <array>
#include <optional>

#include "physics/springs.hpp"

namespace phasebox::physics {

class Lookahead {
 public:
  /// A run asks for as many entries of each of these as it has springs.
  using Share = std::array<const double*, 5>;

  /// It keeps `lead` particles ahead of the runs. The patch before has asked for that many of this one's.
  Lookahead(const Patch& patch, std::size_t particles, std::size_t lead)
      : particles_(particles), lead_(lead) {
    std::size_t springs = 0;
    for (const SpringRun& run : patch.runs) springs += run.count;
    const std::size_t own = patch.end - patch.begin;
    most_shares_ = std::min((springs + own / 2) / own, shares_.size());
    asked_up_to_.fill(patch.begin + lead);
  }

  /// An array with an entry for each particle. Those for which the springs leave no time are ignored.
  void add(const double* array) {
    const std::size_t share = arrays_ / Share().size();
    if (share == most_shares_) return;
    std::fill(shares_[share].begin() + arrays_++ % Share().size(), shares_[share].end(), array);
    used_shares_ = share + 1;
  }

  /// The share that is furthest behind; none if even that is far enough ahead.
  std::optional<Share> share_of(const SpringRun& run) {
    const auto behind = std::min_element(asked_up_to_.begin(), asked_up_to_.begin() + used_shares_);
    const std::size_t first = *behind;
    if (used_shares_ == 0 || first > run.from + run.count + lead_ || first + run.count > particles_)
      return std::nullopt;
    *behind += run.count;
    Share share = shares_[behind - asked_up_to_.begin()];
    for (const double*& array : share) array += first;
    return share;
  }

 private:
  std::size_t particles_;
  std::size_t lead_;
  std::array<Share, 8> shares_;
  std::array<std::size_t, 8> asked_up_to_;  ///< Of each share.
  std::size_t arrays_ = 0;
  std::size_t used_shares_ = 0;
  std::size_t most_shares_;  ///< As many as a particle has springs.
};

}  // namespace phasebox::physics
