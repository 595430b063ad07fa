#pragma once

#include "sim/lane.hpp"

namespace phasebox::sim {

/// A warning for each thing that the lane's method is known for, and does not do on this scene.
std::vector<Warning> broken_promises(Lane& lane);

}  // namespace phasebox::sim
