#pragma once

// Finding out about a method by running it.

#include "integrators/method.hpp"

namespace phasebox::integrators {

enum class Forces { of_position, of_velocity_too };

/// The power of h that the error at a fixed time shrinks with, on a nonlinear oscillator that is driven in
/// time; 0 if it does not shrink.
int measure_order(const Method& method, Forces forces);

/// True if a step keeps areas in the phase plane of a nonlinear spring, as a symplectic method's does.
bool keeps_areas(const Method& method);

}  // namespace phasebox::integrators
