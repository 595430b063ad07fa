#pragma once

// The cautions that a right click offers.

#include <cstdint>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

struct CautionOffer {
  std::string event;  ///< What it lands on, as in "bob passes y = 1".
  std::string name;
  std::string expression;
};

/// For a particle: passing through a place, and turning round.
std::vector<CautionOffer> cautions_at(const Scene& scene, std::uint32_t particle, const Vec3& place);
/// For a particle's surface coming within `margin` of a wall. A segment counts as its whole line, from the
/// side on which the particle starts.
CautionOffer caution_near(const Scene& scene, std::uint32_t particle, const Wall& wall, double margin);

}  // namespace phasebox::scene
