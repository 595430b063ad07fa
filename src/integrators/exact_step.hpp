#pragma once

#include <functional>
#include <optional>

#include "ode/system.hpp"

namespace phasebox::integrators {

/// The equation's own solution a short time h on from (u, t), to rounding; h may be negative. Nothing if that
/// takes too many steps. `report` is told what share of the way is done.
std::optional<ode::Vector> exact_step(ode::System& system, ode::Vector u, double t, double h,
                                      const std::function<void(double)>& report = {});

}  // namespace phasebox::integrators
