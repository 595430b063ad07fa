#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "physics/pose.hpp"
#include "physics/scope.hpp"

namespace phasebox::physics {

/// The motions that a scene dictates as formulas of t: those of walls, and the paths of particles.
/// Velocities and accelerations are the formulas' exact derivatives.
class Prescribed {
 public:
  struct Carried {
    std::uint32_t particle;
    std::uint32_t motion;
  };

  /// The scene must outlive it.
  explicit Prescribed(const scene::Scene& scene);

  bool empty() const { return motions_.empty(); }
  std::span<const Carried> carried() const { return carried_; }

  /// Walls that move alike share a motion.
  std::optional<std::uint32_t> motion_of_wall(std::uint32_t wall) const { return wall_motions_[wall]; }

  const Pose& at(std::uint32_t motion, double t);

  /// Puts the carried particles where they are at time t. Either list may be empty.
  void carry(double t, Points x, Points v);

 private:
  struct Formula {
    scene::VectorExpression text;
    expr::Expression pose;  ///< Nine values.
    double last_t = std::numeric_limits<double>::quiet_NaN();
    Pose last{};
  };

  std::uint32_t add(const scene::VectorExpression& text);

  Scope scope_;
  std::vector<Formula> motions_;
  std::vector<std::optional<std::uint32_t>> wall_motions_;
  std::vector<Carried> carried_;
};

/// One such formula's value at one time.
Vec3 prescribed_position(const scene::Scene& scene, const scene::VectorExpression& text, double t);

}  // namespace phasebox::physics
