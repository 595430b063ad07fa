#pragma once

// What a user can do to a running lane.

#include "step/present.hpp"

namespace phasebox::step {

/// Holds a particle still at a place, or as near to it as its rods and wires allow.
void grab(Present& now, std::uint32_t particle, const Vec3& position);
void let_go(Present& now, const Vec3& velocity);

/// Turns every velocity round. Time goes on rising.
void turn_round(Present& now);

/// Puts the carried particles on their paths. Rods pass their change of velocity on, and keep what drift they
/// had.
void return_to_paths(Present& now);

}  // namespace phasebox::step
