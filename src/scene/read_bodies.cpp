// [[particle]], [[grid]], [[cloud]] and [[emitter]].

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/generators.hpp"
#include "scene/limits.hpp"
#include "scene/read.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

template <class Kind>
void read_substance(Table& table, Kind& kind) {
  kind.mass = table["mass"].number(Range::positive).value_or(kind.mass);
  kind.radius = table["radius"].number(Range::non_negative).value_or(kind.radius);
  kind.color = table["color"].color();
}

std::uint32_t read_count(const Field& value) {
  return static_cast<std::uint32_t>(value.integer(1, limits::particles).value_or(1));
}

std::uint64_t read_seed(Table& table) {
  return static_cast<std::uint64_t>(
      table["seed"].integer(0, std::numeric_limits<std::int64_t>::max()).value_or(1));
}

std::vector<Start> read_state(const Field& list, std::size_t count) {
  std::vector<Start> state;
  for (const Field& row : list.items(limits::particles)) {
    if (row.size() != 6) {
      row.fail("must have six numbers in each row: [x, y, z, vx, vy, vz]");
      return {};
    }
    const std::vector<Field> items = row.items(6);
    const auto at = [&](std::size_t i) { return items[i].number().value_or(0); };
    state.push_back({{at(0), at(1), at(2)}, {at(3), at(4), at(5)}});
  }
  if (state.empty() || state.size() == count) return state;
  list.fail(fmt::format("has {} rows for {} particles; remove it to start afresh", state.size(), count));
  return {};
}

Particle read_one_particle(Table& table, std::string name, const Names& names, bool flow) {
  Particle particle{.name = std::move(name)};
  particle.position = table["position"].vector().value_or(particle.position);
  particle.velocity = table["velocity"].vector().value_or(particle.velocity);
  read_substance(table, particle);
  particle.fixed = table["fixed"].flag().value_or(false);

  const bool needs_velocity = table["exact_position"] && !flow;
  const Field velocity = needs_velocity ? table.required("exact_velocity") : table["exact_velocity"];
  const Field position = velocity ? table.required("exact_position") : table["exact_position"];
  particle.exact_position = read_vector_expression(position, names, Use::exact);
  particle.exact_velocity = read_vector_expression(velocity, names, Use::exact);
  return particle;
}

Grid read_grid(Table& table, std::string name, bool flow) {
  Grid grid{.name = std::move(name)};
  const Field count = table.required("count");
  if (count.size() == 2) {
    grid.count = {read_count(count.items(2)[0]), read_count(count.items(2)[1])};
  } else if (count) {
    count.fail("must be two whole numbers, such as [10, 10]; a chain is [10, 1]");
  }
  grid.origin = table["origin"].vector().value_or(grid.origin);
  grid.across = table["across"].vector().value_or(grid.across);
  grid.down = table["down"].vector().value_or(grid.down);
  grid.velocity = table["velocity"].vector().value_or(grid.velocity);
  read_substance(table, grid);
  grid.stiffness = table["stiffness"].number(Range::non_negative).value_or(0);
  grid.damping = table["damping"].number(Range::non_negative).value_or(0);
  grid.shear = table["shear"].flag().value_or(grid.shear);
  grid.pin = table["pin"].choice<Pin>(pin_words).value_or(grid.pin);
  grid.state = read_state(table["state"], std::size_t{grid.count[0]} * grid.count[1]);
  if (flow && (grid.stiffness > 0 || grid.damping > 0)) {
    table.report("a grid in a [flow] is tracers, which have no springs; remove its stiffness and damping");
  }
  return grid;
}

std::string no_room(const Cloud& cloud) {
  return fmt::format(
      "the cloud {} cannot be placed: {} particles of radius {} do not fit between min and max "
      "without overlap; lower count or radius, or widen the box",
      base::in_quotes(cloud.name), base::format_count(cloud.count), cloud.radius);
}

Cloud read_cloud(Table& table, std::string name) {
  Cloud cloud{.name = std::move(name)};
  cloud.count = read_count(table.required("count"));
  const auto min = table.required("min").vector();
  const auto max = table.required("max").vector();
  cloud.planar = table["min"].size() == 2 && table["max"].size() == 2;
  cloud.speed = table["speed"].number(Range::non_negative).value_or(0);
  read_substance(table, cloud);
  cloud.seed = read_seed(table);
  cloud.state = read_state(table["state"], cloud.count);
  if (!min || !max) return cloud;

  cloud.min = *min;
  cloud.max = *max;
  const Vec3 extent = cloud.max - cloud.min;
  if (extent.x < 0 || extent.y < 0 || extent.z < 0) {
    table["max"].fail("must be at least min along every axis");
  } else if (extent.x + extent.y + extent.z + cloud.radius > 1e100) {
    table.report("the cloud is too large; the limit on its size is 1e100");
  }
  return cloud;
}

Emitter read_emitter(Table& table, std::string name) {
  Emitter emitter{.name = std::move(name)};
  emitter.position = table["position"].vector().value_or(emitter.position);
  emitter.velocity = table["velocity"].vector().value_or(emitter.velocity);
  emitter.spread = table["spread"].number(Range::non_negative).value_or(emitter.spread);
  emitter.rate = table["rate"].number(Range::positive).value_or(emitter.rate);
  emitter.lifetime = table["lifetime"].number(Range::positive).value_or(emitter.lifetime);
  read_substance(table, emitter);
  emitter.seed = read_seed(table);
  const double alive =
      std::min(std::ceil(emitter.rate * emitter.lifetime), static_cast<double>(limits::particles));
  emitter.count = static_cast<std::uint32_t>(alive) + 1;
  return emitter;
}

template <class Kind>
std::string numbered(const char* stem, const std::vector<Kind>& before) {
  return stem + std::to_string(before.size() + 1);
}

}  // namespace

void read_bodies(Table& file, Problems& problems, Scene& scene) {
  const Names constants(scene);
  const bool flow = scene.flow.has_value();
  NameSet particles;
  file["particle"].tables(limits::particles, [&](Table& table) {
    scene.particles.push_back(
        read_one_particle(table, particles.read(table, numbered("p", scene.particles)), constants, flow));
  });
  NameSet groups;
  file["grid"].tables(limits::tables, [&](Table& table) {
    scene.grids.push_back(read_grid(table, groups.read(table, numbered("grid", scene.grids)), flow));
  });
  const std::size_t before_clouds = problems.count();
  file["cloud"].tables(limits::tables, [&](Table& table) {
    scene.clouds.push_back(read_cloud(table, groups.read(table, numbered("cloud", scene.clouds))));
  });
  const bool clouds_are_valid = problems.count() == before_clouds;
  file["emitter"].tables(limits::tables, [&](Table& table) {
    scene.emitters.push_back(read_emitter(table, groups.read(table, numbered("emitter", scene.emitters))));
  });

  for (const Generated& group : generators(scene)) {
    if (group.first + group.count <= limits::particles) continue;
    problems.add(groups.line_of(std::string(group.name)),
                 fmt::format("{} brings the scene to too many particles; the limit is {}",
                             base::in_quotes(group.name), base::format_count(limits::particles)));
    return;
  }
  for (const Particle& particle : scene.particles) {
    if (!find_generated(scene, particle.name)) continue;
    problems.add(particles.line_of(particle.name),
                 "duplicate name " + base::in_quotes(particle.name) + ": a generated particle has it too");
  }
  if (const auto index = clouds_are_valid ? unplaceable_cloud(scene) : std::nullopt) {
    problems.add(groups.line_of(scene.clouds[*index].name), no_room(scene.clouds[*index]));
  }
}

}  // namespace phasebox::scene
