#pragma once

// Of a long run only some of the older points are kept. A straight line between two of those may cut across
// where the lane never was, as a chord cuts a circle.

#include <glm/ext/vector_double2.hpp>
#include <span>
#include <vector>

namespace phasebox::output {

/// A path as it is drawn, in pixels.
struct ThinnedPath {
  std::span<const glm::dvec2> points;
  std::span<const double> times;
  const std::vector<bool>& skips;  ///< For each point, whether some were left out just before it.
  bool across_is_time = false;
};

/// For each point, whether the line to it from the one before must not be drawn. Across a skip there is a
/// line only where the points on both sides show the path to be straight, to about a pixel.
std::vector<bool> breaks_in(const ThinnedPath& path);

}  // namespace phasebox::output
