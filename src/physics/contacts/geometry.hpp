#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "physics/contacts/contact.hpp"
#include "physics/contacts/islands.hpp"
#include "physics/contacts/pair_grid.hpp"
#include "physics/contacts/report.hpp"
#include "physics/contacts/track.hpp"
#include "physics/contacts/walls.hpp"
#include "physics/dynamics.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// A step from one state to another.
struct Motion {
  const ode::Vector& from;
  const ode::Vector& to;
  double t;
  double h;
};

using Island = IslandOf<Contact>;

/// The particles that rods, wires and ropes tie together. A blow on one of them acts on all.
using Linkage = IslandOf<RowId>;

inline RowId on_wall(std::uint32_t particle, std::uint32_t wall) { return {particle, Row::ground, wall}; }

/// What touches what, and which paths go where they must not. It changes no particle.
class Geometry {
 public:
  /// The dynamics must outlive it.
  explicit Geometry(Dynamics& dynamics);

  const Model& model() const { return model_; }
  const Mobility& mobility() const { return mobility_; }
  const IslandFinder<RowId>& linkages() const { return linkages_; }

  /// Anything closer than this is touching.
  double threshold() const { return threshold_; }

  /// An overlap smaller than this is rounding.
  double slop() const { return slop_; }

  /// How far a contact that is closed and still may sink, since a step can only approximate its surface.
  double sink(const Contact& contact) const;

  /// The length that an overlap is judged by: the smaller radius that is not 0.
  double size(const RowId& id) const {
    const auto [small, large] = std::minmax({model_.radius(id.particle), model_.radius(id.second())});
    return small > 0 ? small : large > 0 ? large : tolerance::size_of_a_point * threshold_;
  }

  bool can_collide(std::uint32_t a, std::uint32_t b) const {
    return (mobility_.moves(a) || mobility_.moves(b)) && model_.radius(a) + model_.radius(b) > 0;
  }

  /// The pairs that can collide and whose balls overlap. ball_of(i) is one that holds a particle on its whole
  /// way. The pairs, the balls and their grid, are valid until the next call.
  template <class BallOf>
  std::vector<RowId>& find_pairs(const BallOf& ball_of) {
    place_balls(ball_of);
    return overlapping_pairs();
  }
  /// Its two halves. ball_of is also asked about the particles that are not there.
  template <class BallOf>
  void place_balls(const BallOf& ball_of) {
    balls_.resize(model_.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < balls_.size(); ++i) {
      balls_[count] = ball_of(i);
      count += mobility_.present(i) ? 1 : 0;
    }
    balls_.resize(count);
  }
  std::vector<RowId>& overlapping_pairs();
  std::span<const PairGrid::Ball> balls() const { return balls_; }
  PairGrid& grid() { return grid_; }

  // At one moment.

  /// Puts the moving walls where they are at time t.
  void set_time(double t);
  const Pose& pose(std::uint32_t wall) const { return groups_[group_of_wall_[wall]].pose; }

  /// A link's gap is 0 here, so that it keeps its drift, which is some lanes' lesson.
  Contact contact(const RowId& id, ConstPoints x) const;
  Contact contact(const RowId& id, const Vec3& relative_position) const;  ///< Of any but a link.
  void measure(std::span<Contact> contacts, ConstPoints x, ConstPoints v = {}) const;

  /// Appends a linkage's links, and the ropes that have less than this slack.
  void append_ties(const Linkage& linkage, ConstPoints x, double slack, std::vector<Contact>& out) const;

  /// Appends the contacts of one particle with the walls it touches.
  void touching_walls(std::uint32_t particle, const Vec3& position, std::vector<Contact>& out) const;

  /// Where walls join, the end of one lies in the surface of the next. Its slanted normal would make a bump
  /// that is not there. This looks at one particle's contacts, from `first` on.
  void drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const;

  /// Replaces `out` with all contacts, except those of a pile with the walls and with itself. Without
  /// `pairs`, particles do not touch each other; with it, they count as larger by the share `margin`.
  void touching(ConstPoints x, const std::vector<bool>& piled, bool pairs, std::vector<Contact>& out,
                double margin);

  /// Moves a particle in a straight line, as far as the first wall. Returns that, if there is one.
  std::optional<RowId> move(std::uint32_t particle, const Vec3& to, Points x) const;

  /// True if a particle that rested on a wall's face is now beyond its end, with no other wall to carry on.
  bool ran_off(const Contact& rest, const Vec3& position) const;

  // Through a step.

  /// Works out the walls' tracks, which all that follows needs.
  std::optional<ContactFailure> follow_walls(double t, double h);
  const Track& track(std::uint32_t wall) const { return groups_[group_of_wall_[wall]].track; }
  double wall_range() const { return wall_range_; }  ///< Half the furthest that any wall moves.

  /// Puts the moving walls where they are at this fraction of the step.
  void set_fraction(double fraction);

  /// A quick test, which in a gas or a pile is false for nearly all.
  bool may_meet_a_wall(const Vec3& center, double radius) const {
    return std::ranges::any_of(groups_, [&](const Group& group) {
      return group.walls.may_reach(center - group.track.center(), radius + group.track.range() + threshold_);
    });
  }

  /// Calls visit(wall) for each wall that a particle may come within `margin` of on a path, the first ones
  /// first. `visit` may cut the path short, and is then spared the walls beyond.
  template <class Visit>
  void walls_along(std::uint32_t particle, const Path& path, double margin, const Visit& visit) const {
    const double distance = model_.radius(particle) + margin + tolerance::skin * slop_;
    for (const Group& group : groups_) {
      if (!group.motion) {
        group.walls.along(path, distance, visit);
        continue;
      }
      const Path middle = Path::line(group.track.center(), group.track.center());
      group.walls.along(path - middle, distance + group.track.range() + threshold_, visit);
    }
  }

  /// The fraction of the step at which a path first enters a wall. It runs from the fraction `from` to the
  /// step's end, and is followed up to `to`.
  std::optional<double> wall_hit(const RowId& id, const Path& path, double from, double to = 1) const;

  /// The share of a path, of one particle as seen from another or from a rope's fixed end, at which they hit.
  std::optional<double> hit(const RowId& id, const Path& path) const;

  /// The contact that a particle must respect on a straight way, which began at this fraction of the step:
  /// the one that it meets, or else one that it is clear of. Its gap is that at `from`.
  Contact wall_ahead(const RowId& id, const Vec3& from, double fraction, const Vec3& to) const;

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

  Contact describe(const RowId& id) const;
  void move_to(const Vec3& position, Contact& contact) const;
  std::optional<double> find_entry(Contact& contact, const Path& path, double floor, double limit) const;
  std::optional<double> entry(const RowId& id, const Path& path, double limit = 1) const;

  const Model& model_;
  const Mobility& mobility_;
  Prescribed& prescribed_;
  Constraints* constraints_;
  double threshold_ = 0;
  double slop_ = 0;
  double wall_range_ = 0;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> group_of_wall_;
  IslandFinder<RowId> linkages_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
  std::vector<RowId> pairs_;
};

}  // namespace phasebox::physics
