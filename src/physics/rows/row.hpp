#pragma once

// A rod, a wire, a rope, a contact and its friction are each one row of a Jacobian G: a direction in which a
// particle, or a pair, may not move. Forces, impulses and the undoing of overlaps all ask the same of them.
// Row i would open at the rate b[i], and pushes p change the rates to b + A p, where A = G M⁻¹ Gᵀ.
//
//   a rod or a wire:        b + A p = 0
//   a contact or a rope:    p >= 0,   b + A p >= 0,   and one of the two is 0
//   friction:               stops the slip if μ p is enough for that, and else opposes it with μ p
//
// exact.hpp and sweeps.hpp solve this, and energy.hpp tells when it has no answer.

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>

#include "physics/mobility.hpp"
#include "physics/points.hpp"

namespace phasebox::physics {

/// The part of `v` that lies in the plane with this normal.
inline Vec3 tangential(const Vec3& v, const Vec3& normal) { return v - glm::dot(v, normal) * normal; }

inline ode::Vector copy_of(ConstPoints points) {
  ode::Vector copy;
  copy = ode::as_sum({points.axis(0), 3 * points.size()});
  return copy;
}

inline void copy_to(const ode::Vector& copy, Points points) { std::ranges::copy(copy, points.axis(0)); }

/// What a particle meets. A link is a rod or a wire.
enum class Obstacle : std::uint8_t { wall, particle, rope, link };

/// What a row is between, by which it is known from step to step.
struct RowId {
  static constexpr std::uint32_t ground = UINT32_MAX;

  std::uint32_t particle = 0;    ///< It is pushed along the normal,
  std::uint32_t other = ground;  ///< and this one is pushed back.
  std::uint32_t index = 0;       ///< Among the walls, the ropes or the links.
  Obstacle obstacle = Obstacle::wall;

  static RowId pair(std::uint32_t a, std::uint32_t b) {
    return {std::min(a, b), std::max(a, b), 0, Obstacle::particle};
  }

  bool is_wall() const { return obstacle == Obstacle::wall; }
  bool is_collision() const { return obstacle == Obstacle::particle; }
  bool is_tie() const { return obstacle == Obstacle::rope || obstacle == Obstacle::link; }
  bool is_pair() const { return other != ground; }
  std::uint32_t second() const { return is_pair() ? other : particle; }  ///< For visiting both ends.
  Vec3 relative(ConstPoints values) const {
    return is_pair() ? values[particle] - values[other] : values[particle];
  }
  auto operator<=>(const RowId&) const = default;
};

struct Row : RowId {
  bool two_sided = false;  ///< It may pull too.
  Vec3 normal{0};          ///< Of length 1; zero where a rod or a wire has no direction.
  double gap = 0;          ///< How far it is from closed.
  double rate = 0;         ///< b.
  double push = 0;         ///< p: a first guess, and then the result.
  double friction = 0;     ///< μ.
  Vec3 slip{0};            ///< As `rate` and
  Vec3 friction_push{0};   ///< `push`, along the surface.

  Vec3 whole_push() const { return push * normal + friction_push; }

  /// The same row without friction, with this b.
  Row at_rate(double b) const { return {*this, two_sided, normal, gap, b}; }
};

/// One entry of A is this, times the dot product of the two rows' directions.
inline double coupling(const RowId& i, const RowId& j, std::span<const double> inverse_mass) {
  const auto share = [&](std::uint32_t particle) {
    if (particle == Row::ground) return 0.0;
    return particle == j.particle ? inverse_mass[particle]
           : particle == j.other  ? -inverse_mass[particle]
                                  : 0.0;
  };
  return share(i.particle) - share(i.other);
}

/// Applies a push and its reaction: an impulse to velocities, a force to accelerations, and so on.
inline void give(const RowId& row, const Vec3& push, std::span<const double> inverse_mass, Points values) {
  values.add(row.particle, inverse_mass[row.particle] * push);
  if (row.is_pair()) values.add(row.other, -inverse_mass[row.other] * push);
}

inline void give_pushes(std::span<const Row> rows, const Mobility& mobility, Points values) {
  for (const Row& row : rows) give(row, row.whole_push(), mobility.inverse_mass, values);
}

}  // namespace phasebox::physics
