#pragma once

// A typed potential U(r) of the distance between two points. With d from one to the other, and n = d / r,
//
//   f = U'(r) n,    df/dd = U''(r) n nᵀ + U'(r)/r (I - n nᵀ).

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "expr/program.hpp"
#include "physics/blocks.hpp"
#include "physics/narrow_features.hpp"
#include "physics/tally.hpp"
#include "physics/typed_slopes.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

/// U, of r and t alone.
expr::Tree potential_tree(std::string_view text, const scene::Scene& scene);

/// Where U itself jumps at the start, if it does so by a hundredth of its size near by.
std::optional<double> jump_in_potential(std::string_view text, const scene::Scene& scene);

/// U at a distance, at t = 0.
double potential_at(std::string_view text, const scene::Scene& scene, double r);

class PairPotential {
 public:
  /// The text sees r, t and the parameters. With a cutoff it is shifted to be 0 there, and is 0 beyond.
  /// The rest is for TypedSlopes::enter.
  PairPotential(const TypedSlopes::Potential& law, const scene::Scene& scene, TypedSlopes& typed,
                std::size_t pairs, const TypedSlopes::ListPairs& list_pairs);

  void set_time(double t) { *time_ = t; }
  bool changes_with_time() const { return changes_with_time_; }

  /// Null if there is nothing to leap, or the pairs are so few that a lane watches each one's formula.
  const NarrowFeatures* features();

  /// Adds the pairs' forces and energies, one pair after another. Any threads may call it at once.
  void add(std::span<const IndexPair> pairs, std::span<const Vec3> x, std::span<Vec3> forces,
           Tally& tally) const;

  /// Points from `particles` on are fixed ones, and stand second in their pairs.
  void add_jacobian(std::span<const IndexPair> pairs, std::span<const Vec3> x, std::size_t particles,
                    PairJacobian& out) const;

 private:
  expr::Program compile(std::vector<expr::Tree> formulas, Scope& scope) const;

  std::unique_ptr<double> time_ = std::make_unique<double>();  ///< The programs point to it.
  std::shared_ptr<const Rows> rows_;                           ///< The pairs, as the sides are numbered.
  expr::Tree typed_;
  std::optional<NarrowFeatures> features_;
  expr::Tree energy_;
  SideColumns sides_;
  double cutoff_squared_;
  bool changes_with_time_;
  expr::Program force_;      ///< From r²: U'/r, U and dU/dt.
  expr::Program stiffness_;  ///< From r²: U'/r and U''.
};

}  // namespace phasebox::physics
