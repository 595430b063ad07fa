#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/vec3.hpp"

namespace phasebox::physics {

/// A contact that was hit.
struct Impact {
  double t = 0;
  std::uint32_t particle = 0;
  std::uint32_t other = 0;
  bool is_pair = false;
  double gap = 0;
  std::optional<Vec3> turn;  ///< Where the particle was, if it bounced off a wall in the middle of a step.
};

/// Why the contacts cannot go on.
struct Impasse {
  enum class Cause : std::uint8_t { crushed, wall_jumps, wall_undefined };

  Cause cause = Cause::crushed;
  std::uint32_t particle = 0;
  std::uint32_t wall = 0;
};

/// What the contacts did to a state.
struct Aftermath {
  double taken = 0;  ///< The energy that contacts with friction or a restitution under 1 took.
  double work = 0;   ///< The energy that moving walls and carried particles gave.
  std::vector<Impact> impacts;
  bool disturbed = false;  ///< The state or the resting contacts changed.
  std::optional<Impasse> impasse;
  double overlap = 0;  ///< The deepest that position-based sweeps left, as a share of the smaller radius.
  bool absorbed_a_blow = false;  ///< One that should have rebounded, from a linkage too large for that.

  /// A real contact never gives energy. If a solver did, that stays in plain view as the method's error.
  double dissipated() const { return std::max(taken, 0.0); }

  void clear() {
    taken = work = overlap = 0;
    impacts.clear();
    disturbed = absorbed_a_blow = false;
    impasse.reset();
  }
};

}  // namespace phasebox::physics
