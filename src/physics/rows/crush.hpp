#pragma once

// The one test for being crushed. What is wedged can be pushed as hard as you like: the pushes work against
// what closes in, and cancel on the particles. By Cauchy and Schwarz, any change Δ that satisfies the rows
// has
//
//   Σ m |Δ|²  >=  (pᵀb)² / pᵀA p
//
// for any pushes p, finished or not. If that asks for a change far larger than the motion that it answers,
// there is no way out.

#include <optional>
#include <vector>

#include "physics/rows/row.hpp"

namespace phasebox::physics {

class CrushTest {
 public:
  struct Sums {
    double wanted = 0;  ///< -pᵀb.
    double given = 0;   ///< pᵀA p.
    double mass = 0;

    /// `push` is the sum of those on one particle.
    void add(const Mobility& mobility, std::uint32_t particle, const Vec3& push);

    /// `scale` is the size of the motion: the largest speed if the pushes are impulses, and the deepest
    /// overlap if they are shifts.
    bool wedged(double scale) const;
  };

  /// The mobility must outlive it.
  explicit CrushTest(const Mobility& mobility) : mobility_(mobility) {}

  /// The particle that is pushed hardest, if the rows are wedged.
  std::optional<std::uint32_t> wedged(std::span<const Row> rows, double scale);

 private:
  const Mobility& mobility_;
  std::vector<std::optional<Vec3>> pushes_;  ///< By particle; none between calls.
};

}  // namespace phasebox::physics
