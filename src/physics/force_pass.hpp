#pragma once

// Newton's second law for one patch of particles: springs, drag and gravity, and the energies that go with
// them. Large scenes spend their time here.

#include "physics/points.hpp"
#include "physics/springs.hpp"
#include "physics/tally.hpp"

namespace phasebox::physics {

struct ForcePass {
  ConstPoints x;
  ConstPoints v;
  ConstPoints other_forces;  ///< Already worked out; empty if there are none.
  const double* moving_mass;
  const double* inverse_mass;
  Vec3 gravity;
  double drag;
  Points a;
  Points v_copy;          ///< Receives v while it is in the cache; may be empty.
  std::size_t first = 0;  ///< The particle that x and v begin with. They must cover the patch's reach.
};

Tally accelerate(const Patch& patch, const ForcePass& pass);

}  // namespace phasebox::physics
