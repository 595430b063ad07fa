#pragma once

#include "step/present.hpp"

namespace phasebox::step {

/// Where a potential jumps, the pair that has reached the jump gets a blow along the line between them, which
/// keeps their energy. False if they are too slow to get up, and rebound.
bool climb_ledge(Present& now, const Hold& flip);

}  // namespace phasebox::step
