// Contacts at one moment. geometry_paths.cpp follows them through a step.

#include "physics/contacts/geometry.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <ranges>

namespace phasebox::physics {
namespace {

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
void choose_part(const scene::Wall& segment, const Vec3& position, double slop, Contact& contact) {
  contact.shape = Contact::Shape::face;
  contact.point = segment.from;
  const Vec3 along = flattened(segment.to - segment.from);
  const double progress = glm::dot(position - segment.from, along);
  if (progress <= 0 || progress >= glm::dot(along, along)) {
    contact.shape = Contact::Shape::end;
    if (progress > 0) contact.point = segment.to;
    if (along == Vec3(0) || flattened(position - contact.point) != Vec3(0)) return;
  }
  // A centre on the wall, but for rounding, counts as above it.
  const Vec3 up = Vec3(-along.y, along.x, 0) * (1 / std::copysign(glm::length(along), along.x));
  contact.normal = glm::dot(up, position - segment.from) >= -slop ? up : -up;
}

}  // namespace

Geometry::Geometry(Dynamics& dynamics)
    : model_(dynamics.model()),
      mobility_(dynamics.mobility()),
      prescribed_(dynamics.prescribed()),
      constraints_(dynamics.constraints()),
      group_of_wall_(model_.scene().walls.size()) {
  const double extent = extent_of(model_);
  const double threshold = model_.scene().contacts.threshold;
  slop_ =
      std::clamp(tolerance::slop * threshold, tolerance::least_slop * extent, tolerance::negligible * extent);
  threshold_ = std::max(threshold, tolerance::least_threshold * slop_);

  std::map<std::optional<std::uint32_t>, std::vector<std::uint32_t>> by_motion;
  for (std::uint32_t wall = 0; wall < group_of_wall_.size(); ++wall)
    by_motion[prescribed_.motion_of_wall(wall)].push_back(wall);
  for (const auto& [motion, walls] : by_motion) {
    for (const std::uint32_t wall : walls) group_of_wall_[wall] = static_cast<std::uint32_t>(groups_.size());
    groups_.push_back({Walls(model_.scene().walls, walls), motion, walls.front()});
  }

  std::vector<RowId> ties;
  for (std::uint32_t k = 0; constraints_ != nullptr && k < constraints_->size(); ++k) {
    const Row link = constraints_->row(k, model_.positions(model_.start()));
    ties.push_back({link.particle, link.other, k, Obstacle::link});
  }
  for (std::uint32_t k = 0; const DrawnLink& rope : model_.contents().ropes)
    ties.push_back(
        {rope.from.particle.value_or(0), rope.to.particle.value_or(Row::ground), k++, Obstacle::rope});
  linkages_.find(ties, Mobility(model_, {.dormant = std::vector<bool>(model_.size())}));
}

double Geometry::sink(const Contact& contact) const {
  const bool solid_behind = contact.shape == Contact::Shape::hollow ||
                            (contact.is_wall() && model_.scene().walls[contact.index].normal);
  return (solid_behind ? threshold_ : std::min(threshold_, contact.reach)) / 2;
}

std::vector<RowId>& Geometry::overlapping_pairs() {
  pairs_.clear();
  if (!model_.scene().contacts.particles) return pairs_;
  for (const auto& [a, b] : grid_.overlaps_in_parts(balls_) | std::views::join) {
    if (can_collide(a, b)) pairs_.emplace_back() = RowId::pair(a, b);
  }
  return pairs_;
}

void Geometry::set_time(double t) {
  for (Group& group : groups_) {
    if (group.motion) group.pose = prescribed_.at(*group.motion, t);
  }
}

/// All but the gap, the normal and the wall's motion.
Contact Geometry::describe(const RowId& id) const {
  Contact contact{{id, id.obstacle == Obstacle::link, id.is_collision() ? Vec3(-1, 0, 0) : Vec3(0, 1, 0)}};
  contact.inverse_mass = mobility_.inverse_mass[id.particle];
  contact.other_inverse_mass = id.is_pair() ? mobility_.inverse_mass[id.other] : 0;
  const double radius = model_.radius(id.particle);
  if (id.is_wall()) {
    const scene::Wall& wall = model_.scene().walls[id.index];
    contact.point = wall.from;
    contact.friction = wall.friction;
    contact.restitution = wall.restitution;
    if (wall.radius) {
      contact.shape = wall.inside ? Contact::Shape::hollow : Contact::Shape::ball;
      contact.reach = std::max(wall.inside ? *wall.radius - radius : *wall.radius + radius, 0.0);
    } else {
      contact.normal = wall.normal.value_or(contact.normal);
      contact.reach = wall.normal ? radius : std::max(radius + wall.thickness / 2, tolerance::skin * slop_);
    }
  } else if (id.is_collision()) {
    contact.shape = Contact::Shape::ball;
    contact.reach = radius + model_.radius(id.other);
    contact.friction = model_.scene().contacts.friction;
    contact.restitution = model_.scene().contacts.restitution;
  } else if (id.obstacle == Obstacle::rope) {
    const DrawnLink& rope = model_.contents().ropes[id.index];
    contact.shape = Contact::Shape::hollow;
    contact.point = id.is_pair() ? Vec3(0) : rope.to.point;
    contact.reach = rope.rest_length;
  } else {
    contact.shape = Contact::Shape::link;
  }
  return contact;
}

void Geometry::move_to(const Vec3& position, Contact& contact) const {
  if (contact.is_wall()) {
    const scene::Wall& shape = model_.scene().walls[contact.index];
    if (!shape.radius && !shape.normal) choose_part(shape, position - contact.wall.position, slop_, contact);
  }
  contact.measure(position);
}

Contact Geometry::contact(const RowId& id, const Vec3& position) const {
  Contact contact = describe(id);
  if (id.is_wall()) contact.wall = pose(id.index);
  move_to(position, contact);
  return contact;
}

Contact Geometry::contact(const RowId& id, ConstPoints x) const {
  if (id.obstacle != Obstacle::link) return contact(id, id.relative(x));
  Contact link = describe(id);
  link.measure(x, {}, constraints_);
  link.zero_gap();
  return link;
}

void Geometry::measure(std::span<Contact> contacts, ConstPoints x, ConstPoints v) const {
  for (Contact& contact : contacts) contact.measure(x, v, constraints_);
}

void Geometry::append_ties(const Linkage& linkage, ConstPoints x, double slack,
                           std::vector<Contact>& out) const {
  for (const RowId& id : linkage.contacts) {
    if (const Contact tie = contact(id, x); tie.response() > 0 && tie.gap < slack) out.push_back(tie);
  }
}

void Geometry::drop_hidden_ends(std::vector<Contact>& contacts, std::size_t first) const {
  const auto hides = [&](const Contact& cover, const Contact& end) {
    return group_of_wall_[cover.index] == group_of_wall_[end.index] &&
           cover.clearance(end.wall.position + end.point) + end.reach <= slop_ &&
           cover.shape != Contact::Shape::hollow;
  };
  for (std::size_t i = contacts.size(); i-- > first;) {
    // Walls are listed by place, so what hides an end is most often next to it.
    bool hidden = false;
    for (std::size_t k = 1;
         contacts[i].shape == Contact::Shape::end && !hidden && k < contacts.size() - first; ++k) {
      hidden = (i >= first + k && hides(contacts[i - k], contacts[i])) ||
               (i + k < contacts.size() && hides(contacts[i + k], contacts[i]));
    }
    if (hidden) contacts.erase(contacts.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void Geometry::touching_walls(std::uint32_t particle, const Vec3& position, std::vector<Contact>& out) const {
  const std::size_t first = out.size();
  walls_near(position, model_.radius(particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact contact = this->contact(on_wall(particle, wall), position);
    if (contact.gap < threshold_) out.push_back(contact);
  });
  if (out.size() > first + 1) drop_hidden_ends(out, first);
}

void Geometry::touching(ConstPoints x, const std::vector<bool>& piled, bool pairs, std::vector<Contact>& out,
                        double margin) {
  out.clear();
  const auto loose = [&](std::uint32_t i) { return mobility_.moves(i) && !piled[i]; };
  if (std::ranges::none_of(std::views::iota(0U, static_cast<std::uint32_t>(x.size())), loose)) return;
  const auto ball_of = [&](std::uint32_t i) {
    return PairGrid::Ball{x[i], (1 + margin) * model_.radius(i) + threshold_ / 2, i};
  };
  for (const RowId& id :
       pairs&& model_.scene().contacts.particles ? find_pairs(ball_of) : std::span<RowId>()) {
    if (loose(id.particle) || loose(id.other)) out.push_back(contact(id, x));
  }
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    if (loose(i)) touching_walls(i, x[i], out);
  }
  if (out.empty() && model_.contents().ropes.empty()) return;
  for (const Linkage& linkage : linkages_.all()) append_ties(linkage, x, threshold_, out);
}

bool Geometry::ran_off(const Contact& rest, const Vec3& position) const {
  if (rest.shape != Contact::Shape::face) return false;
  const Contact now = contact(rest, position);
  if (now.shape == Contact::Shape::face) return false;
  if (glm::length(tangential(flattened(position - now.wall.position - now.point), rest.normal)) < threshold_)
    return false;
  std::vector<Contact> walls;
  touching_walls(rest.particle, position, walls);
  return std::ranges::none_of(walls, [&](const Contact& next) {
    return glm::distance(next.normal, rest.normal) < tolerance::negligible;
  });
}

}  // namespace phasebox::physics
