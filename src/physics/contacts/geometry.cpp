#include "physics/contacts/geometry.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

/// A point particle on a wall of no thickness would be on neither side, so the two keep this many slops
/// apart.
constexpr double skin = 8;

/// The largest coordinate that contacts must cope with, which sets the size of rounding errors.
double extent_of(const Model& model) {
  double extent = ode::max_norm(ode::ConstSpan(model.start()).first(3 * model.size()));
  for (const scene::Wall& wall : model.scene().walls) {
    extent = std::max({extent, glm::length(wall.from), glm::length(wall.to)});
  }
  return std::max(extent, model.scene().contacts.threshold);
}

Vec3 flattened(const Vec3& v) { return {v.x, v.y, 0}; }

}  // namespace

Geometry::Geometry(const Model& model, const Mobility& mobility) : model_(model), mobility_(mobility) {
  const double extent = extent_of(model);
  const double threshold = model.scene().contacts.threshold;
  // Far below the threshold, yet at least 50 times the rounding of a coordinate.
  slop_ = std::clamp(1e-5 * threshold, 1e-14 * extent, 1e-9 * extent);
  threshold_ = std::max(threshold, 100 * slop_);
}

Contact Geometry::wall_contact(std::uint32_t particle, std::uint32_t wall, const Vec3& position) const {
  const scene::Wall& shape = model_.scene().walls[wall];
  Contact contact{.particle = particle,
                  .other = wall,
                  .point = shape.from,
                  .normal = shape.normal.value_or(Vec3(0, 1, 0)),
                  .reach = model_.radius(particle),
                  .inverse_mass = mobility_.inverse_mass[particle],
                  .restitution = shape.restitution,
                  .friction = shape.friction};
  if (!shape.normal) {
    contact.reach = std::max(contact.reach + shape.thickness / 2, skin * slop_);
    const Vec3 along = flattened(shape.to - shape.from);
    const double squared_length = glm::dot(along, along);
    if (squared_length > 0) {
      // A centre exactly on the wall counts as above it.
      const Vec3 up = Vec3(-along.y, along.x, 0) / std::copysign(std::sqrt(squared_length), along.x);
      contact.normal = glm::dot(up, position - shape.from) >= 0 ? up : -up;
    }
    const double progress = glm::dot(position - shape.from, along);
    if (progress <= 0 || progress >= squared_length) {
      contact.shape = Contact::Shape::end;
      contact.point = progress <= 0 ? shape.from : shape.to;
    }
  }
  contact.measure(position);
  return contact;
}

Contact Geometry::pair_contact(std::uint32_t a, std::uint32_t b, const Vec3& relative_position) const {
  Contact contact{.particle = a,
                  .other = b,
                  .shape = Contact::Shape::pair,
                  .normal = {-1, 0, 0},
                  .reach = model_.radius(a) + model_.radius(b),
                  .inverse_mass = mobility_.inverse_mass[a],
                  .other_inverse_mass = mobility_.inverse_mass[b],
                  .restitution = model_.scene().contacts.restitution};
  contact.measure(relative_position);
  return contact;
}

bool Geometry::can_collide(std::uint32_t a, std::uint32_t b) const {
  return (mobility_.moves(a) || mobility_.moves(b)) && model_.radius(a) + model_.radius(b) > 0;
}

/// Where walls join, the end of one lies in the surface of the next. Its slanted normal would make a bump
/// that is not there.
void Geometry::drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const {
  const auto hides = [&](const Contact& cover, const Contact& end) {
    return glm::dot(cover.normal, end.point - cover.point) + end.reach - cover.reach <= slop_;
  };
  for (std::size_t i = contacts.size(); i-- > first;) {
    if (contacts[i].shape != Contact::Shape::end) continue;
    for (std::size_t j = first; j < contacts.size(); ++j) {
      if (j != i && hides(contacts[j], contacts[i])) {
        contacts.erase(contacts.begin() + static_cast<std::ptrdiff_t>(i));
        break;
      }
    }
  }
}

void Geometry::touching_walls(std::uint32_t particle, const Vec3& position, std::vector<Contact>& out) const {
  const std::size_t first = out.size();
  model_.walls().near(position, model_.radius(particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact contact = wall_contact(particle, wall, position);
    if (contact.gap < threshold_) out.push_back(contact);
  });
  if (out.size() > first + 1) drop_hidden_ends(out, first);
}

