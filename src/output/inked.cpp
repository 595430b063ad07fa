#include "output/inked.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

namespace phasebox::output {

void Inked::add_line(const std::vector<Point>& line) {
  constexpr double spacing = 4;  // Pixels: a line cannot cross a label between two spots.
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Point from = line[i > 0 ? i - 1 : 0];
    const int pieces = 1 + static_cast<int>(glm::distance(from, line[i]) / spacing);
    for (int k = 1; k <= pieces; ++k)
      spots_.push_back(glm::mix(from, line[i], static_cast<double>(k) / pieces));
  }
}

Point Inked::claim_clearest(const std::vector<Point>& corners, Point size, Point low, Point high) {
  Point best = low;
  auto least = std::numeric_limits<std::ptrdiff_t>::max();
  for (const Point wanted : corners) {
    const Point corner = glm::max(glm::min(wanted, high - size), low);
    const std::ptrdiff_t covered = std::ranges::count_if(
        spots_, [&](Point spot) { return glm::clamp(spot, corner - 2.0, corner + size + 2.0) == spot; });
    if (covered >= least) continue;
    least = covered;
    best = corner;
  }
  add_line({best, best + size, best + Point(size.x, 0), best + Point(0, size.y), best});
  return best;
}

}  // namespace phasebox::output
