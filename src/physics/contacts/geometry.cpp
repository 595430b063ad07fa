// Contacts at one moment. geometry_paths.cpp follows them through a step.

#include "physics/contacts/geometry.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <ranges>

namespace phasebox::physics {
namespace {

/// A point particle on a wall of no thickness would be on neither side, so the two keep this many slops
/// apart.
constexpr double skin = 8;

/// The size of the coordinates that contacts must cope with, which sets that of rounding errors. The median
/// particle counts, since one that is far away must not blur everybody's contacts.
double extent_of(const Model& model) {
  std::vector<double> sizes;
  for (std::size_t i = 0; i < model.size(); ++i) {
    const Vec3 x = glm::abs(model.positions(model.start())[i]);
    sizes.push_back(std::max({x.x, x.y, x.z}));
  }
  const auto median = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::ranges::nth_element(sizes, median);
  double extent = sizes.empty() ? 0 : *median;
  for (const scene::Wall& wall : model.scene().walls)
    extent = std::max({extent, glm::length(wall.from) + wall.radius.value_or(0), glm::length(wall.to)});
  return std::max(extent, model.scene().contacts.threshold);
}

Vec3 flattened(const Vec3& v) { return {v.x, v.y, 0}; }

/// Picks the side or the end of a segment that is nearest to a position.
void choose_part(const scene::Wall& segment, const Vec3& position, Contact& contact) {
  const Vec3 along = flattened(segment.to - segment.from);
  const double squared_length = glm::dot(along, along);
  if (squared_length > 0) {
    // A centre exactly on the wall counts as above it.
    const Vec3 up = Vec3(-along.y, along.x, 0) / std::copysign(std::sqrt(squared_length), along.x);
    contact.normal = glm::dot(up, position - segment.from) >= 0 ? up : -up;
  }
  const double progress = glm::dot(position - segment.from, along);
  if (progress <= 0 || progress >= squared_length) {
    contact.shape = Contact::Shape::end;
    contact.point = progress <= 0 ? segment.from : segment.to;
  }
}

}  // namespace

Geometry::Geometry(const Model& model, const Mobility& mobility, Prescribed& prescribed)
    : model_(model),
      mobility_(mobility),
      prescribed_(prescribed),
      group_of_wall_(model.scene().walls.size()) {
  const double extent = extent_of(model);
  const double threshold = model.scene().contacts.threshold;
  // Far below the threshold, yet at least 50 times the rounding of a coordinate.
  slop_ = std::clamp(1e-5 * threshold, 1e-14 * extent, 1e-9 * extent);
  threshold_ = std::max(threshold, 100 * slop_);

  std::map<std::optional<std::uint32_t>, std::vector<std::uint32_t>> by_motion;
  for (std::uint32_t wall = 0; wall < group_of_wall_.size(); ++wall)
    by_motion[prescribed.motion_of_wall(wall)].push_back(wall);
  for (const auto& [motion, walls] : by_motion) {
    for (const std::uint32_t wall : walls) group_of_wall_[wall] = static_cast<std::uint32_t>(groups_.size());
    groups_.push_back({Walls(model.scene().walls, walls), motion, walls.front()});
  }
}

double Geometry::sink(const Contact& contact) const {
  if (contact.link) return 0;
  const bool solid_behind = contact.shape == Contact::Shape::hollow ||
                            (!contact.is_pair() && model_.scene().walls[contact.other].normal);
  return (solid_behind ? threshold_ : std::min(threshold_, contact.reach)) / 2;
}

void Geometry::set_time(double t) {
  for (Group& group : groups_) {
    if (group.motion) group.pose = prescribed_.at(*group.motion, t);
  }
}

HWY_NOINLINE Contact Geometry::contact_at(std::uint32_t particle, std::uint32_t wall, const Vec3& position,
                                          const Pose& pose) const {
  const scene::Wall& shape = model_.scene().walls[wall];
  Contact contact{.particle = particle,
                  .other = wall,
                  .point = shape.from,
                  .normal = shape.normal.value_or(Vec3(0, 1, 0)),
                  .reach = model_.radius(particle),
                  .inverse_mass = mobility_.inverse_mass[particle],
                  .restitution = shape.restitution,
                  .friction = shape.friction,
                  .wall = pose};
  if (shape.radius) {
    contact.shape = shape.inside ? Contact::Shape::hollow : Contact::Shape::ball;
    contact.reach =
        shape.inside ? std::max(*shape.radius - contact.reach, 0.0) : *shape.radius + contact.reach;
  } else if (!shape.normal) {
    contact.reach = std::max(contact.reach + shape.thickness / 2, skin * slop_);
    choose_part(shape, position - pose.position, contact);
  }
  contact.measure(position);
  return contact;
}

Contact Geometry::wall_contact(std::uint32_t particle, std::uint32_t wall, const Vec3& position) const {
  return contact_at(particle, wall, position, wall_pose(wall));
}

Contact Geometry::pair_contact(std::uint32_t a, std::uint32_t b, const Vec3& relative_position) const {
  Contact contact{.particle = a,
                  .other = b,
                  .shape = Contact::Shape::pair,
                  .normal = {-1, 0, 0},
                  .reach = model_.radius(a) + model_.radius(b),
                  .inverse_mass = mobility_.inverse_mass[a],
                  .other_inverse_mass = mobility_.inverse_mass[b],
                  .restitution = model_.scene().contacts.restitution,
                  .friction = model_.scene().contacts.friction};
  contact.measure(relative_position);
  return contact;
}

void Geometry::drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const {
  const auto hides = [&](const Contact& cover, const Contact& end) {
    return group_of_wall_[cover.other] == group_of_wall_[end.other] &&
           cover.clearance(end.wall.position + end.point) + end.reach <= slop_ &&
           cover.shape != Contact::Shape::hollow;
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
  walls_near(position, model_.radius(particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact contact = wall_contact(particle, wall, position);
    if (contact.gap < threshold_) out.push_back(contact);
  });
  if (out.size() > first + 1) drop_hidden_ends(out, first);
}

void Geometry::touching(ConstPoints x, const std::vector<bool>& piled, std::vector<Contact>& out) {
  out.clear();
  const auto loose = [&](std::uint32_t i) { return mobility_.moves(i) && !piled[i]; };
  if (std::ranges::none_of(std::views::iota(0U, static_cast<std::uint32_t>(x.size())), loose)) return;
  if (model_.scene().contacts.particles) {
    balls_.resize(x.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      if (mobility_.present(i)) balls_[count++] = {x[i], model_.radius(i) + threshold_ / 2, i};
    }
    balls_.resize(count);
    for (const auto& [a, b] : grid_.overlaps(balls_)) {
      if ((loose(a) || loose(b)) && can_collide(a, b)) out.push_back(pair_contact(a, b, x[a] - x[b]));
    }
  }
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    if (loose(i)) touching_walls(i, x[i], out);
  }
}

Vec3 Geometry::stop_at_walls(std::uint32_t particle, const Vec3& from, const Vec3& to) const {
  const Path path = Path::line(from, to);
  double first = 1;
  walls_near(path.center(), model_.radius(particle) + path.range() + threshold_, [&](std::uint32_t wall) {
    const Vec3& offset = wall_pose(wall).position;
    if (const auto entry = wall_entry(particle, wall, Path::line(from - offset, to - offset), slop_ / 8))
      first = std::min(first, entry->fraction);
  });
  return first < 1 ? path.at(first) : to;
}

bool Geometry::ran_off(const Contact& rest, const Vec3& position) const {
  if (rest.shape != Contact::Shape::face || rest.link) return false;
  const Contact now = wall_contact(rest.particle, rest.other, position);
  if (now.shape == Contact::Shape::face) return false;
  if (glm::length(tangential(flattened(position - now.wall.position - now.point), rest.normal)) < threshold_)
    return false;
  bool carried = false;
  walls_near(position, model_.radius(rest.particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact next = wall_contact(rest.particle, wall, position);
    carried = carried || (next.gap < threshold_ && glm::distance(next.normal, rest.normal) < 1e-9);
  });
  return !carried;
}

}  // namespace phasebox::physics
