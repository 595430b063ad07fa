#pragma once

#include <string>

#include "physics/contacts/position_based.hpp"
#include "physics/contacts/resting.hpp"
#include "physics/contacts/sweep.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::physics {

/// All that a lane asks of walls and colliding particles. What it must remember is in the lane's Support.
class Contacts {
 public:
  /// `usual_h` is the lane's whole step.
  Contacts(Dynamics& dynamics, scene::ContactMode mode, double usual_h);

  /// Moves particles out of the walls, and out of each other if `pairs`, without changing their velocities.
  void clear_overlaps(ode::Vector& u, double t, bool pairs);

  /// Moves a particle in a straight line, stopping at the first wall.
  void move(Points x, double t, std::uint32_t particle, const Vec3& to);

  /// After a method's step, and before what follows here: puts `to`, the motion's end, back on the contacts
  /// that rested through it.
  void project(const Motion& motion, const Support& support, ode::Vector& to, Aftermath& out);

  /// For the caution mode: a resting contact that lifts off, slips, sticks or runs off its wall within the
  /// step, and too long before its end. Unless `precise`, only a step too long for a cluster to be held at
  /// all counts.
  std::optional<Contact> change_of_rest(const Motion& motion, const Support& support, bool precise);

  /// For the caution mode: a contact whose gap the step takes below zero.
  std::optional<Contact> penetration(const Motion& motion) { return geometry_.any_penetration(motion); }

  /// Bounces the particles within the step, and solves the piles. `next` gets what those must remember.
  void sweep(const Motion& motion, const Support& support, ode::Vector& to, Pile& next, Aftermath& out);

  /// Between steps: resolves impacts, removes overlaps and chooses the support for a step of length h.
  void settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out);

  /// True if a sweep leaves nothing to settle: without forces no contact rests, and the next sweep finds
  /// every impact by itself.
  bool sweeps_suffice() const { return mode_ == scene::ContactMode::swept && !pressed_; }

  /// A position-based method uses this in place of all but the first two functions above.
  PositionBasedContacts& position_based() { return position_based_; }

  /// A sentence for the user, without its full stop.
  std::string explain(const Impasse& impasse) const;

 private:
  const Model& model() const { return dynamics_.model(); }
  RestChooser::Step rest_step(double h, bool halves) const;
  template <class Change>
  double keeping_linkages(ode::Vector& u, const Change& change);
  void find_small_islands(const ode::Vector& u, Pile& pile);
  double potential(const ode::Vector& u) const;
  bool collide(ode::Vector& u, double t, double h, Aftermath& out);
  std::optional<Contact> strained(const Motion& motion, const Support& support, double fraction);

  Dynamics& dynamics_;
  scene::ContactMode mode_;
  double usual_h_;
  bool pressed_;  ///< Something can press a particle against a surface, so that it may rest there.
  Geometry geometry_;
  Overlaps overlaps_;
  Linkages linkages_;
  IslandFinder islands_;
  Impacts impacts_;
  RestChooser rest_;
  SupportForces support_forces_;
  Sweep sweep_;
  PositionBasedContacts position_based_;

  std::vector<bool> piled_;
  std::vector<Contact> touching_;
  std::vector<Island> small_;
  std::vector<std::uint32_t> particles_;
  std::optional<Contact> jolted_;  ///< By its wall, in the step that was last projected.
  ode::Vector accelerations_;
  ode::Vector applied_;
  ode::Vector between_;
  ode::Vector unchanged_;
};

}  // namespace phasebox::physics
