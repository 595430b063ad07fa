#pragma once

// Sweeping a step: it is never taken back. Wherever a path meets a wall or another path, the particles bounce
// at that moment and fly on for the time that is left. The hits are taken in the order of time, since each
// changes what comes after it.
//
// In a pile that would never end, so there only fast hits bounce. The pile solver then sees to all the rest.

#include "physics/contacts/impacts.hpp"
#include "physics/contacts/pile.hpp"

namespace phasebox::physics {

class SweptStep {
 public:
  /// All must outlive it. With `only_piles`, other particles are left to the naive mode.
  SweptStep(Dynamics& dynamics, Geometry& geometry, Projection& projection, SpeculativeContacts& speculative,
            bool only_piles);

  // For both of these, the geometry must have followed the walls through the step.

  /// The first contact whose gap the motion takes below zero, as it stands at the motion's end.
  std::optional<Contact> first_hit(const Motion& motion, const Support& support);

  /// Corrects `to`, the end of the motion. `next` gets what the piles must remember.
  void run(const Motion& motion, const Support& support, ode::Vector& to, Pile& next, ContactReport& out);

 private:
  struct Hit : RowId {
    double fraction;
    std::uint16_t legs, other_legs;  ///< If either has bounced since, the hit is off.
  };

  // sweep.cpp: finding hits.
  void begin(const Motion& motion, const Support& support, bool with_pile);
  void add_to_pile(std::uint32_t particle);
  double slowest_bounce(const RowId& id, double restitution, bool lossy) const;
  PairGrid::Ball ball_around(std::uint32_t particle) const;
  void place_balls();
  void find_first_hits();
  void find_next_hits(std::uint32_t particle);
  bool is_held(const RowId& id) const;
  void find_wall_hit(std::uint32_t particle);
  void find_hit(const RowId& id, double from);
  void find_rope_hits(const Linkage& linkage, double from);
  void schedule(const RowId& id, double fraction);
  void prefetch(const RowId& id) const;
  void prefetch_next_hits();
  void finish(Points x, Points v, ContactReport& out);
  void list_pile_contacts();

  // sweep_hits.cpp: responding to them.
  void respond(const Hit& hit, ContactReport& out);
  void load(std::uint32_t particle, double s);
  void launch(std::uint32_t particle, double s, bool adds);
  void park(std::uint32_t particle, double s);
  void enrol(std::uint32_t particle, double s);
  bool gather_island(const Hit& hit);
  bool gather_blow(const Hit& hit);
  Vec3 lift_out_of_walls(std::uint32_t particle, ContactReport& out);
  void bounce(const Hit& hit, bool in_pile, ContactReport& out);
  void halve_tension(double s);

  Dynamics& dynamics_;
  const Model& model_ = dynamics_.model();
  const Mobility& mobility_ = dynamics_.mobility();
  Geometry& geometry_;
  Projection& projection_;
  bool only_piles_;
  Impacts impacts_{mobility_};
  ExactSolver solver_{mobility_};
  PileSolver piles_;

  double t_ = 0;
  double h_ = 0;
  base::LongArray<Flight> flights_;
  std::vector<std::uint32_t> bounced_, piled_;
  std::vector<double> rest_speeds_;  ///< By particle, for the piled ones.
  std::vector<RowId> on_balls_;      ///< Resting contacts with what is round, and not driven.
  std::vector<RowId> pairs_;         ///< That may touch, unless one of them bounces.
  std::vector<Hit> hits_;            ///< A heap, with the earliest on top.
  std::size_t responses_ = 0;
  ode::Vector unswept_;

  // At the moment of one hit.
  Island island_, linkage_;
  std::vector<std::uint32_t> launched_, near_;
  ode::Vector x_, v_, a_;  ///< Only the island's entries count.
  ode::Vector unstruck_;   ///< The velocities of its linkages before the blow.
};

}  // namespace phasebox::physics
