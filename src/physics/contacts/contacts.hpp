#pragma once

#include "physics/contacts/geometry.hpp"
#include "physics/contacts/impacts.hpp"
#include "physics/contacts/resting.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::physics {

/// All that a lane asks of walls and colliding particles. It keeps nothing from one step to the next.
class Contacts {
 public:
  Contacts(Dynamics& dynamics, scene::ContactMode mode);

  /// Moves particles out of the walls, and out of each other if `pairs`, without changing their velocities.
  void clear_overlaps(ode::Vector& u, bool pairs);

  /// Moves a particle in a straight line, stopping at the first wall.
  void move(Points x, std::uint32_t particle, const Vec3& to) const;

  /// Puts the end of a step back on the contacts that rested through it.
  void project(const Support& support, double h, ode::Vector& u);

  /// Why a step is too long for the caution mode: a gap that it takes below zero, or a resting contact
  /// whose wall it outruns.
  std::optional<Contact> objection(const Motion& motion, const Support& support);

  /// Bounces each particle off the walls in its path from `from` to `to`, and carries it on for the rest of
  /// the step.
  void sweep(const ode::Vector& from, ode::Vector& to, double t, double h, const Support& support,
             Aftermath& out);

  /// Between steps: resolves impacts, removes overlaps and chooses the support for a step of length h.
  void settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out);

 private:
  auto positions(auto& u) const { return dynamics_.model().positions(u); }
  auto velocities(auto& u) const { return dynamics_.model().velocities(u); }

  struct Flight {
    std::uint32_t particle;
    WallHit hit;
    Vec3 acceleration_before;
    Vec3 acceleration_after;
  };

  void sweep_particle(Flight start, const Motion& motion, ode::Vector& to, double t, Aftermath& out);
  void leave_walls(Points x, std::uint32_t particle);
  bool collide(ode::Vector& u, double t, double h, bool forced, Aftermath& out);
  double separate(Island island, Points x);
  void separate_one_by_one(Island island, ConstPoints x);
  void recall_forces(const Support& support);

  Dynamics& dynamics_;
  scene::ContactMode mode_;
  Geometry geometry_;
  IslandFinder islands_;
  Impacts impacts_;
  RestChooser rest_;
  SupportForces support_forces_;
  PushSolver solver_;
  std::vector<Contact> touching_;
  std::vector<Contact> own_walls_;
  std::vector<std::uint32_t> particles_;
  ode::Vector accelerations_;
  ode::Vector shifts_;  ///< Zero between calls.
};

}  // namespace phasebox::physics
