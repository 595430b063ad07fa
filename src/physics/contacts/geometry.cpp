// Contacts at one moment. geometry_paths.cpp follows them through a step.

#include "physics/contacts/geometry.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <ranges>

#include "physics/rows/tolerances.hpp"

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
void choose_part(const scene::Wall& segment, const Vec3& position, Contact& contact) {
  contact.shape = Contact::Shape::face;
  contact.point = segment.from;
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
  slop_ = std::clamp(tolerance::slop * threshold, 1e-14 * extent, 1e-9 * extent);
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
  if (contact.two_sided) return 0;
  const bool solid_behind = contact.shape == Contact::Shape::hollow ||
                            (contact.is_wall() && model_.scene().walls[contact.index].normal);
  return (solid_behind ? threshold_ : std::min(threshold_, contact.reach)) / 2;
}

void Geometry::set_time(double t) {
  for (Group& group : groups_) {
    if (group.motion) group.pose = prescribed_.at(*group.motion, t);
  }
}

Contact Geometry::contact_at(std::uint32_t particle, std::uint32_t wall, const Vec3& position,
                             const Pose& pose) const {
  const scene::Wall& shape = model_.scene().walls[wall];
  Contact contact{
      {.particle = particle, .normal = shape.normal.value_or(Vec3(0, 1, 0)), .friction = shape.friction},
      Obstacle::wall,
      Contact::Shape::face,
      wall,
      shape.from,
      model_.radius(particle),
      mobility_.inverse_mass[particle],
      0,
      shape.restitution,
      pose};
  if (shape.radius) {
    contact.shape = shape.inside ? Contact::Shape::hollow : Contact::Shape::ball;
    contact.reach =
        shape.inside ? std::max(*shape.radius - contact.reach, 0.0) : *shape.radius + contact.reach;
  } else if (!shape.normal) {
    contact.reach = std::max(contact.reach + shape.thickness / 2, tolerance::skin * slop_);
  }
  move_to(position, contact);
  return contact;
}

void Geometry::move_to(const Vec3& position, Contact& contact) const {
  if (contact.is_wall()) {
    const scene::Wall& shape = model_.scene().walls[contact.index];
    if (!shape.radius && !shape.normal) choose_part(shape, position - contact.wall.position, contact);
  }
  contact.measure(position);
}

Contact Geometry::wall_contact(std::uint32_t particle, std::uint32_t wall, const Vec3& position) const {
  return contact_at(particle, wall, position, wall_pose(wall));
}

Contact Geometry::pair_contact(std::uint32_t a, std::uint32_t b, const Vec3& relative_position) const {
  const scene::Contacts& law = model_.scene().contacts;
  Contact contact{{.particle = a, .other = b, .normal = {-1, 0, 0}, .friction = law.friction},
                  Obstacle::particle,
                  Contact::Shape::ball,
                  b,
                  Vec3(0),
                  model_.radius(a) + model_.radius(b),
                  mobility_.inverse_mass[a],
                  mobility_.inverse_mass[b],
                  law.restitution};
  contact.measure(relative_position);
  return contact;
}

Contact Geometry::rope_contact(std::uint32_t rope) const {
  const auto& [from, to, length, rigid] = model_.contents().ropes[rope];
  const std::uint32_t a = from.particle.value_or(0);
  return {{.particle = a, .other = to.particle.value_or(Row::ground), .normal = {0, 1, 0}},
          Obstacle::rope,
          Contact::Shape::hollow,
          rope,
          to.particle ? Vec3(0) : to.point,
          length,
          mobility_.inverse_mass[a],
          to.particle ? mobility_.inverse_mass[*to.particle] : 0};
}

Contact Geometry::rope_contact(std::uint32_t rope, ConstPoints x) const {
  Contact contact = rope_contact(rope);
  contact.measure(contact.relative(x));
  return contact;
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
  for (std::uint32_t rope = 0; rope < rope_count(); ++rope) {
    const Contact contact = rope_contact(rope, x);
    if (contact.gap < threshold_ && (loose(contact.particle) || (contact.is_pair() && loose(contact.other))))
      out.push_back(contact);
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
  if (rest.shape != Contact::Shape::face) return false;
  const Contact now = wall_contact(rest.particle, rest.index, position);
  if (now.shape == Contact::Shape::face) return false;
  if (glm::length(tangential(flattened(position - now.wall.position - now.point), rest.normal)) < threshold_)
    return false;
  bool carried = false;
  walls_near(position, model_.radius(rest.particle) + 2 * threshold_, [&](std::uint32_t wall) {
    const Contact next = wall_contact(rest.particle, wall, position);
    carried =
        carried || (next.gap < threshold_ && glm::distance(next.normal, rest.normal) < tolerance::negligible);
  });
  return !carried;
}

}  // namespace phasebox::physics
