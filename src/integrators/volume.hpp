#pragma once

// A symplectic step keeps volumes in phase space, so one that does not is shown not to be symplectic.

#include "integrators/method.hpp"

namespace phasebox::integrators {

/// Whether the true motion keeps volumes near the state u, and a step of size h from there does not. It takes
/// a few steps for each unknown.
bool spoils_volumes(ode::Integrator& integrator, ode::System& system, const ode::Vector& u, double t,
                    double h);

}  // namespace phasebox::integrators
