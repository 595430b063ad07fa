#pragma once

// A run as CSV: a row for each lane's start and for each of its accepted steps.

#include <string>

#include "scene/scene.hpp"

namespace phasebox::sim {

class Lane;

/// The lane's label, or else its method's id.
std::string label_of(const scene::Lane& settings);

/// `lane,t,dt,energy,energy_error,bob.x,...,bob.vz,...`, then the variables, and the line's end.
std::string trajectory_header(const scene::Scene& scene);

/// The lane as it is now. `dt` is the step that ended here, so it is 0 at the start.
std::string trajectory_row(std::string_view label, Lane& lane);

}  // namespace phasebox::sim
