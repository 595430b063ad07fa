#pragma once

#include "ode/system.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// Appends the exact derivatives of the accelerations due to springs and drag, or as much of them as the
/// purpose asks for.
void add_spring_jacobian(const Model& model, ConstPoints x, ConstPoints v, const Mobility& mobility,
                         ode::Purpose purpose, ode::Jacobian& out);

/// True if those derivatives are symmetric, once each row is weighted by its mass.
bool springs_are_symmetric(const Model& model, ode::Purpose purpose);

}  // namespace phasebox::physics
