#pragma once

// The groups of particles that rods, wires and ropes tie together. A blow on one of them acts on its whole
// linkage. And since contacts move particles along straight lines, which stretches the rods, a linkage is put
// back together afterwards: with its walls, so that neither undoes the other.

#include <vector>

#include "physics/constraints/constraints.hpp"
#include "physics/contacts/geometry.hpp"
#include "physics/rows/crush.hpp"
#include "physics/rows/exact.hpp"

namespace phasebox::physics {

/// Gives a link's contact its direction at x, and its centripetal term if there is a v.
void measure_link(Constraints& constraints, ConstPoints x, ConstPoints v, Contact& link);

class Linkages {
 public:
  struct Linkage {
    std::vector<std::uint32_t> particles;  ///< With the fixed ones that it hangs from.
    std::vector<std::uint32_t> links;      ///< Rods and wires, by their number in Constraints.
    std::vector<std::uint32_t> ropes;
  };

  /// All must outlive it. `constraints` may be null.
  Linkages(const Model& model, const Mobility& mobility, Constraints* constraints, const Geometry& geometry);

  std::span<const Linkage> all() const { return linkages_; }

  /// Null if nothing ties it, or if it is fixed.
  const Linkage* of(std::uint32_t particle) const {
    return linkages_.empty() || numbers_[particle] == 0 ? nullptr : &linkages_[numbers_[particle] - 1];
  }

  void append_links(const Linkage& linkage, ConstPoints x, std::vector<Contact>& out) const;
  void append_taut_ropes(const Linkage& linkage, ConstPoints x, std::vector<Contact>& out) const;

  /// Measures the links among these contacts again.
  void measure(std::span<Contact> contacts, ConstPoints x, ConstPoints v) const;

  /// For each linkage that has been moved since `before`: makes the smallest changes that give its rods the
  /// lengths that they had then, and take it into no wall. Returns the work that carried particles did.
  double restore(ConstPoints before, Points x, Points v);

 private:
  double find_rows(const Linkage& linkage, ConstPoints x);
  void restore_positions(const Linkage& linkage, ConstPoints before, Points x);

  const Mobility& mobility_;
  Constraints* constraints_;
  const Geometry& geometry_;
  std::vector<Linkage> linkages_;
  std::vector<std::uint32_t> numbers_;  ///< Of each particle's linkage, from 1.
  ExactSolver solver_;
  CrushTest crush_;
  std::vector<Contact> contacts_;
  std::vector<Row> rows_;
  std::vector<double> drifts_;  ///< Of the present linkage's links.
  ode::Vector shifts_;
};

}  // namespace phasebox::physics
