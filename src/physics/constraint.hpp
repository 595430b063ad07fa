#pragma once

// A kind of constraint C(x) = 0, such as rods. Each one ties a particle to another, or to the ground.

#include <cstdint>
#include <glm/ext/matrix_double3x3.hpp>
#include <optional>
#include <span>
#include <string>

#include "physics/points.hpp"

namespace phasebox::physics {

/// One constraint at one state, divided by |∇C| so that it is measured in lengths. With v and a those of
/// particle `a` relative to `b`,
///
///     C' = n . v,    C'' = n . a + bend.
struct ConstraintRow {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t a = 0;
  std::uint32_t b = none;  ///< `none` for the ground.
  Vec3 n{0};               ///< Of length 1; zero where C has no gradient.
  double error = 0;        ///< C.
  double bend = 0;

  Vec3 relative(ConstPoints values) const { return b == none ? values[a] : values[a] - values[b]; }
};

/// The higher derivatives of one constraint, likewise divided by |∇C|.
struct Curvature {
  glm::dmat3 hessian{0};  ///< So bend = v . hessian v.
  Vec3 bend_by_x{0};      ///< The gradient of that.
};

/// Where a constraint stands in the scene's file, and what to call it in a message.
struct ConstraintSource {
  const char* table;
  std::size_t index;
  std::string name;  ///< Such as `the wire of "bead"`.
};

/// All the constraints of one kind, as one lane evaluates them.
class Constraint {
 public:
  virtual ~Constraint() = default;

  virtual std::size_t count() const = 0;
  virtual ConstraintSource source(std::size_t k) const = 0;

  /// Fills a row for each. `v` may be empty, and then `bend` is 0.
  virtual void measure(ConstPoints x, ConstPoints v, std::span<ConstraintRow> rows) = 0;
  virtual Curvature curvature(std::size_t k, ConstPoints x, ConstPoints v) = 0;

  /// Satisfies each in turn, whatever that does to the ones before: a Gauss-Seidel sweep.
  virtual void relax(Points x, std::span<const double> inverse_mass) = 0;

  /// One whose direction jumps on the straight way between two sets of positions, if there is one.
  virtual std::optional<std::size_t> corner_between(ConstPoints /*from*/, ConstPoints /*to*/) {
    return std::nullopt;
  }
  virtual bool may_have_corners() const { return false; }

  /// How far the worst is from holding.
  virtual double largest_distance(ConstPoints x) = 0;
};

}  // namespace phasebox::physics
