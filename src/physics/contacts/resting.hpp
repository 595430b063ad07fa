#pragma once

// Chooses the contacts that will rest through the next step, and whether friction holds each or only slows
// it. It also tells when such a choice has stopped being right: a contact has lifted off, slipped or stuck.

#include "physics/contacts/islands.hpp"
#include "physics/contacts/support_forces.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

class RestChooser {
 public:
  /// The coming step.
  struct Step {
    double h = 0;
    double threshold = 0;

    /// If the lane halves its steps to land on changes: the speed that counts as none.
    std::optional<double> creep;
  };

  /// All must outlive it. `constraints` may be null.
  RestChooser(const Model& model, const Mobility& mobility, Prescribed& prescribed, Constraints* constraints);

  /// `a` holds the free accelerations, and no contact of the island is closing. Appends to `clusters` what
  /// rests and can be solved exactly, and to `piled` the particles of what cannot.
  void choose(Island island, ConstPoints v, ConstPoints a, const Step& step, std::vector<Cluster>& clusters,
              std::vector<std::uint32_t>& piled);

  /// How wrong it is to go on holding a cluster as it was chosen, as an acceleration. 0 until a contact has
  /// to pull, or needs more friction than it has.
  double strain(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a,
                const Step& step);

 private:
  bool solve(ConstPoints v, ConstPoints a, const Step& step);
  RestingContact describe(const Contact& contact, const Row& row, ConstPoints v, const Step& step) const;
  bool choose_heading(RestingContact& rest, bool alone, const Step& step) const;
  void find_redundant(Cluster& cluster);
  double longest_step(const Cluster& cluster, ConstPoints v, ConstPoints a) const;

  const Model& model_;
  const Mobility& mobility_;
  Prescribed& prescribed_;
  ExactSolver solver_;
  SweepSolver sweeps_;
  SupportForces forces_;
  RowMatrix matrix_;
  DisjointSets sets_;
  std::vector<Contact> closed_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> bearing_;
  double scale_ = 0;       ///< The largest acceleration in the problem.
  ode::Vector supported_;  ///< Accelerations, of the closed contacts' particles.
};

}  // namespace phasebox::physics
