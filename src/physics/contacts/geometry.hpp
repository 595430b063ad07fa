#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <optional>
#include <vector>

#include "physics/contacts/aftermath.hpp"
#include "physics/contacts/pair_grid.hpp"
#include "physics/contacts/track.hpp"
#include "physics/contacts/walls.hpp"
#include "physics/mobility.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// A step from one state to another.
struct Motion {
  const Model& model;
  const ode::Vector& from;
  const ode::Vector& to;
  double t;
  double h;

  Path path(std::size_t i) const {
    return Path::hermite(model.positions(from)[i], model.velocities(from)[i], model.positions(to)[i],
                         model.velocities(to)[i], h);
  }
};

struct WallHit {
  std::uint32_t wall = 0;
  double fraction = 0;  ///< Of the step.
  bool jump = false;    ///< The wall got there in no time.
};

/// What touches what, and which paths go where they must not. It changes no particle.
class Geometry {
 public:
  /// All three must outlive it.
  Geometry(const Model& model, const Mobility& mobility, Prescribed& prescribed);

  /// Anything closer than this is touching.
  double threshold() const { return threshold_; }

  /// An overlap smaller than this is rounding.
  double slop() const { return slop_; }

  /// How far a contact that is closed and still may sink, since a step can only approximate its surface.
  double sink(const Contact& contact) const;

  double radius(std::uint32_t particle) const { return model_.radius(particle); }

  // Walls at one moment.

  /// Puts the moving walls where they are at time t.
  void set_time(double t);

  const Pose& wall_pose(std::uint32_t wall) const { return groups_[group_of_wall_[wall]].pose; }

  Contact wall_contact(std::uint32_t particle, std::uint32_t wall, const Vec3& position) const;

  /// Appends the contacts of one particle with the walls it touches.
  void touching_walls(std::uint32_t particle, const Vec3& position, std::vector<Contact>& out) const;

  /// Where walls join, the end of one lies in the surface of the next. Its slanted normal would make a bump
  /// that is not there. This looks at one particle's contacts, from `first` on.
  void drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const;

  /// Replaces `out` with all contacts, except those of a pile with the walls and with itself.
  void touching(ConstPoints x, const std::vector<bool>& piled, std::vector<Contact>& out);

  /// Where a particle stops if it is moved in a straight line: at `to`, or at the first wall.
  Vec3 stop_at_walls(std::uint32_t particle, const Vec3& from, const Vec3& to) const;

  /// True if a particle that rested on a wall's face is now beyond its end, with no other wall to carry on.
  bool ran_off(const Contact& rest, const Vec3& position) const;

  // Walls through a step.

  /// Works out the walls' tracks, which all that follows needs.
  std::optional<Impasse> follow_walls(double t, double h);

  /// Puts the moving walls where they are at this fraction of the step.
  void set_fraction(double fraction);
  Pose wall_pose(std::uint32_t wall, double fraction) const;

  bool wall_jumps(std::uint32_t wall) const {
    return std::ranges::any_of(groups_[group_of_wall_[wall]].track.pieces(), &Track::Piece::jump);
  }

  /// Half the furthest that any wall moves in the step.
  double wall_range() const {
    double range = 0;
    for (const Group& group : groups_) range = std::max(range, group.track.range());
    return range;
  }

  /// Over the whole step.
  Vec3 mean_wall_velocity(std::uint32_t wall) const {
    return groups_[group_of_wall_[wall]].track.mean_velocity();
  }

  /// True if the ends of the step do not tell how the wall moves in between.
  bool wall_shakes(std::uint32_t wall) const {
    return groups_[group_of_wall_[wall]].track.pieces().size() > 1;
  }

  /// Calls visit(wall) for each wall that comes within `distance` of `center` during the step, or may.
  template <class Visit>
  void walls_in_reach(const Vec3& center, double distance, const Visit& visit) const {
    for (const Group& group : groups_)
      group.walls.near(center - group.track.center(), distance + group.track.range(), visit);
  }

