#include "sim/markers.hpp"

#include "scene/variables.hpp"

namespace phasebox::sim {

Markers::Markers(step::Lane& lane) : lane_(lane), scope_(lane.model().scene()) {
  for (const scene::Marker& marker : scene::drawn_markers(lane.model().scene())) {
    positions_.emplace_back(scope_, marker.position);
    formulas_.push_back(marker.position[0] + '\n' + marker.position[1] + '\n' + marker.position[2]);
  }
}

void Markers::place(const step::Moment& moment, std::vector<glm::vec3>& out) {
  if (positions_.empty()) return;
  lane_.show(scope_, moment);
  for (const physics::VectorExpression& position : positions_) out.emplace_back(position());
}

}  // namespace phasebox::sim
