#pragma once

// Where a wire's expression C is zero, and which way it runs there.
//
// Nearly everywhere the direction is that of ∇C. Where the wire crosses itself that vanishes, and the curves
// C = constant beside the crossing turn aside, which would throw a bead off. So the crossings are found
// beforehand, and near one the bead follows its own branch.

#include <glm/ext/matrix_double2x2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "physics/constraint.hpp"
#include "physics/rows/row.hpp"
#include "physics/scope.hpp"

namespace phasebox::elements {

class WireSurface {
 public:
  /// The scope must outlive it. Crossings are looked for around `start`, and `dt` is a usual step.
  WireSurface(physics::Scope& scope, const std::string& text, const Vec3& start, double dt);

  /// As in physics::Constraint.
  physics::Row row(const Vec3& x, const Vec3& v) const;
  physics::Curvature curvature(const Vec3& x, const Vec3& v) const;

  /// The nearest point of the wire, by going to the nearest point of one tangent plane after another.
  Vec3 foot_of(const Vec3& x, const Vec3& v) const;

  /// What a bead meets within the move h v.
  std::optional<physics::Kink> kink_within(const Vec3& x, const Vec3& v, double h) const;

 private:
  using Flat = glm::dvec2;

  struct Crossing {
    Flat place;
    glm::dmat2 branches;  ///< Their directions, as columns.
    double radius;        ///< Within which they are nearly straight.
  };

  /// The row of one branch, with the curvature as its rate.
  std::optional<physics::Row> branch_at(const Vec3& x, const Vec3& v) const;
  physics::Row level_row(const Vec3& x, const Vec3& v) const;
  std::pair<Flat, glm::dmat2> gradient_and_hessian(const Flat& x) const;
  void look_for_crossing(Flat x, double size);
  std::optional<Vec3> beyond_corner(Vec3 from, Vec3 to) const;
  bool ends_within(const Vec3& x, const Vec3& v, double h) const;

  physics::Scope& scope_;
  expr::Expression first_;   ///< C, ∇C and v . H v.
  expr::Expression second_;  ///< ∇C, H and ∇(v . H v).
  bool piecewise_;
  double dt_;
  std::vector<Crossing> crossings_;
};

}  // namespace phasebox::elements
