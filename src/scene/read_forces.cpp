// [world], [[spring]], [[force]], [contacts] and [[wall]].

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scene/generators.hpp"
#include "scene/limits.hpp"
#include "scene/read.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

World read_world(Table& table) {
  World world;
  const Field gravity = table["gravity"];
  world.gravity = gravity.vector().value_or(Vec3{0});
  // With no spaces [0,-9,81] is three good numbers, but nobody means them.
  if (gravity.touches_next(1) && std::abs(world.gravity.y) == 9 &&
      fmt::format("{}", world.gravity.z)[0] == '8') {
    gravity.fail(fmt::format("seems to have a decimal comma; write {0}.{1}, or else {0}, {1} with a space",
                             world.gravity.y, world.gravity.z));
  }
  world.drag = table["drag"].number(Range::non_negative).value_or(0);
  world.attraction = table["attraction"].number().value_or(0);
  world.softening = table["softening"].number(Range::non_negative).value_or(0);
  return world;
}

SpringEnd read_end(const Field& value, const Names& names) {
  if (value.is_text()) return {.particle = read_particle(value, names)};
  return {.point = value.vector().value_or(Vec3{0})};
}

Spring read_spring(Table& table, const Names& names) {
  const Field from = table.required("from");
  const Field to = table.required("to");
  const Spring spring{.from = read_end(from, names),
                      .to = read_end(to, names),
                      .stiffness = table.required("stiffness").number(Range::non_negative).value_or(0),
                      .rest_length = table["rest_length"].number(Range::non_negative),
                      .damping = table["damping"].number(Range::non_negative).value_or(0)};
  if (spring.from.particle && spring.from.particle == spring.to.particle) {
    to.fail("is the same particle as from; a spring needs two ends");
  } else if (from.size() > 0 && to.size() > 0) {
    table.report("the spring joins two fixed points; one end must be a particle's name");
  }
  return spring;
}

/// Particles by name; a generator's name stands for all of its own.
std::vector<std::uint32_t> read_targets(const Field& list, const Names& names, const Scene& scene,
                                        std::size_t& budget) {
  const std::vector<Generated> groups = generators(scene);
  std::vector<std::uint32_t> targets;
  for (const Field& item : list.items(limits::particles)) {
    const std::string name = item.is_text() ? *item.text() : "";
    const auto group =
        names.particle(name) ? groups.end() : std::ranges::find(groups, name, &Generated::name);
    if (group == groups.end()) {
      if (const auto index = read_particle(item, names)) targets.push_back(*index);
    } else if (group->count <= budget) {
      budget -= group->count;
      for (std::size_t i = 0; i < group->count; ++i)
        targets.push_back(static_cast<std::uint32_t>(group->first + i));
    } else {
      item.report("the forces name too many particles; leave `on` out to act on all");
    }
  }
  std::vector<std::uint32_t> sorted = targets;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    list.fail("names " + base::in_quotes(particle_name(scene, *twice)) + " twice");
  }
  return targets;
}

void read_contacts(Table& table, Scene& scene) {
  Contacts& contacts = scene.contacts;
  contacts.mode = table["mode"].choice<ContactMode>(contact_mode_words).value_or(contacts.mode);
  contacts.threshold = table["threshold"].number(Range::positive).value_or(contacts.threshold);
  contacts.particles = table["particles"].flag().value_or(contacts.particles);
  contacts.restitution = table["restitution"].number(Range::fraction).value_or(contacts.restitution);
  if (contacts.particles && scene.flow) table["particles"].report("the tracers of a [flow] do not collide");
}

std::optional<Vec3> read_normal(const Field& value) {
  const auto normal = value.vector();
  if (!normal) return std::nullopt;
  const double largest = std::max({std::abs(normal->x), std::abs(normal->y), std::abs(normal->z)});
  if (largest > 0) return *normal / largest / glm::length(*normal / largest);
  value.fail("must not be zero; it points to the free side, as [0, 1] does for a floor");
  return std::nullopt;
}

Wall read_wall(Table& table, std::string name) {
  Wall wall{.name = std::move(name)};
  const bool segment = table["from"] || table["to"];
  const bool half_space = table["point"] || table["normal"];
  for (const char* key : {"to", "normal"}) table[key];
  if (segment == half_space) {
    table.report("a wall has either `from` and `to` (a segment), or `point` and `normal` (a half-space)");
  } else if (segment) {
    wall.from = table.required("from").vector().value_or(Vec3{0});
    wall.to = table.required("to").vector().value_or(Vec3{0});
  } else {
    wall.from = table.required("point").vector().value_or(Vec3{0});
    wall.normal = read_normal(table.required("normal"));
  }
  wall.thickness = table["thickness"].number(Range::non_negative).value_or(0);
  if (!segment && wall.thickness > 0)
    table["thickness"].fail("is for a segment; a half-space is solid throughout");
  wall.restitution = table["restitution"].number(Range::fraction).value_or(wall.restitution);
  wall.friction = table["friction"].number(Range::non_negative).value_or(0);
  return wall;
}

}  // namespace

void read_forces_and_walls(Table& file, const Names& names, Scene& scene) {
  for (const char* key : {"world", "spring", "force", "wall", "emitter"}) {
    if (scene.flow && file[key]) {
      file[key].fail("has no place in a scene with a [flow], where the field alone sets the velocity");
    }
  }
  file["world"].table([&](Table& table) { scene.world = read_world(table); });
  file["spring"].tables(limits::springs,
                        [&](Table& table) { scene.springs.push_back(read_spring(table, names)); });

  std::size_t budget = 2 * limits::particles;
  file["force"].tables(limits::tables, [&](Table& table) {
    Force force;
    if (table["on"]) force.on = read_targets(table["on"], names, scene, budget);
    force.value = read_vector_expression(table.required("value"), names, Use::field).value_or(force.value);
    force.potential = read_expression(table["potential"], names, Use::field);
    scene.forces.push_back(std::move(force));
  });

  file["contacts"].table([&](Table& table) { read_contacts(table, scene); });
  NameSet walls;
  file["wall"].tables(limits::walls, [&](Table& table) {
    scene.walls.push_back(read_wall(table, walls.read(table, fmt::format("wall{}", scene.walls.size() + 1))));
  });
}

}  // namespace phasebox::scene
