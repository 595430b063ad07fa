#pragma once

// Sweeping a step: it is never taken back. Wherever a path meets a wall or another path, the particles bounce
// at that moment and fly on for the time that is left. The hits are taken in the order of time, since each
// changes what comes after it.
//
// In a pile that would never end, so there only fast hits bounce. The pile solver then sees to all the rest.

#include "physics/contacts/impacts.hpp"
#include "physics/contacts/pile_solver.hpp"

namespace phasebox::physics {

class Sweep {
 public:
  struct Step {
    const Motion& motion;
    const Support& support;
    ConstPoints free_accelerations;  ///< Over the step. Only those of the clusters' particles are read.
    std::span<const Contact> links_before;
    std::span<const Contact> links_after;
    double usual_h;   ///< The lane's whole step.
    bool only_piles;  ///< Other particles are left to the naive mode.
  };

  /// All must outlive it.
  Sweep(const Model& model, const Mobility& mobility, Geometry& geometry, Overlaps& overlaps);

  /// Corrects `to`, the end of the step's motion. The geometry must have followed the walls through it.
  void run(const Step& step, ode::Vector& to, Pile& next, Aftermath& out);

 private:
  struct Hit {
    double fraction;
    std::uint32_t particle;
    std::uint32_t other;
    bool is_pair;
    bool jump;
    std::uint16_t particle_hits;  ///< If either has bounced since, the hit is off.
    std::uint16_t other_hits;
  };

  // sweep.cpp: finding hits.
  void note_statuses();
  void find_first_hits();
  void find_next_hits(std::uint32_t particle);
  void find_wall_hit(std::uint32_t particle, const Path& path, double from);
  void find_pair_hit(std::uint32_t a, std::uint32_t b, double from);
  void prefetch(std::uint32_t particle) const;
  void schedule(const Hit& hit);
  PairGrid::Ball ball_around(std::uint32_t particle, const Path& path) const;
  void crowd(std::uint32_t particle);
  double slowest_bounce(std::uint32_t particle, const Contact* wall, std::uint32_t other) const;
  void finish(ode::Vector& to, Pile& next, Aftermath& out);

  // sweep_hits.cpp: responding to them.
  void respond(const Hit& hit, Aftermath& out);
  bool bounce_if_alone(const Hit& hit, Aftermath& out);
  void bounce_pair(Contact contact, double s, std::array<Pose, 2> both, bool may_rest, Aftermath& out);
  void bounce_island(const Hit& hit, double s, Aftermath& out);
  double back_to_surface(const Hit& hit);
  bool gather(const Hit& hit, double s);
  void gather_links(std::size_t member, double s);
  Pose pose_at(std::uint32_t particle, double s) const;
  Pose loaded(std::uint32_t particle) const;
  void load(std::uint32_t particle, double s);
  void launch(std::uint32_t particle, double s, const Vec3& acceleration);
  void park(std::uint32_t particle, double s);

  // sweep_crowds.cpp
  void bounce_in_crowd(const Hit& hit, Aftermath& out);
  void bounce_linkage(const Contact& met, double s, Aftermath& out);
  bool gather_linkage(const Contact& met, double s);
  void lift_out_of_walls(std::uint32_t particle, const Contact& met, Aftermath& out);

  const Model& model_;
  const Mobility& mobility_;
  Geometry& geometry_;
  Overlaps& overlaps_;
  Impacts impacts_;
  ContactSolver solver_;
  PileSolver piles_;
  const Step* step_ = nullptr;

  Flights flights_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
  std::vector<PairGrid::Pair> pairs_;  ///< That may touch. Those from first_later_pair_ on follow a bounce.
  std::size_t first_later_pair_ = 0;
  std::vector<Hit> hits_;  ///< A heap, with the earliest on top.
  std::size_t responses_ = 0;
  std::size_t linkage_work_ = 0;
  std::vector<double> rest_speeds_;  ///< By particle, for the crowded ones.
  bool any_crowded_ = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      on_balls_;  ///< Particles, and the round walls that they rest on.

  // At the moment of one hit.
  std::vector<Contact> island_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> launched_;
  std::vector<std::uint32_t> near_;
  ode::Vector x_, v_, a_;  ///< Only the members' entries count.
};

}  // namespace phasebox::physics
