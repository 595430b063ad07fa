#pragma once

// The sum over all pairs that elements/attraction.cpp describes, with vector instructions and threads.

#include "physics/mobility.hpp"

namespace phasebox::physics {

/// Adds to `forces`, and returns the potential energy.
double add_gravitation(double constant, double softening, ConstPoints x, const Mobility& mobility,
                       Points forces);

}  // namespace phasebox::physics
