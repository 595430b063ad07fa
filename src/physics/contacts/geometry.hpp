#pragma once

#include <optional>
#include <vector>

#include "physics/contacts/pair_grid.hpp"
#include "physics/contacts/path.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// A step from one state to another.
struct Motion {
  const Model& model;
  const ode::Vector& from;
  const ode::Vector& to;
  double h;

  Path path(std::size_t i) const {
    return Path::hermite(model.positions(from)[i], model.velocities(from)[i], model.positions(to)[i],
                         model.velocities(to)[i], h);
  }
};

struct WallHit {
  std::uint32_t wall;
  Entry entry;
};

/// What touches what, and which paths go where they must not. It changes no state.
class Geometry {
 public:
  /// Both must outlive it.
  Geometry(const Model& model, const Mobility& mobility);

  /// Anything closer than this is touching: the contact threshold.
  double threshold() const { return threshold_; }

  /// An overlap smaller than this is rounding.
  double slop() const { return slop_; }

  Contact wall_contact(std::uint32_t particle, std::uint32_t wall, const Vec3& position) const;

  /// Appends the contacts of one particle with the walls it touches.
  void touching_walls(std::uint32_t particle, const Vec3& position, std::vector<Contact>& out) const;

  /// Replaces `out` with all contacts: the pairs, then the walls, particle by particle.
  void touching(ConstPoints x, std::vector<Contact>& out);

  /// The first place where a path enters a wall.
  std::optional<WallHit> first_wall_hit(std::uint32_t particle, const Path& path) const;

  /// Some contact whose gap the motion takes below zero, as it stands at the motion's end.
  std::optional<Contact> any_penetration(const Motion& motion);

  /// True if a particle that rested on a wall's face is now beyond its end, with no other wall to carry on.
  bool ran_off(const Contact& rest, const Vec3& position) const;

 private:
  Contact pair_contact(std::uint32_t a, std::uint32_t b, const Vec3& relative_position) const;
  bool can_collide(std::uint32_t a, std::uint32_t b) const;
  double allowed_depth(const Contact& start, const Path& path) const;
  std::optional<Entry> wall_entry(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                  std::optional<double> resolution) const;
  void drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const;

  const Model& model_;
  const Mobility& mobility_;
  double threshold_;
  double slop_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
};

}  // namespace phasebox::physics
