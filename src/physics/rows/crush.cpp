#include "physics/rows/crush.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void CrushTest::Sums::add(const Mobility& mobility, std::uint32_t particle, const Vec3& push) {
  if (!mobility.moves(particle)) return;
  given += mobility.inverse_mass[particle] * glm::dot(push, push);
  mass += mobility.mass[particle];
}

/// Walls that move as one may seem to close by a rounding error, which is no proof.
bool CrushTest::Sums::wedged(double scale) const {
  const double motion = mass * scale * scale;
  return wanted >
         tolerance::most_leverage * std::sqrt((given + tolerance::solver_rounding * motion) * motion);
}

std::optional<std::uint32_t> CrushTest::wedged(std::span<const Row> rows, double scale) {
  pushes_.resize(mobility_.mass.size());
  Sums sums;
  for (const Row& row : rows) {
    sums.wanted -= row.push * row.rate + glm::dot(row.friction_push, row.slip);
    pushes_[row.particle] = pushes_[row.particle].value_or(Vec3(0)) + row.whole_push();
    if (row.is_pair()) pushes_[row.other] = pushes_[row.other].value_or(Vec3(0)) - row.whole_push();
  }
  for (const Row& row : rows) {
    for (const std::uint32_t i : {row.particle, row.second()}) {
      if (const auto push = std::exchange(pushes_[i], std::nullopt)) sums.add(mobility_, i, *push);
    }
  }
  if (!sums.wedged(scale)) return std::nullopt;
  const Row& hardest = *std::ranges::max_element(rows, {}, [](const Row& row) { return std::abs(row.push); });
  return mobility_.moves(hardest.particle) ? hardest.particle : hardest.other;
}

}  // namespace phasebox::physics
