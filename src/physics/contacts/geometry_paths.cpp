// Contacts through a step. A moving wall is met in its own frame, where it stands still and the particle's
// path is the difference of the two.

#include <hwy/base.h>

#include <algorithm>
#include <array>

#include "physics/contacts/geometry.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

std::optional<Impasse> Geometry::follow_walls(double t, double h) {
  for (Group& group : groups_) {
    if (!group.motion) continue;
    group.track.follow(prescribed_, *group.motion, t, h, tolerance::track * threshold_, slop_);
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

/// The gap below which a path has gone in. Only a contact that is closed and still at the start may sink, and
/// it is lifted out afterwards. A particle jammed between walls may stay so, but go no deeper.
double Geometry::floor_of(const Contact& start, const Path& path) const {
  const double parting = glm::dot(start.normal, path.slope(0));
  const double depth = start.gap >= threshold_ || std::abs(parting) >= threshold_ ? slop_ : sink(start);
  return start.is_wall() ? std::min(-depth, start.gap - slop_ / 8) : std::min(0.0, start.gap) - depth;
}

/// Follows a path until its gap falls below `floor`: anywhere, not at samples. If its control points are all
/// clear of the obstacle, as seen from the contact nearest to its middle, so is the path. If not, each part
/// of it is asked the same question. An entry is located to within `resolution`, or with none only detected.
HWY_NOINLINE std::optional<Entry> Geometry::find_entry(Contact contact, const Path& path, double floor,
                                                       std::optional<double> resolution) const {
  int cuts_left = 500;  // Locating one entry to rounding takes up to 100.
  const auto search = [&](const auto& self, const Path& piece, double start,
                          double length) -> std::optional<Entry> {
    move_to(piece.at(0.5), contact);
    std::array<double, 4> room{};
    std::ranges::transform(piece.points, room.begin(),
                           [&](const Vec3& p) { return contact.clearance(p) - floor; });
    if (std::ranges::min(room) >= 0) return std::nullopt;
    const bool known = resolution ? 2 * piece.range() < *resolution : contact.gap < floor;
    // A path that hugs a curved surface could be cut for ever. The safe answer is then that it hit.
    if (known || --cuts_left <= 0) return Entry{start, piece.points[0]};

    // A nearly straight way through a flat face is cut on either side of the crossing, and any other in half.
    std::array<double, 4> cuts{0, 0.5, 1, 1};
    const double fall = room[0] - room[3];
    const double bulge = std::abs(room[0] - fall / 3 - room[1]) + std::abs(room[3] + fall / 3 - room[2]);
    if (resolution && contact.shape == Contact::Shape::face && room[0] >= 0 && room[3] < 0 &&
        bulge < fall / 8) {
      const double doubt = bulge / fall + 1e-3;
      cuts = {0, std::max(room[0] / fall - doubt, 0.0), std::min(room[0] / fall + doubt, 1.0), 1};
    }
    for (std::size_t k = 0; k < 3; ++k) {
      if (cuts[k] == cuts[k + 1]) continue;
      if (const auto entry = self(self, piece.part(cuts[k], cuts[k + 1]), start + cuts[k] * length,
                                  (cuts[k + 1] - cuts[k]) * length))
        return entry;
    }
    return std::nullopt;
  };
  return search(search, path, 0, 1);
}

/// The path is in the wall's frame.
std::optional<Entry> Geometry::wall_entry(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                          std::optional<double> resolution) const {
  const Contact start = contact_at(particle, wall, path.points[0], {});
  return find_entry(start, path, floor_of(start, path), resolution);
}

std::optional<WallHit> Geometry::wall_hit(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                          double from, double to, bool locate) const {
  const std::optional<double> resolution = locate ? std::optional(slop_ / 8) : std::nullopt;
  const Group& group = groups_[group_of_wall_[wall]];
  if (!group.motion) {
    const Contact start = contact_at(particle, wall, path.points[0], {});
    const auto entry =
        find_entry(start, path.part(0, (to - from) / (1 - from)), floor_of(start, path), resolution);
    return entry ? std::optional(WallHit{wall, from + entry->fraction * (to - from)}) : std::nullopt;
  }
  for (const Track::Piece& piece : group.track.pieces()) {
    if (piece.to <= from || piece.from >= to) continue;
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
  const auto entry = find_entry(start, Path::line(from, to), 0, sink(start));
  return wall_contact(particle, wall, entry ? entry->position : to);
}

std::optional<Entry> Geometry::pair_entry(std::uint32_t a, std::uint32_t b, const Path& path,
                                          std::optional<double> resolution) const {
  const Contact start = pair_contact(a, b, path.points[0]);
  return find_entry(start, path, floor_of(start, path), resolution);
}

std::optional<double> Geometry::rope_hit(const Contact& rope, const Path& path) const {
  Contact start = rope;
  start.measure(path.points[0]);
  const auto entry = find_entry(start, path, floor_of(start, path), slop_ / 8);
  return entry && rope.response() > 0 ? std::optional(entry->fraction) : std::nullopt;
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
    walls_along(i, path, 0, [&](std::uint32_t wall) {
      if (found || !wall_hit(i, wall, path, 0, 1, false)) return;
      // Measured from the side it came from, so that a gap beyond a thin wall is negative.
      found = contact_at(i, wall, path.points[0], wall_pose(wall, 0));
      found->wall = wall_pose(wall, 1);
      found->measure(path.points[3]);
    });
  }
  if (found) return found;

  for (std::uint32_t k = 0; k < rope_count(); ++k) {
    const Contact rope = rope_contact(k, model_.positions(motion.to));
    if (rope_hit(rope, rope.is_pair() ? motion.path(rope.particle) - motion.path(rope.other)
                                      : motion.path(rope.particle)))
      return rope;
  }

  for (const auto& [a, b] : grid_.overlaps(balls_)) {
    if (!can_collide(a, b)) continue;
    const Path path = motion.path(a) - motion.path(b);
    if (pair_entry(a, b, path, std::nullopt)) return pair_contact(a, b, path.points[3]);
  }
  return std::nullopt;
}

}  // namespace phasebox::physics
