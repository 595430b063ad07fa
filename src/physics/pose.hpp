#pragma once

#include "base/vec3.hpp"

namespace phasebox::physics {

/// Where a prescribed motion is at one time, with its derivatives.
struct Pose {
  Vec3 position{0};
  Vec3 velocity{0};
  Vec3 acceleration{0};
};

}  // namespace phasebox::physics
