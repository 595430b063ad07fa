// [[rod]]: a fixed distance, with no mass. With d from one end to the other, n = d / |d|, and w the part of
// d' that is across the rod,
//
//   C = |d| - L,    C' = n . d',    C'' = n . d'' + |w|² / |d|.
//
// The last term is the centripetal one: to go round, the ends must be pulled together.
//
// With `slack` it is a rope, which has C <= 0 and only pulls. That is a contact, like the inside of a ball.

#include "elements/rod.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/text.hpp"
#include "elements/shared_keys.hpp"
#include "physics/constraint.hpp"
#include "physics/model.hpp"
#include "physics/rows/row.hpp"

namespace phasebox::elements {
namespace {

using physics::Row;

struct Rod {
  scene::End from;
  scene::End to;
  std::optional<double> length;
  bool slack = false;

  bool operator==(const Rod&) const = default;
};

class Rods final : public physics::Constraint {
 public:
  /// Each rod's `from` is a particle.
  Rods(const Scene& scene, std::shared_ptr<const std::vector<RigidLink>> rods, const char* table)
      : scene_(scene), rods_(std::move(rods)), table_(table) {}

  std::size_t count() const override { return rods_->size(); }

  physics::ConstraintSource source(std::size_t k) const override {
    const auto name = [&](const scene::End& end) {
      return end.particle ? base::in_quotes(particle_name(scene_, *end.particle)) : "a fixed point";
    };
    const RigidLink& rod = (*rods_)[k];
    return {table_, rod.index, fmt::format("the rod between {} and {}", name(rod.from), name(rod.to))};
  }

  Row row(std::size_t k, physics::ConstPoints x, physics::ConstPoints v) override {
    Row row = row_of((*rods_)[k], x);
    if (v.size() == 0 || row.normal == Vec3(0)) return row;
    const Vec3 across = glm::cross(row.normal, row.relative(v));
    row.rate = glm::dot(across, across) / (row.gap + (*rods_)[k].length);
    return row;
  }

  physics::Curvature curvature(std::size_t k, physics::ConstPoints x, physics::ConstPoints v) override {
    const Row row = row_of((*rods_)[k], x);
    if (row.normal == Vec3(0)) return {};
    const double distance = row.gap + (*rods_)[k].length;
    const double along = glm::dot(row.normal, row.relative(v));
    const Vec3 across = row.relative(v) - along * row.normal;
    return {(glm::dmat3(1) - glm::outerProduct(row.normal, row.normal)) / distance,
            -(2 * along * across + glm::dot(across, across) * row.normal) / (distance * distance)};
  }

  void relax(physics::Points x, std::span<const double> inverse_mass) override {
    for (const RigidLink& rod : *rods_) {
      const Row row = row_of(rod, x);
      const double near = inverse_mass[row.particle];
      const double far = rod.to.particle ? inverse_mass[row.other] : 0;
      if (near + far == 0) continue;
      const Vec3 shift = row.gap / (near + far) * row.normal;
      x.add(row.particle, -near * shift);
      if (far > 0) x.add(row.other, far * shift);
    }
  }

  double largest_distance(physics::ConstPoints x) override {
    double largest = 0;
    for (const RigidLink& rod : *rods_) largest = std::max(largest, std::abs(row_of(rod, x).gap));
    return largest;
  }

 private:
  static Row row_of(const RigidLink& rod, physics::ConstPoints x) {
    const std::uint32_t a = rod.from.particle.value_or(0);
    const Vec3 d = x[a] - (rod.to.particle ? x[*rod.to.particle] : rod.to.point);
    const double distance = glm::length(d);
    return {{a, rod.to.particle.value_or(Row::ground)},
            true,
            distance > 0 ? d * (1 / distance) : Vec3(0),
            distance - rod.length};
  }

  const Scene& scene_;
  std::shared_ptr<const std::vector<RigidLink>> rods_;
  const char* table_;
};

void check_rod(Table& table, Reading& reading) {
  const Rod& rod = all<Rod>(reading.scene).back();
  check_ends(table, rod.from, rod.to, "rod");
  if (rod.from.particle) check_constrainable(table["from"], reading.scene, *rod.from.particle);
  if (rod.to.particle) check_constrainable(table["to"], reading.scene, *rod.to.particle);
}

scene::Link rod_link(const Scene& scene, std::size_t index) {
  const Rod& rod = all<Rod>(scene)[index];
  return {rod.from, rod.to, rod.length};
}

void join_rods(const Scene& scene, Assembly& model) {
  std::vector<RigidLink> rods;
  for (std::size_t i = 0; i < all<Rod>(scene).size(); ++i) {
    const scene::Link link = rod_link(scene, i);
    const double length = link.rest_length(model.bodies());
    if (all<Rod>(scene)[i].slack) {
      model.add_rope(link.from, link.to, length);
    } else {
      rods.push_back({link.from, link.to, length, i});
    }
  }
  add_rods(model, std::move(rods), "rod");
}

Blueprint new_rod(const Placement& at) {
  return {.entries = {{"from", at.spell(at.from)}, {"to", at.spell(at.to)}}};
}

Blueprint new_rope(const Placement& at) {
  Blueprint rope = new_rod(at);
  rope.entries.push_back({"slack", Value::boolean(true)});
  return rope;
}

}  // namespace

void add_rods(Assembly& model, std::vector<RigidLink> rods, const char* table) {
  if (rods.empty()) return;
  for (RigidLink& rod : rods) {
    if (!rod.from.particle) std::swap(rod.from, rod.to);
    model.show(physics::DrawnLink{rod.from, rod.to, rod.length, true});
  }
  // Sweeps take them in the colours of a chessboard, for the reason that physics/relaxation.cpp gives.
  std::ranges::stable_sort(rods, {}, [](const RigidLink& rod) {
    const std::uint32_t a = rod.from.particle.value_or(0);
    const std::uint32_t b = rod.to.particle.value_or(a);
    const std::uint32_t gap = std::max(a, b) - std::min(a, b);
    return std::pair(gap, gap == 0 ? 0 : std::min(a, b) / gap % 2);
  });
  model.add_constraint(
      [shared = std::make_shared<const std::vector<RigidLink>>(std::move(rods)),
       table](const physics::Model& made) { return std::make_unique<Rods>(made.scene(), shared, table); });
}

Element rod_element() {
  return {
      {
          .table = "rod",
          .list = list_of<Rod>(),
          .most = scene::limits::springs,
          .keys =
              {
                  end_key(&Rod::from, "from"),
                  end_key(&Rod::to, "to"),
                  into(&Rod::length, {.name = "length",
                                      .type = Type::length,
                                      .help = "Empty for the distance at the start",
                                      .fallback = "as it starts",
                                      .range = Range::positive}),
                  into(&Rod::slack, {.name = "slack",
                                     .type = Type::flag,
                                     .help = "It only pulls, and goes taut without a rebound",
                                     .label = "Rope"}),
              },
          .check = check_rod,
          .constrains = [](const Scene& scene) { return !std::ranges::all_of(all<Rod>(scene), &Rod::slack); },
          .link = rod_link,
          .example = new_rod,
          .tools = {{"Rod", 'D',
                     "Drag from a particle to another, or to a fixed point, to keep that distance. In "
                     "empty space it makes a pendulum.",
                     Gesture::join, new_rod},
                    {"Rope", 0,
                     "Drag from a particle to another, or to a fixed point. They can come nearer, but "
                     "never part further.",
                     Gesture::join, new_rope}},
      },
      join_rods};
}

}  // namespace phasebox::elements
