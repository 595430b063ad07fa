#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "physics/contacts/contact.hpp"

namespace phasebox::physics {

/// A contact that was hit.
struct Impact {
  double t = 0;
  std::uint32_t particle = 0;
  std::uint32_t other = 0;  ///< The same again, unless another particle took part.
  Obstacle obstacle = Obstacle::wall;
  std::uint32_t index = 0;  ///< As in Contact.
  double gap = 0;
  std::optional<Vec3> turn;  ///< Where the particle was, if it bounced off a wall in the middle of a step.

  static Impact of(const Contact& contact, double t) {
    return {t, contact.particle, contact.second(), contact.obstacle, contact.index, contact.gap};
  }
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

  /// A real contact never gives energy. If a solver did, that stays in plain view as the method's error.
  double dissipated() const { return std::max(taken, 0.0); }

  void clear() {
    taken = work = overlap = 0;
    impacts.clear();
    disturbed = false;
    impasse.reset();
  }
};

}  // namespace phasebox::physics
