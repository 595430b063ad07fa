#pragma once

#include <optional>
#include <vector>

#include "physics/rows/row.hpp"

namespace phasebox::physics {

/// A contact that was hit.
struct Impact : RowId {
  double t = 0;
  double gap = 0;
  Vec3 normal{0};
  std::optional<Vec3> turn;  ///< Where the particle was, if it bounced off a wall in the middle of a step.
};

/// Why the contacts cannot go on.
struct ContactFailure {
  enum Cause : std::uint8_t { crushed, wall_jumps, wall_undefined };

  Cause cause = crushed;
  std::uint32_t particle = 0;
  std::uint32_t wall = 0;
};

/// What the contacts did to a state.
struct ContactReport {
  double dissipated = 0;  ///< By friction or a restitution under 1. A solver's gain is negative.
  double work = 0;        ///< Of moving walls and carried particles.
  std::vector<Impact> impacts;
  bool disturbed = false;  ///< The state or the resting contacts changed.
  std::optional<ContactFailure> failure;
  double overlap = 0;  ///< The deepest that position-based sweeps left, as a share of the smaller radius.

  void clear() {
    dissipated = work = overlap = 0;
    impacts.clear();
    disturbed = false;
    failure.reset();
  }
};

}  // namespace phasebox::physics
