#pragma once

#include "step/lane.hpp"

namespace phasebox::sim {

/// A warning for each thing that the lane's method is known for, and does not do on this scene.
std::vector<step::Warning> broken_promises(step::Lane& lane);

}  // namespace phasebox::sim
