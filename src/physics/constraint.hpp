#pragma once

// A kind of constraint C(x) = 0, such as rods. Each one ties a particle to another, or to the ground.

#include <cstdint>
#include <glm/ext/matrix_double3x3.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "physics/points.hpp"

namespace phasebox::physics {

struct Row;

/// The higher derivatives of one constraint, divided by |∇C|.
struct Curvature {
  glm::dmat3 hessian{0};  ///< So the row's rate, its bend, is v . hessian v.
  Vec3 bend_by_x{0};      ///< The gradient of that.
};

/// At a corner a wire's direction jumps. At a cusp it turns right back, or ends.
struct Kink {
  bool is_cusp = false;
  double time = 0;   ///< Until a corner is reached.
  Vec3 place{0};     ///< Just beyond it,
  Vec3 velocity{0};  ///< and the bead's velocity there.
  std::uint32_t particle = 0;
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

  /// One of them at one state, divided by |∇C| so that it is measured in lengths. With v and a relative to
  /// the other end, its gap is C, and
  ///
  ///     C' = normal . v,    C'' = normal . a + rate.
  ///
  /// `v` may be empty, and then the rate is 0.
  virtual Row row(std::size_t k, ConstPoints x, ConstPoints v) = 0;
  virtual Curvature curvature(std::size_t k, ConstPoints x, ConstPoints v) = 0;

  /// Satisfies each in turn, whatever that does to the ones before: a Gauss-Seidel sweep.
  virtual void relax(Points x, std::span<const double> inverse_mass) = 0;

  /// The one that has the first kink within the move h v, if there is one.
  virtual std::optional<std::pair<std::size_t, Kink>> kink_within(ConstPoints /*x*/, ConstPoints /*v*/,
                                                                  double /*h*/) {
    return std::nullopt;
  }

  /// How far the worst is from holding.
  virtual double largest_distance(ConstPoints x) = 0;
};

}  // namespace phasebox::physics
