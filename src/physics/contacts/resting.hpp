#pragma once

// Chooses the contacts that will rest through the next step, and whether friction holds each or only slows
// it. It also tells when such a choice has stopped being right: a contact has lifted off, slipped or stuck.

#include "physics/contacts/geometry.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

class RestingContacts {
 public:
  /// Both must outlive it. `usual_h` is the lane's whole step.
  RestingContacts(Dynamics& dynamics, Geometry& geometry, double usual_h);

  /// For a step of length h, which if `watched` is halved to land on changes. `a` holds the free
  /// accelerations, and no contact of the island is closing. What rests becomes clusters, or joins the pile
  /// if it cannot be solved exactly.
  void choose(const Island& island, ConstPoints v, ConstPoints a, double h, bool watched,
              std::vector<Cluster>& clusters, Support& support);

  /// After the step: follows the walls through it, and puts `to`, its end, back on the clusters' contacts.
  void project(const Motion& motion, const Support& support, ode::Vector& to, ContactReport& out);

  /// Then, for the caution mode: a contact that has changed within the step, and too long before its end.
  /// Unless `precise`, only a step too long for a cluster to be held at all counts.
  std::optional<Contact> find_change(const Motion& motion, const Support& support, bool precise);

 private:
  bool solve(std::span<const std::uint32_t> particles, ConstPoints v, ConstPoints a);
  RestingContact describe(const Contact& contact, const Row& row, ConstPoints v) const;
  bool choose_heading(RestingContact& rest, const Cluster& cluster) const;
  void find_redundant(Cluster& cluster);
  double longest_step(const Cluster& cluster, ConstPoints v, ConstPoints a) const;
  bool is_strained(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a);

  Dynamics& dynamics_;
  Geometry& geometry_;
  double creep_;  ///< A speed that counts as none.
  ExactSolver solver_{dynamics_.mobility()};
  SweepSolver sweeps_{dynamics_.mobility()};
  std::vector<double> unit_masses_;
  RowMatrix unit_matrix_{unit_masses_};
  IslandFinder<RestingContact> islands_;

  double h_ = 0;
  std::vector<Contact> closed_;
  std::vector<Row> rows_;
  std::vector<RestingContact> bearing_;
  double scale_ = 0;       ///< The largest acceleration in the problem.
  ode::Vector supported_;  ///< Accelerations, of the closed contacts' particles.
  ode::Vector between_, free_;
  std::optional<Contact> struck_;  ///< By its wall, in the step that was last projected.
};

}  // namespace phasebox::physics