  /// The same for the walls that a particle may come within `margin` of on a path, the first ones first.
  /// `visit` may cut the path short, and is then spared the walls beyond.
  template <class Visit>
  void walls_along(std::uint32_t particle, const Path& path, double margin, const Visit& visit) const {
    for (const Group& group : groups_) {
      const Vec3 middle = group.track.center();
      const double distance = model_.radius(particle) + margin + group.track.range() +
                              tolerance::skin * slop_ + (group.motion ? threshold_ : 0);
      if (group.motion) group.walls.along(path - Path{{middle, middle, middle, middle}}, distance, visit);
      if (!group.motion) group.walls.along(path, distance, visit);
    }
  }

  /// A quick test for a straight move. In a crowd it is false for nearly all.
  bool may_meet_a_wall(std::uint32_t particle, const Vec3& from, const Vec3& to, double margin) const {
    const Vec3 move = glm::abs(to - from);
    bool near = false;
    walls_in_reach(from, model_.radius(particle) + margin + move.x + move.y + move.z + threshold_,
                   [&](std::uint32_t /*wall*/) { near = true; });
    return near;
  }

  /// Where a path first enters a wall. It runs from the fraction `from` of the step to its end, and is
  /// followed up to `to`.
  std::optional<WallHit> wall_hit(std::uint32_t particle, std::uint32_t wall, const Path& path, double from,
                                  double to = 1, bool locate = true) const;

  /// The contact that a particle must respect on a straight way between two positions: the one that it meets,
  /// or else one that it is clear of.
  Contact wall_ahead(std::uint32_t particle, std::uint32_t wall, const Vec3& from, const Vec3& to) const;

  /// Some contact whose gap the motion takes below zero, as it stands at the motion's end.
  std::optional<Contact> any_penetration(const Motion& motion);

  // Pairs.

  bool can_collide(std::uint32_t a, std::uint32_t b) const {
    return (mobility_.moves(a) || mobility_.moves(b)) && model_.radius(a) + model_.radius(b) > 0;
  }
  Contact pair_contact(std::uint32_t a, std::uint32_t b, const Vec3& relative_position) const;

  /// The fraction of a's path, as seen from b, at which the two first meet.
  std::optional<double> pair_hit(std::uint32_t a, std::uint32_t b, const Path& path) const;

  // Ropes.

  std::uint32_t rope_count() const { return static_cast<std::uint32_t>(model_.contents().ropes.size()); }
  Contact rope_contact(std::uint32_t rope) const;  ///< Not yet measured.
  Contact rope_contact(std::uint32_t rope, ConstPoints x) const;

  /// The fraction of a path, of its first end as seen from the other, at which it goes taut.
  std::optional<double> rope_hit(const Contact& rope, const Path& path) const;

 private:
  /// Walls that move as one, or that stand still.
  struct Group {
    Walls walls;
    std::optional<std::uint32_t> motion;
    std::uint32_t first_wall = 0;
    Pose pose{};
    Track track{};
  };

  template <class Visit>
  void walls_near(const Vec3& center, double distance, const Visit& visit) const {
    for (const Group& group : groups_) group.walls.near(center - group.pose.position, distance, visit);
  }

  Contact contact_at(std::uint32_t particle, std::uint32_t wall, const Vec3& position,
                     const Pose& pose) const;
  void move_to(const Vec3& position, Contact& contact) const;
  double floor_of(const Contact& start, const Path& path) const;
  std::optional<Entry> find_entry(Contact contact, const Path& path, double floor,
                                  std::optional<double> resolution) const;
  std::optional<Entry> wall_entry(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                  std::optional<double> resolution) const;
  std::optional<Entry> pair_entry(std::uint32_t a, std::uint32_t b, const Path& path,
                                  std::optional<double> resolution) const;

  const Model& model_;
  const Mobility& mobility_;
  Prescribed& prescribed_;
  double threshold_;
  double slop_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> group_of_wall_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
};

}  // namespace phasebox::physics
