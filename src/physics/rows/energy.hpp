#pragma once

// Pushes p change the kinetic energy by pᵀb + pᵀA p / 2, beside the work of what moves by a formula. With Δ
// the change that they make to a particle, pᵀA p = Σ m |Δ|². Two things follow from that.

#include <algorithm>
#include <cmath>
#include <vector>

#include "physics/rows/row.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// -pᵀb.
inline double work_against(std::span<const Row> rows) {
  double work = 0;
  for (const Row& row : rows) work -= row.push * row.rate + glm::dot(row.friction_push, row.slip);
  return work;
}

template <class Velocities>
double kinetic_energy(std::span<const std::uint32_t> particles, const Mobility& mobility,
                      const Velocities& v) {
  double sum = 0;
  for (const std::uint32_t i : particles) sum += mobility.mass[i] / 2 * glm::dot(v[i], v[i]);
  return sum;
}

/// The one test for being crushed. What is wedged can be pushed as hard as you like: the pushes work against
/// what closes in, and cancel on the particles. By Cauchy and Schwarz, any way out has
///
///   Σ m |Δ|²  >=  (pᵀb)² / pᵀA p
///
/// for any pushes, finished or not. There is none if that is far beyond `scale`: the speed of what closes in,
/// or for shifts the overlap. Walls that move as one may seem to close by a rounding error, which is no
/// proof.
template <class Changes>
bool is_crushed(double work, std::span<const std::uint32_t> particles, const Mobility& mobility,
                const Changes& changes, double scale) {
  double motion = 0;
  for (const std::uint32_t i : particles) motion += mobility.mass[i] * scale * scale;
  const double given = 2 * kinetic_energy(particles, mobility, changes) + tolerance::solver_rounding * motion;
  return work > tolerance::most_leverage * std::sqrt(given * motion);
}

/// The one way to pay for lifting particles out of an overlap. It slows the contacts that are parting, and
/// that nothing drives, by as much as takes this energy, or as far as they have it. Momentum stays.
template <class Rows, class Drive>
void take_energy(double energy, const Rows& rows, const Drive& drive,
                 std::span<const std::uint32_t> particles, const Mobility& mobility, Points v) {
  if (energy <= 0) return;
  std::vector<Row> parting;
  parting.reserve(rows.size());
  for (const auto& row : rows) {
    const double speed = glm::dot(row.normal, row.relative(v));
    if (speed > 0 && !row.two_sided && drive(row) == Vec3(0))
      parting.emplace_back() = {row, false, row.normal,
                                0,   speed, -speed / coupling(row, row, mobility.inverse_mass)};
  }
  const double wanted = work_against(parting);
  const double before = kinetic_energy(particles, mobility, v);
  if (wanted <= tolerance::negligible * before) return;
  give_pushes(parting, mobility, v);
  // The share s of those pushes takes s wanted - s² given / 2.
  const double given = 2 * (kinetic_energy(particles, mobility, v) - before + wanted);
  const double share = (wanted - std::sqrt(std::max(wanted * wanted - 2 * given * energy, 0.0))) / given;
  for (Row& row : parting) row.push *= given > 0 ? std::min(share, 1.0) - 1 : -1;
  give_pushes(parting, mobility, v);
}

}  // namespace phasebox::physics
