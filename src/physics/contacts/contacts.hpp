#pragma once

#include <string>

#include "physics/contacts/position_based.hpp"
#include "physics/contacts/resting.hpp"
#include "physics/contacts/sweep.hpp"

namespace phasebox::physics {

/// All that a lane asks of walls and colliding particles. What it must remember is in the lane's Support.
class Contacts {
 public:
  /// `usual_h` is the lane's whole step.
  Contacts(Dynamics& dynamics, scene::ContactMode mode, double usual_h);

  /// Moves particles out of the walls, and out of each other if `pairs`.
  void clear_overlaps(ode::Vector& u, double t, bool pairs);

  /// Moves a particle in a straight line, stopping at the first wall.
  void move(Points x, double t, std::uint32_t particle, const Vec3& to);

  /// After a method's step, these see to the contacts that rested through it.
  RestingContacts& resting() { return resting_; }

  /// Then this finds the hits within the step, or bounces them.
  SweptStep& sweep() { return sweep_; }

  /// Between steps: resolves impacts, removes overlaps and chooses the support for a step of length h.
  void settle(ode::Vector& u, double t, double h, Support& support, ContactReport& out);

  /// True if a sweep leaves nothing to settle: without forces no contact rests, and the next sweep finds
  /// every impact by itself.
  bool sweeps_suffice() const { return mode_ == scene::ContactMode::swept && !pressed_; }

  /// A position-based method uses this in place of all but the first two functions above.
  PositionBasedContacts& position_based() { return position_based_; }

  /// A sentence for the user, without its full stop.
  std::string explain(const ContactFailure& failure) const;

 private:
  void find_small_islands(ConstPoints x, Pile& pile);
  double potential(const Island& island, ConstPoints x) const;
  void seat(Cluster& cluster, const Support& before, Points x, ContactReport& out);
  bool collide(Island& island, ode::Vector& u, double t, double h, ContactReport& out);

  Dynamics& dynamics_;
  const Model& model_ = dynamics_.model();
  scene::ContactMode mode_;
  double usual_h_;
  bool pressed_;  ///< Something can press a particle against a surface, so that it may rest there.
  Geometry geometry_{dynamics_};
  Projection projection_{geometry_};
  SpeculativeContacts speculative_{geometry_, projection_, usual_h_};
  Impacts impacts_{dynamics_.mobility()};
  RestingContacts resting_{dynamics_, geometry_, usual_h_};
  SweptStep sweep_{dynamics_, geometry_, projection_, speculative_, mode_ == scene::ContactMode::naive};
  PositionBasedContacts position_based_{geometry_, speculative_};

  std::vector<bool> piled_;
  std::vector<Contact> touching_;
  IslandFinder<Contact> islands_;
  std::vector<Island*> small_;
  ode::Vector accelerations_;
};

}  // namespace phasebox::physics