void Geometry::touching(ConstPoints x, std::vector<Contact>& out) {
  out.clear();
  if (model_.scene().contacts.particles) {
    balls_.resize(x.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      if (mobility_.present(i)) balls_[count++] = {x[i], model_.radius(i) + threshold_ / 2, i};
    }
    balls_.resize(count);
    for (const auto& [a, b] : grid_.overlaps(balls_)) {
      if (can_collide(a, b)) out.push_back(pair_contact(a, b, x[a] - x[b]));
    }
  }
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    if (model_.walls().any_near(x[i], model_.radius(i) + 2 * threshold_) && mobility_.moves(i))
      touching_walls(i, x[i], out);
  }
}

/// A contact that is closed and still at the start may sink by up to the threshold, since the step can only
/// approximate its surface. It is lifted out afterwards. Any other must not overlap at all.
double Geometry::allowed_depth(const Contact& start, const Path& path) const {
  const double parting = 3 * glm::dot(start.normal, path.points[1] - path.points[0]);
  if (start.gap >= threshold_ || std::abs(parting) >= threshold_) return slop_;
  const bool solid = !start.is_pair() && model_.scene().walls[start.other].normal;
  return solid ? threshold_ / 2 : std::min(threshold_, start.reach) / 2;
}

std::optional<Entry> Geometry::wall_entry(std::uint32_t particle, std::uint32_t wall, const Path& path,
                                          std::optional<double> resolution) const {
  const auto nearest = [&](const Vec3& position) { return wall_contact(particle, wall, position); };
  const Contact start = nearest(path.points[0]);
  // A particle jammed between walls overlaps them. It may stay so, but go no deeper.
  const double floor = std::min(-allowed_depth(start, path), start.gap - slop_ / 8);
  return EntryFinder(nearest, floor, resolution).search(path);
}

std::optional<WallHit> Geometry::first_wall_hit(std::uint32_t particle, const Path& path) const {
  std::optional<WallHit> first;
  model_.walls().near(path.points[0], model_.radius(particle) + path.range() + threshold_,
                      [&](std::uint32_t wall) {
                        const auto entry = wall_entry(particle, wall, path, slop_ / 8);
                        if (entry && (!first || entry->fraction < first->entry.fraction))
                          first = {wall, *entry};
                      });
  return first;
}

std::optional<Contact> Geometry::any_penetration(const Motion& motion) {
  std::optional<Contact> found;
  balls_.clear();
  for (std::uint32_t i = 0; i < model_.size() && !found; ++i) {
    if (!mobility_.present(i)) continue;
    const Path path = motion.path(i);
    const double range = model_.radius(i) + path.range();
    if (model_.scene().contacts.particles) balls_.push_back({path.points[0], range, i});
    if (!mobility_.moves(i)) continue;
    model_.walls().near(path.points[0], range + threshold_, [&](std::uint32_t wall) {
      if (found || !wall_entry(i, wall, path, std::nullopt)) return;
      // Measured from the side it came from, so that a gap beyond a thin wall is negative.
      found = wall_contact(i, wall, path.points[0]);
      found->measure(path.points[3]);
    });
  }
  if (found) return found;

  for (const auto& [a, b] : grid_.overlaps(balls_)) {
    if (!can_collide(a, b)) continue;
    const Path path = motion.path(a) - motion.path(b);
    const auto nearest = [this, a = a, b = b](const Vec3& position) { return pair_contact(a, b, position); };
    const Contact start = nearest(path.points[0]);
    const double floor = std::min(0.0, start.gap) - allowed_depth(start, path);
    if (EntryFinder(nearest, floor, std::nullopt).search(path)) return nearest(path.points[3]);
  }
  return std::nullopt;
}

bool Geometry::ran_off(const Contact& rest, const Vec3& position) const {
  if (rest.shape != Contact::Shape::face) return false;
  const Contact now = wall_contact(rest.particle, rest.other, position);
  if (now.shape == Contact::Shape::face) return false;
  const Vec3 d = flattened(position - now.point);
  if (glm::length(d - glm::dot(d, rest.normal) * rest.normal) < threshold_) return false;
  bool carried = false;
  model_.walls().near(position, model_.radius(rest.particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact next = wall_contact(rest.particle, wall, position);
    carried = carried || (next.gap < threshold_ && glm::distance(next.normal, rest.normal) < 1e-9);
  });
  return !carried;
}

}  // namespace phasebox::physics
