#pragma once

// How large and how fast a scene is, in whatever units its author chose. These are estimates from the start
// alone, good to a factor of ten or so.

#include "physics/model.hpp"

namespace phasebox::step {

struct Scales {
  double time = 1;    ///< How long the motion takes to change much: about 1/ω. If stiff, the fastest motion.
  double length = 1;  ///< How far a typical particle goes in that time, or its springs or room if larger.
  double speed = 1;
  double offset = 0;   ///< How far a typical particle is from the origin.
  bool moves = false;  ///< False if it starts in equilibrium, and the rest is little more than a guess.

  bool operator==(const Scales&) const = default;
};

Scales scales_of(const physics::Model& model);

/// Where the start's velocities and accelerations would take the scene in the time t.
ode::Vector forecast(const physics::Model& model, double t);

}  // namespace phasebox::step
