#pragma once

#include <span>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::elements {

/// How many of the cloud's particles fit its box in square rows.
double cloud_capacity(const scene::Cloud& cloud);

/// How far apart they are if they fill it in such rows.
double widest_spacing(const scene::Cloud& cloud);

/// True if it is plain at once, without placing a crowd, that the cloud will not fit after the earlier ones.
bool is_overcrowded(const scene::Cloud& cloud, std::span<const scene::Cloud> earlier);

/// Appends the cloud's particles, clear of each other and of those already there. False if they do not fit.
bool place_cloud(const scene::Cloud& cloud, std::vector<scene::Body>& bodies);

}  // namespace phasebox::elements
