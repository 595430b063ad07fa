#pragma once

// Which look each lane gets. A style is a number whose remainders pick a colour, a dash pattern and a marker.

#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::sim {

// These share no factor, so every combination of the three is some style's.
inline constexpr int style_colors = 11;
inline constexpr int style_dashes = 5;
inline constexpr int style_markers = 6;

/// A built-in method has the same style in every scene, unless an earlier lane has its colour already. A
/// mystery's style says nothing of its method, and its remainder by 26 is the lane's letter.
std::vector<int> styles_of(std::span<const scene::Lane> lanes);

/// The styles of lanes that come, go and change. A lane keeps its style whatever happens to the others, and
/// one with a label keeps it through a change of its own method too.
class LaneStyles {
 public:
  explicit LaneStyles(const std::vector<scene::Lane>& lanes) : lanes_(lanes), styles_(styles_of(lanes)) {}

  const std::vector<int>& follow(const std::vector<scene::Lane>& lanes);

 private:
  std::vector<scene::Lane> lanes_;
  std::vector<int> styles_;
};

}  // namespace phasebox::sim
