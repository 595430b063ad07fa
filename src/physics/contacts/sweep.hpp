#pragma once

// Sweeping a step: it is never taken back. Wherever a path meets a wall or another path, the particles bounce
// at that moment and fly on for the time that is left. The hits are taken in the order of time, since each
// changes what comes after it.
//
// In a pile that would never end, so there only fast hits bounce. The pile solver then sees to all the rest.

#include "physics/contacts/impacts.hpp"
#include "physics/contacts/linkages.hpp"
#include "physics/contacts/pile_solver.hpp"

namespace phasebox::physics {

class Sweep {
 public:
  struct Step {
    const Motion& motion;
    const Support& support;
    ConstPoints free_accelerations;     ///< Over the step. Only those of the clusters' particles are read.
    ConstPoints applied_accelerations;  ///< At its start. Only those of linked particles are read.
    double usual_h;                     ///< The lane's whole step.
    bool only_piles;                    ///< Other particles are left to the naive mode.
  };

  /// All must outlive it.
  Sweep(const Model& model, const Mobility& mobility, Geometry& geometry, Overlaps& overlaps,
        const Linkages& linkages);

  /// Corrects `to`, the end of the step's motion. The geometry must have followed the walls through it.
  void run(const Step& step, ode::Vector& to, Pile& next, Aftermath& out);

 private:
  struct Hit {
    double fraction;
    std::uint32_t particle;
    std::uint32_t other;  ///< The same again, unless another particle takes part.
    std::uint32_t index;
    Obstacle obstacle;
    bool jump = false;
    std::uint16_t particle_hits = 0;  ///< If either has bounced since, the hit is off.
    std::uint16_t other_hits = 0;
  };

  // sweep.cpp: finding hits.
  void note_statuses();
  void find_first_hits();
  void find_next_hits(std::uint32_t particle);
  void find_wall_hit(std::uint32_t particle, const Path& path, double from);
  void find_pair_hit(std::uint32_t a, std::uint32_t b, double from);
  void find_rope_hits(const Linkages::Linkage& linkage, double from);
  void prefetch(std::uint32_t particle) const;
  void schedule(Hit hit);
  PairGrid::Ball ball_around(std::uint32_t particle, const Path& path) const;
  void crowd(std::uint32_t particle);
  double slowest_bounce(std::uint32_t particle, std::uint32_t other, double restitution, bool lossy) const;
  double slowest_bounce(const Contact& contact) const {
    return slowest_bounce(contact.particle, contact.second(), contact.restitution, contact.loses_energy());
  }
  void finish(ode::Vector& to, Pile& next, Aftermath& out);

  // sweep_hits.cpp: responding to them.
  void respond(const Hit& hit, Aftermath& out);
  double back_to_surface(const Hit& hit);
  bool gather_island(const Hit& hit, double s);
  bool gather_blow(const Hit& hit, double s);
  void enrol(std::uint32_t particle, double s);
  void bounce(const Hit& hit, double s, bool in_crowd, Aftermath& out);
  void lift_out_of_walls(std::uint32_t particle, bool lossy, Aftermath& out);
  void load(std::uint32_t particle, double s);
  void launch(std::uint32_t particle, double s, const Vec3& acceleration, const Vec3& turning);
  double find_turning();
  void return_to_links(std::span<const Contact> links, Points v);
  void park(std::uint32_t particle, double s);

  const Model& model_;
  const Mobility& mobility_;
  Geometry& geometry_;
  Overlaps& overlaps_;
  const Linkages& linkages_;
  Impacts impacts_;
  ExactSolver solver_;
  PileSolver piles_;
  const Step* step_ = nullptr;

  Flights flights_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
  std::vector<PairGrid::Pair> pairs_;  ///< That may touch. Those from first_later_pair_ on follow a bounce.
  std::size_t first_later_pair_ = 0;
  std::vector<Hit> hits_;  ///< A heap, with the earliest on top.
  std::size_t responses_ = 0;
  std::vector<double> rest_speeds_;     ///< By particle, for the crowded ones.
  std::vector<double> support_powers_;  ///< Likewise, what moving walls give the supported ones.
  bool any_crowded_ = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      on_balls_;  ///< Particles, and the round walls that they rest on.

  // At the moment of one hit.
  std::vector<Contact> island_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> launched_;
  std::vector<std::uint32_t> near_;
  ode::Vector x_, v_, a_, turning_;  ///< Only the members' entries count.
};

}  // namespace phasebox::physics
