// Contacts through a step. A moving wall is met in its own frame, where it stands still and the particle's
// path is the difference of the two.

#include <hwy/base.h>

#include <algorithm>

#include "physics/contacts/geometry.hpp"

namespace phasebox::physics {

std::optional<Impasse> Geometry::follow_walls(double t, double h) {
  for (Group& group : groups_) {
    if (!group.motion) continue;
    // Well within what a particle that rides on the wall may sink.
    group.track.follow(prescribed_, *group.motion, t, h, threshold_ / 16);
    if (!std::isfinite(group.track.range()))
      return Impasse{.cause = Impasse::Cause::wall_undefined, .wall = group.first_wall};
  }
  return std::nullopt;
}

void Geometry::set_fraction(double fraction) {
  for (Group& group : groups_) {
    if (group.motion) group.pose = group.track.at(fraction);
  }
}

Pose Geometry::wall_pose(std::uint32_t wall, double fraction) const {
  const Group& group = groups_[group_of_wall_[wall]];
  return group.motion ? group.track.at(fraction) : Pose();
}

/// Only a contact that is closed and still at the start may sink. It is lifted out afterwards.
double Geometry::allowed_depth(const Contact& start, const Path& path) const {
  const double parting = glm::dot(start.normal, path.slope(0));
  return start.gap >= threshold_ || std::abs(parting) >= threshold_ ? slop_ : sink(start);
}

/// The path is in the wall's frame.
std::optional<Entry> Geometry::wall_entry(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                          std::optional<double> resolution) const {
  const auto nearest = [&](const Vec3& position) { return contact_at(particle, wall, position, {}); };
  const Contact start = nearest(path.points[0]);
  // A particle jammed between walls overlaps them. It may stay so, but go no deeper.
  const double floor = std::min(-allowed_depth(start, path), start.gap - slop_ / 8);
  return EntryFinder(nearest, floor, resolution).search(path);
}

std::optional<WallHit> Geometry::wall_hit(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                          double from, bool locate) const {
  const std::optional<double> resolution = locate ? std::optional(slop_ / 8) : std::nullopt;
  const Group& group = groups_[group_of_wall_[wall]];
  if (!group.motion) {
    const auto entry = wall_entry(particle, wall, path, resolution);
    return entry ? std::optional(WallHit{wall, from + entry->fraction * (1 - from)}) : std::nullopt;
  }
  for (const Track::Piece& piece : group.track.pieces()) {
    if (piece.to <= from) continue;
    const double start = std::max(from, piece.from);
    const Path relative = path.part((start - from) / (1 - from), (piece.to - from) / (1 - from)) -
                          piece.path.part((start - piece.from) / (piece.to - piece.from), 1);
    if (const auto entry = wall_entry(particle, wall, relative, resolution))
      return WallHit{wall, start + entry->fraction * (piece.to - start), piece.jump};
  }
  return std::nullopt;
}

Contact Geometry::wall_ahead(std::uint32_t particle, std::uint32_t wall, const Vec3& from,
                             const Vec3& to) const {
  const Contact start = wall_contact(particle, wall, from);
  if (start.shape == Contact::Shape::hollow) return wall_contact(particle, wall, to);
  if (start.gap < threshold_ || start.clearance(to) >= 0 || model_.scene().walls[wall].normal) return start;
  const auto nearest = [&](const Vec3& position) { return wall_contact(particle, wall, position); };
  const auto entry = EntryFinder(nearest, 0.0, sink(start)).search(Path::line(from, to));
  return nearest(entry ? entry->position : to);
}

HWY_NOINLINE std::optional<Entry> Geometry::pair_entry(std::uint32_t a, std::uint32_t b, const Path& path,
                                                       std::optional<double> resolution) const {
  const auto nearest = [&](const Vec3& position) { return pair_contact(a, b, position); };
  const Contact start = nearest(path.points[0]);
  return EntryFinder(nearest, std::min(0.0, start.gap) - allowed_depth(start, path), resolution).search(path);
}

std::optional<double> Geometry::pair_hit(std::uint32_t a, std::uint32_t b, const Path& path) const {
  const double reach = model_.radius(a) + model_.radius(b);
  const Vec3& p = path.points[0];
  const Vec3 d = path.points[3] - p;
  const auto small = [&](const Vec3& v) { return glm::dot(v, v) <= slop_ * slop_; };
  if (!small(path.slope(0) - d) || !small(path.slope(1) - d)) {
    const auto entry = pair_entry(a, b, path, std::min(threshold_, reach) / 8);
    return entry ? std::optional(entry->fraction) : std::nullopt;
  }
  // Under equal accelerations, as in a gas, the path is straight: |p + s d| = reach is a quadratic.
  const double approach = -glm::dot(p, d);
  if (approach <= 0) return std::nullopt;
  const double closest = glm::length(p + std::min(1.0, approach / glm::dot(d, d)) * d);
  if (closest >= reach || closest >= std::min(reach, glm::length(p)) - slop_) return std::nullopt;
  const double excess = glm::dot(p, p) - reach * reach;
  if (excess <= 0) return 0.0;
  // In this form the root keeps its digits however long the path is.
  const double miss = glm::length(p + approach / glm::dot(d, d) * d);
  return excess / (approach + std::sqrt(glm::dot(d, d) * (reach - miss) * (reach + miss)));
}

std::optional<Contact> Geometry::any_penetration(const Motion& motion) {
  std::optional<Contact> found;
  balls_.clear();
  for (std::uint32_t i = 0; i < model_.size() && !found; ++i) {
    if (!mobility_.present(i)) continue;
    const Path path = motion.path(i);
    const double range = model_.radius(i) + path.range();
    if (model_.scene().contacts.particles) balls_.push_back({path.center(), range, i});
    if (!mobility_.moves(i)) continue;
    walls_in_reach(path.center(), range + threshold_, [&](std::uint32_t wall) {
      if (found || !wall_hit(i, wall, path, 0, false)) return;
      // Measured from the side it came from, so that a gap beyond a thin wall is negative.
      found = contact_at(i, wall, path.points[0], wall_pose(wall, 0));
      found->wall = wall_pose(wall, 1);
      found->measure(path.points[3]);
    });
  }
  if (found) return found;

  for (const auto& [a, b] : grid_.overlaps(balls_)) {
    if (!can_collide(a, b)) continue;
    const Path path = motion.path(a) - motion.path(b);
    if (pair_entry(a, b, path, std::nullopt)) return pair_contact(a, b, path.points[3]);
  }
  return std::nullopt;
}

}  // namespace phasebox::physics
