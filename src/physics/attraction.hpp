#pragma once

// Gravitation between all pairs. With d from particle i to j and s² = |d|² + softening²,
//   f = G mi mj d / s³,   U = -G mi mj / s,   df/dd = G mi mj (I - 3 d dᵀ / s²) / s³.

#include "ode/system.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// Adds the forces, and returns the potential energy.
double add_attraction(const scene::World& world, ConstPoints x, const Mobility& mobility, Points forces);

void add_attraction_jacobian(const scene::World& world, ConstPoints x, const Mobility& mobility,
                             ode::Jacobian& out);

}  // namespace phasebox::physics
