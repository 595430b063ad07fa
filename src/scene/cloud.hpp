#pragma once

#include <vector>

#include "scene/particles.hpp"

namespace phasebox::scene {

/// How many of the cloud's particles fit its box in square rows.
double cloud_capacity(const Cloud& cloud);

/// Appends the cloud's particles, clear of each other and of those already there. False if they do not fit.
bool place_cloud(const Cloud& cloud, std::vector<Body>& bodies);

}  // namespace phasebox::scene
