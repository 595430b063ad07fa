#pragma once

// Newton's second law for one patch of particles: springs, drag and gravity, and the energies that go with
// them. Large scenes spend their time here.

#include <array>
#include <tuple>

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
  bool tallies = true;    ///< If not, the tally that comes back may be incomplete.
};

Tally accelerate(const Patch& patch, const ForcePass& pass);

/// Positions and velocities that are still sums.
struct StateSum {
  std::span<const ode::Term> x;
  std::span<const ode::Term> v;
  std::size_t v_offset = 0;  ///< Where the velocities begin in each of their terms.
};

/// The same at such a state, in place of the pass's own. The patch forms the part that it needs, and uses it
/// while it is in the core's own cache.
void accelerate_at_sum(const Patch& patch, const StateSum& at, ForcePass pass);

/// The force on a spring's near end, where d and dv are the far end's relative position and velocity.
/// `share` is the part of its energy that this patch counts.
[[gnu::always_inline]] inline Vec3 spring_force(const SpringLaw& law, const Vec3& d, const Vec3& dv,
                                                double share, Tally& tally) {
  const double length = glm::length(d);
  const double stretch = length - law.rest_length;
  tally.potential += share * law.stiffness / 2 * stretch * stretch;
  if (length == 0) return Vec3(0);  // It has no direction.
  const double scale = law.rest_length == 0 ? law.stiffness : law.stiffness * stretch / length;
  if (law.damping == 0) return scale * d;
  const double rate = glm::dot(dv, d) / length;
  tally.dissipation += share * law.damping * rate * rate;
  return (scale + law.damping * rate / length) * d;
}

/// Calls push(i, force) for the ends of the springs that are in no run.
template <class Push>
[[gnu::always_inline]] inline void pull_singly(const Patch& patch, const ForcePass& pass, Tally& tally,
                                               const Push& push) {
  const auto& [x, v, first] = std::tie(pass.x, pass.v, pass.first);
  for (const auto& [from, to, law] : patch.loose) {
    const bool owns_both = patch.owns(to);
    const Vec3 force = spring_force(law, x[to - first] - x[from - first], v[to - first] - v[from - first],
                                    owns_both ? 1 : 0.5, tally);
    push(from, force);
    if (owns_both) push(to, -force);
  }
  for (const auto& [from, anchor, law] : patch.anchored)
    push(from, spring_force(law, anchor - x[from - first], -v[from - first], 1, tally));
}

/// It is a whole scene, of too few particles for vector instructions.
inline bool is_small(const Patch& patch) { return patch.end < SpringRun::shortest; }

/// The pass of a small patch. It is inlined, so that a caller who ignores the tally does not pay for it.
[[gnu::always_inline]] inline Tally accelerate_few(const Patch& patch, const ForcePass& pass) {
  Tally tally;
  std::array<Vec3, SpringRun::shortest> forces;
  for (std::size_t i = 0; i < patch.end; ++i)
    forces[i] = pass.other_forces.size() == 0 ? Vec3(0) : pass.other_forces[i];
  pull_singly(patch, pass, tally, [&](std::size_t i, const Vec3& force) { forces[i] += force; });
  for (std::size_t i = 0; i < patch.end; ++i) {
    const Vec3 v = pass.v[i];
    const Vec3 force = forces[i] - pass.drag * v;
    pass.a.set(i, pass.inverse_mass[i] > 0 ? force * pass.inverse_mass[i] + pass.gravity : Vec3(0));
    if (pass.v_copy.size() > 0) pass.v_copy.set(i, v);
    tally.kinetic += pass.moving_mass[i] / 2 * glm::dot(v, v);
    tally.potential -= pass.moving_mass[i] * glm::dot(pass.gravity, pass.x[i]);
    tally.dissipation += pass.drag * glm::dot(v, v);
  }
  return tally;
}

}  // namespace phasebox::physics
