// Contacts through a step. A moving wall is met in its own frame, where it stands still and the particle's
// path is the difference of the two.

#include <hwy/base.h>

#include <algorithm>

#include "physics/contacts/geometry.hpp"

namespace phasebox::physics {

std::optional<ContactFailure> Geometry::follow_walls(double t, double h) {
  wall_range_ = 0;
  for (Group& group : groups_) {
    if (!group.motion) continue;
    group.track.follow(prescribed_, *group.motion, t, h, tolerance::track * threshold_, slop_);
    if (!std::isfinite(group.track.range())) return {{ContactFailure::wall_undefined, 0, group.first_wall}};
    wall_range_ = std::max(wall_range_, group.track.range());
  }
  return std::nullopt;
}

void Geometry::set_fraction(double fraction) {
  for (Group& group : groups_) {
    if (group.motion) group.pose = group.track.at(fraction);
  }
}

/// Follows a path, up to the share `limit`, until its gap falls to `floor`: anywhere, not at samples. This is
/// Bézier clipping. Along a piece of the path the gap stays above the hull of the clearances of its control
/// points, so it is safe to go as far as that hull does. The contact starts where the path does, and is left
/// at the entry.
HWY_FLATTEN std::optional<double> Geometry::find_entry(Contact& contact, const Path& path, double floor,
                                                       double limit) const {
  double s = 0;
  double length = limit;
  for (int clips = 0; clips < tolerance::most_clips; ++clips) {
    const double end = std::min(s + length, limit);
    const Path piece = path.part(s, end);
    if (s > 0) move_to(piece.points[0], contact);
    const double room = contact.gap - floor;
    double lowest = 0;
    double steepest = 0;
    for (int k = 1; k <= 3; ++k) {
      const double ahead = contact.clearance(piece.points[k]) - floor;
      lowest = std::min(lowest, ahead);
      steepest = std::max(steepest, 3.0 / k * (room - ahead));
    }
    const double safe = lowest == 0 ? 1 : room > 0 ? room / steepest : 0;
    if (safe == 1 && end == limit) return std::nullopt;
    if (safe < 1 && room <= tolerance::entry * slop_) break;
    length = (end - s) * std::max(2 * safe, tolerance::clip_shrink);
    s += safe * (end - s);
  }
  // A path that hugs a curved surface could be clipped for ever. The safe answer is then that it hit.
  return s;
}

/// Only a contact that is closed and still at the start may sink, and it is lifted out afterwards. A particle
/// jammed between walls may stay so, but go no deeper.
HWY_FLATTEN std::optional<double> Geometry::entry(const RowId& id, const Path& path, double limit) const {
  Contact contact = describe(id);
  move_to(path.points[0], contact);
  const bool rests =
      contact.gap < threshold_ && std::abs(glm::dot(contact.normal, path.slope(0))) < threshold_;
  const double depth = rests ? sink(contact) : slop_;
  const double floor = id.is_wall() ? std::min(-depth, contact.gap - tolerance::jammed * slop_)
                                    : std::min(0.0, contact.gap) - depth;
  const std::optional<double> s = find_entry(contact, path, floor, limit);
  if (!s) return s;
  // That is a hair inside. Going back to the surface along the path costs no energy.
  const double overshoot = contact.gap / glm::dot(contact.normal, path.slope(*s));
  return contact.gap < 0 && overshoot > 0 && overshoot < tolerance::overshoot * *s ? *s - overshoot : *s;
}

std::optional<RowId> Geometry::move(std::uint32_t particle, const Vec3& to, Points x) const {
  const Vec3 from = x[particle];
  std::optional<RowId> wall_met;
  double first = 1;
  walls_near(from, model_.radius(particle) + glm::distance(from, to) + threshold_, [&](std::uint32_t wall) {
    const Vec3& offset = pose(wall).position;
    if (const auto share = entry(on_wall(particle, wall), Path::line(from - offset, to - offset), first))
      std::tie(first, wall_met) = std::pair(*share, on_wall(particle, wall));
  });
  x.set(particle, wall_met ? from + first * (to - from) : to);
  return wall_met;
}

std::optional<double> Geometry::wall_hit(const RowId& id, const Path& path, double from, double to) const {
  for (const Track::Piece& piece : track(id.index).pieces()) {
    if (piece.to <= from || piece.from >= to) continue;
    const double start = std::max(from, piece.from);
    Path relative = path.part((start - from) / (1 - from), (piece.to - from) / (1 - from));
    if (wall_range_ > 0 || piece.start.position != Vec3(0))
      relative = relative - piece.path.part((start - piece.from) / (piece.to - piece.from), 1);
    if (const auto share = entry(id, relative, (std::min(to, piece.to) - start) / (piece.to - start)))
      return start + *share * (piece.to - start);
  }
  return std::nullopt;
}

std::optional<double> Geometry::hit(const RowId& id, const Path& path) const {
  const Vec3& p = path.points[0];
  const Vec3 d = path.points[3] - p;
  const auto small = [&](const Vec3& v) { return glm::dot(v, v) <= slop_ * slop_; };
  if (!id.is_collision() || !small(path.slope(0) - d) || !small(path.slope(1) - d)) return entry(id, path);
  // Under equal accelerations, as in a gas, the path is straight.
  const double approach = -glm::dot(p, d);
  if (approach <= 0) return std::nullopt;
  const double reach = model_.radius(id.particle) + model_.radius(id.other);
  const double closest = glm::length(p + std::min(1.0, approach / glm::dot(d, d)) * d);
  if (closest >= reach || closest >= std::min(reach, glm::length(p)) - slop_) return std::nullopt;
  return meeting(p, d, reach);
}

Contact Geometry::wall_ahead(const RowId& id, const Vec3& from, double fraction, const Vec3& to) const {
  const Vec3 start = from + pose(id.index).position - track(id.index).at(fraction).position;
  Contact ahead = contact(id, start);
  const double gap = ahead.gap;
  const bool is_flat = model_.scene().walls[id.index].normal.has_value();
  if (ahead.shape == Contact::Shape::hollow || (!is_flat && gap >= threshold_ && ahead.clearance(to) < 0 &&
                                                !find_entry(ahead, Path::line(start, to), 0, 1)))
    move_to(to, ahead);
  ahead.gap = gap;
  return ahead;
}

}  // namespace phasebox::physics
