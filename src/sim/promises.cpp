#include "sim/promises.hpp"

#include "integrators/volume.hpp"
#include "scene/variables.hpp"
#include "step/scales.hpp"

namespace phasebox::sim {
namespace {

/// The test costs the cube of this.
constexpr std::size_t most_unknowns = 120;

/// Judged at two states soon after the start, which itself is often special, and with a step that suits the
/// scene, so that the verdict is the same at any dt.
bool is_not_symplectic(step::Lane& lane) {
  const physics::Model& model = lane.model();
  if (!lane.method().symplectic || lane.method().remembers() || model.start().size() > most_unknowns ||
      !model.contents().constraints.empty())
    return false;
  const double time = step::scales_of(model).time;
  const auto integrator = lane.method().make({.tolerance = 1e-14});
  const auto fails_at = [&](double t) {
    return integrators::spoils_volumes(*integrator, lane.system(), step::forecast(model, t),
                                       model.scene().start + t, time / 5);
  };
  return fails_at(0.31 * time) && fails_at(0.73 * time);
}

}  // namespace

std::vector<step::Warning> broken_promises(step::Lane& lane) {
  if (lane.settings().mystery || !is_not_symplectic(lane)) return {};
  const char* cause = scene::is_first_order(lane.model().scene()) ? "a rate reads its own variable"
                                                                  : "a force depends on the velocity";
  return {{std::string("It is not symplectic on this scene, because ") + cause + ". The energy can drift."}};
}

}  // namespace phasebox::sim
