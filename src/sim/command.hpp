#pragma once

// Every change a user makes to a run is one of these values. The sandbox logs them, which lets it replay.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scene/document.hpp"

namespace phasebox::sim {

/// Swaps the scene under the running lanes. Particles and variables that it still has keep their state,
/// unless the edit changed their starting values. The lanes stay as they are.
struct EditScene {
  scene::Document document;
};

struct SetParameter {
  std::string name;
  double value = 0;
};

/// The new lane starts from the present state of the lane `copy_of`.
struct AddLane {
  scene::Lane settings;
  std::size_t copy_of = 0;
};

/// The last lane cannot be removed.
struct RemoveLane {
  std::size_t lane = 0;
};

struct ChangeLane {
  std::size_t lane = 0;
  scene::Lane settings;
};

/// Gives one lane this dt, and scales every other lane's by the same factor.
struct SetStep {
  std::size_t lane = 0;
  double dt = 0;
};

struct SetTolerance {
  double tolerance = 0;
};

struct SetCautions {
  bool on = true;
};

/// Of the caution with this name; with none, of the contacts. A caution with 0 is landed on exactly.
struct SetThreshold {
  std::optional<std::string> caution;
  double threshold = 0;
};

/// Scales each lane's steps by its method's evaluations, so that all do the same work a second.
struct SetEqualCost {
  bool on = false;
};

/// Puts every slider and lane back as it was, for undo. The members are those of Setup.
struct RestoreSettings {
  std::vector<scene::Lane> lanes;
  bool equal_cost = false;
  scene::ParameterValues parameters;
  scene::ParameterValues thresholds;
  std::optional<double> contact_threshold;
  std::vector<Vec3> tracers;
};

/// Holds a particle still at this place, in every lane, until Release.
struct Hold {
  std::uint32_t particle = 0;
  Vec3 position{0};
};

struct Release {
  Vec3 velocity{0};
};

/// Turns every velocity round, in all lanes at the same time: at the end of the step that this lane is
/// taking.
struct Reverse {
  std::size_t lane = 0;
};

/// Starts one more integral curve in a flow, or on the phase plane of two variables.
struct AddTracer {
  Vec3 position{0};
};

using Command =
    std::variant<EditScene, SetParameter, AddLane, RemoveLane, ChangeLane, SetStep, SetTolerance, SetCautions,
                 SetThreshold, SetEqualCost, RestoreSettings, Hold, Release, Reverse, AddTracer>;

/// All that a run starts from.
struct Setup {
  explicit Setup(const scene::Document& from)
      : document(from), lanes(from.scene().lanes), equal_cost(from.scene().view.equal_cost) {}

  scene::Document document;
  std::vector<scene::Lane> lanes;
  bool equal_cost;
  scene::ParameterValues parameters;  ///< Those moved from the file's values.
  scene::ParameterValues thresholds;  ///< Likewise, by caution.
  std::optional<double> contact_threshold;
  std::vector<Vec3> tracers;
  std::optional<double> reverse_at;  ///< In place of the file's.
};

}  // namespace phasebox::sim
