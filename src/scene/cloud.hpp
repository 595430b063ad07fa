#pragma once

#include <span>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::scene {

/// How many of the cloud's particles fit its box in square rows.
double cloud_capacity(const Cloud& cloud);

/// True if it is plain at once, without placing a crowd, that the cloud will not fit after the earlier ones.
bool is_overcrowded(const Cloud& cloud, std::span<const Cloud> earlier);

/// Appends the cloud's particles, clear of each other and of those already there. False if they do not fit.
bool place_cloud(const Cloud& cloud, std::vector<Body>& bodies);

}  // namespace phasebox::scene
