#pragma once

// All of one lane's rods and wires, solved together. They are C(x) = 0, with G = dC/dx, and they act by
// forces Gᵀλ, which do no work. Every question about them comes down to one sparse system,
//
//     (G M⁻¹ Gᵀ) λ = -r,
//
// where r is what is wrong: C'' for the forces, C' for impulses, and C itself for putting particles back.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ode/linear/dropping_lu.hpp"
#include "ode/system.hpp"
#include "physics/constraint.hpp"
#include "physics/force.hpp"
#include "physics/rows/row.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// A constraint that cannot be met.
struct Breach {
  ConstraintSource source;
  std::string why;  ///< A clause that names it.
};

class Constraints {
 public:
  /// Both must outlive it. The mobility may change between calls.
  Constraints(const Model& model, const Mobility& mobility);

  std::size_t size() const { return rows_.size(); }

  /// Measures every constraint. `v` may be empty. The result is valid until the next call of any function.
  std::span<const Row> rows(ConstPoints x, ConstPoints v = {});
  Row row(std::size_t number, ConstPoints x, ConstPoints v = {});
  Curvature curvature(std::size_t row, ConstPoints x, ConstPoints v);
  double largest_distance(ConstPoints x);

  /// Adds to the accelerations the forces that make C'' = -2αC' - α²C, for α = `feedback`. Returns the power
  /// that they take from particles which are carried along.
  double add_forces(ConstPoints x, ConstPoints v, double feedback, Points a);

  /// Turns the Jacobian of the accelerations `a`, which lack those forces, into that of the ones that have
  /// them, with a condition for each constraint. Overwrites `a`.
  void add_conditions(ConstPoints x, ConstPoints v, double feedback, Points a, ode::Purpose purpose,
                      ode::Jacobian& jacobian);

  /// Straight after that: works the conditions into the entries, which become dense among joined particles.
  void eliminate_conditions(Points scratch, ode::Jacobian& jacobian);

  /// The smallest changes, weighted by mass, that make C = 0 and C' = 0.
  std::optional<Breach> project_positions(Points x, int most_iterations = tolerance::newton_iterations,
                                          bool along_fixed_directions = false);
  void project_velocities(ConstPoints x, Points v);

  /// Makes C(x) = 0 by pushing along the directions that the constraints had at `before`.
  std::optional<Breach> shake(ConstPoints before, Points x);

  /// One Gauss-Seidel sweep.
  void relax(Points x);

  /// A constraint that has no direction at x, if there is one.
  std::optional<Breach> find_degenerate(ConstPoints x);

  /// One that has a kink within the move h v.
  std::optional<std::pair<ConstraintSource, Kink>> find_kink(ConstPoints x, ConstPoints v, double h);

  /// Puts the first positions of a scene on the constraints, however far off they are.
  std::optional<Breach> assemble(Points x);

  /// Pulls a particle as near to a place as the constraints let it come. Returns the particles on the rods
  /// that are then taut.
  std::vector<std::uint32_t> drag(Points x, std::uint32_t particle, const Vec3& to);

 private:
  struct Misfit {
    double squares = 0;
    double largest = 0;
    std::size_t worst = 0;
    double scale = 0;  ///< The size of the coordinates, to which rounding errors are proportional.
  };

  /// An inverse mass.
  double weight(std::uint32_t particle) const { return particle == Row::ground ? 0 : weights()[particle]; }
  std::span<const double> weights() const { return dragged_.empty() ? mobility_.inverse_mass : dragged_; }

  /// Pushes along a row: a force on accelerations, an impulse on velocities, and so on.
  void push(const Row& row, double amount, Points values) const {
    give(row, amount * row.normal, weights(), values);
  }

  std::pair<Constraint*, std::size_t> locate(std::size_t row) const;
  ode::DroppingLu& solver();
  template <bool symmetric>
  void factor(std::span<const Row> directions);
  void solve_and_push(Points values);
  Misfit misfit(ConstPoints x);
  Breach breach_of(std::size_t row) const;
  void sag(Points x);
  bool pull(Points x, std::uint32_t particle, const Vec3& to);

  const Model& model_;
  const Mobility& mobility_;
  std::vector<std::unique_ptr<Constraint>> kinds_;
  std::vector<Row> rows_, directions_;
  std::vector<double> multipliers_;
  std::optional<ode::DroppingLu> solver_;  ///< Planned when it is first needed; xpbd may never need it.
  std::vector<double> dragged_;            ///< The inverse masses while the mouse pulls a particle.
  double length_ = 0;  ///< Typical of the scene: its longest rod, or failing that its size.
};

/// In place of the constraints, springs of this stiffness on the distance from each.
std::unique_ptr<Force> make_penalty(Constraints& constraints, double stiffness);

/// The particles on rods that run in a straight line from one fixed point to another. They cannot move, and
/// only an infinite tension would tell the solver so.
std::vector<std::uint32_t> find_taut(const Model& model, ConstPoints x);

}  // namespace phasebox::physics
