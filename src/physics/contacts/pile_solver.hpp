#pragma once

// Piles: touching groups too large to solve exactly. The method steps their particles as if they were free.
// Then one impulse at each contact stands for all that it did during the step:
//
//   v1 = v* + impulses / m,   x1 = x0 + h v1,   and no gap closes by more than it was open.
//
// This is Moreau's time stepping, with the speculative contacts of game engines. It is of first order, and it
// loses energy whenever anything changes speed, which is what lets a pile come to rest. A particle that gets
// no impulse keeps the method's own result.
//
// The sweeps never quite finish, so overlaps creep in. They are undone by moving particles, never by giving
// them speed, and while they are small only with energy that the pile has just lost.

#include "physics/contacts/flights.hpp"
#include "physics/contacts/overlaps.hpp"
#include "physics/contacts/support.hpp"
#include "physics/rows/crush.hpp"

namespace phasebox::physics {

class PileSolver {
 public:
  struct Problem {
    const Flights& flights;
    std::span<const PairGrid::Pair> pairs;  ///< All that may touch during the step.
    std::span<const Contact> ties;          ///< Rods, wires and ropes, at its end.
    const Pile& last;
    double usual_h;  ///< The lane's whole step.
  };

  /// All must outlive it.
  PileSolver(const Model& model, const Mobility& mobility, const Geometry& geometry, Overlaps& overlaps)
      : model_(model),
        mobility_(mobility),
        geometry_(geometry),
        overlaps_(overlaps),
        solver_(mobility),
        crush_(mobility) {}

  /// Corrects x and v, the ends of the flights, for the crowded particles and all that they can reach.
  void solve(const Problem& problem, Points x, Points v, Pile& next, Aftermath& out);

 private:
  /// A particle's flight, before the correction.
  struct Member {
    double start;  ///< Of its last leg, as a fraction of the step.
    Vec3 from;     ///< Where it was then.
    Vec3 x;
    Vec3 v;
    Vec3 aim;   ///< Where it would end had it flown the whole leg at v.
    Vec3 pull;  ///< As in Flights.
    Vec3 first_v;
    bool flew_freely;  ///< It has neither bounced, nor been held by a rod.
  };

  /// What goes with a Row.
  struct Touch {
    Pile::Load load;  ///< Of the last step.
    double size;      ///< The length that its overlap is judged by: the smaller radius.
    Vec3 drive;
    bool loses_energy;
    double overlap = 0;  ///< At the start, as a share of `size`.
  };

  struct Group {
    std::span<Row> rows;
    std::span<const Touch> touches;
  };

  // pile_rows.cpp
  void describe_members(const Problem& problem);
  std::span<const std::uint32_t> list_rows(const Problem& problem, ConstPoints v);
  void list_walls(std::uint32_t particle);
  void set_pair_row(std::size_t place, std::uint32_t a, std::uint32_t b, const Flights& flights);
  void set_wall_row(std::size_t place, const Contact& wall);
  void set_tie_row(std::size_t place, const Contact& tie, ConstPoints v);
  void recall_loads(const Pile& last);
  void keep_loads(double usual_h, ConstPoints v, Pile& next);

  // pile_solver.cpp
  void solve_group(const Group& group, Points x, Points v, Aftermath& out);
  void confine(Points x, Aftermath& out);
  void pay_back(double energy, Points v);
  double energy_gained(ConstPoints x, ConstPoints v) const;
  void undo_overlaps(const Group& group, double spare_energy, bool driven, Points x, Aftermath& out);
  double deepest_overlap(const Group& group, ConstPoints x) const;
  void find_shifts(const Group& group, ConstPoints x, double deepest, double allowed,
                   const SweepSolver::Effort& effort);

  const Model& model_;
  const Mobility& mobility_;
  const Geometry& geometry_;
  Overlaps& overlaps_;
  SweepSolver solver_;
  CrushTest crush_;
  DisjointSets sets_;
  double h_ = 0;

  std::vector<Member> members_;         ///< By particle.
  std::vector<std::uint32_t> tallies_;  ///< By particle.
  std::vector<PairGrid::Pair> pairs_;
  std::vector<Contact> walls_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> next_load_;
  std::vector<Row> rows_;
  std::vector<Touch> touches_;

  std::vector<std::uint32_t> particles_;  ///< Of the present group.
  std::vector<Row> gaps_;
};

}  // namespace phasebox::physics
