#include "output/joins.hpp"

#include <cmath>
#include <glm/geometric.hpp>

namespace phasebox::output {

std::vector<bool> breaks_in(const ThinnedPath& path) {
  const auto& [points, times, skips, across_is_time] = path;
  // A path with the acceleration a leaves a chord that takes the time h by a h² / 8. The kept points are
  // unevenly spaced, so that a fast swing cannot pass for a slow one.
  const auto bulge = [&](std::size_t at, double h) {
    if (at == 0 || at + 1 >= points.size()) return std::nan("");
    const double before = times[at] - times[at - 1];
    const double after = times[at + 1] - times[at];
    const glm::dvec2 turn = (points[at + 1] - points[at]) / after - (points[at] - points[at - 1]) / before;
    return 2 * glm::length(turn) / (before + after) * h * h / 8;
  };
  // On its way from one height to another, a curve has been at all those between.
  const auto in_doubt = [&](std::size_t i) {
    const glm::dvec2 chord = points[i] - points[i - 1];
    return skips[i] && !((across_is_time ? std::abs(chord.x) : glm::length(chord)) < 1.5);
  };
  std::vector<bool> breaks(points.size());
  for (std::size_t i = 1; i < skips.size() && i < points.size(); ++i) {
    const double h = times[i] - times[i - 1];
    breaks[i] = in_doubt(i) && !(std::fmax(bulge(i - 1, h), bulge(i, h)) < 1);
  }
  // Among scattered points, a few line up by chance.
  const std::vector<bool> crooked = breaks;
  for (std::size_t i = 1; i < skips.size() && i < points.size(); ++i) {
    const bool beside_break = crooked[i - 1] || (i + 1 < crooked.size() && crooked[i + 1]);
    if (beside_break && in_doubt(i)) breaks[i] = true;
  }
  return breaks;
}

}  // namespace phasebox::output
