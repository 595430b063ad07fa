// [[cloud]]: particles at random places in a box, clear of each other, all at one speed in random directions.

#include <fmt/format.h>

#include "base/text.hpp"
#include "elements/cloud_placement.hpp"
#include "elements/pair.hpp"
#include "elements/shared_keys.hpp"
#include "scene/generators.hpp"

namespace phasebox::elements {
namespace {

using scene::Cloud;

void check_cloud(Table& table, Reading& reading) {
  Cloud& cloud = reading.scene.clouds.back();
  cloud.planar = table["min"].size() == 2 && table["max"].size() == 2;
  cloud.state = read_state(table["state"], cloud.count);
  if (!reading.sound) return;
  const Vec3 extent = cloud.max - cloud.min;
  if (extent.x < 0 || extent.y < 0 || extent.z < 0) {
    table["max"].fail("must be at least min along every axis");
  } else if (extent.x + extent.y + extent.z + cloud.radius > 1e100) {
    table.report("the cloud is too large; the limit on its size is 1e100");
  }
}

/// The index of the first cloud that finds no room among the particles before it.
std::optional<std::size_t> unplaceable_cloud(const Scene& scene) {
  for (std::size_t i = 0; i < scene.clouds.size(); ++i) {
    if (is_overcrowded(scene.clouds[i], std::span(scene.clouds).first(i))) return i;
  }
  const Cloud& first = scene.clouds.front();
  const bool alone = scene.clouds.size() == 1 && find_generated(scene, first.name + "_0") == 0U;
  if (alone && first.count <= cloud_capacity(first)) return std::nullopt;
  try {
    starting_bodies(scene);
    return std::nullopt;
  } catch (const scene::NoRoom& failure) {
    return failure.index;
  }
}

std::optional<scene::Objection> check_room(const Scene& scene) {
  const std::optional<std::size_t> index = unplaceable_cloud(scene);
  if (!index) return std::nullopt;
  const Cloud& cloud = scene.clouds[*index];
  return scene::Objection{
      *index,
      fmt::format("the cloud {} cannot be placed: {} particles of radius {} do not fit between min and max "
                  "without overlap; lower count or radius, or widen the box",
                  base::in_quotes(cloud.name), base::format_count(cloud.count), cloud.radius)};
}

/// Two atoms that start inside each other's cores would blow the cloud up. So they are placed as if they were
/// as large as their cores, or as nearly so as there is room for.
bool place_outside_cores(const Scene& scene, std::size_t index, std::vector<scene::Body>& bodies) {
  const Cloud& cloud = scene.clouds[index];
  const std::size_t first = bodies.size();
  const double kinetic_energy = cloud.mass / 2 * cloud.speed * cloud.speed;
  double core = cloud.state.empty() ? hard_core(scene, first, kinetic_energy, widest_spacing(cloud)) : 0;
  for (int attempt = 0; attempt < 10 && core > 2 * cloud.radius; ++attempt) {
    Cloud swollen = cloud;
    swollen.radius = core / 2;
    core *= 0.9;
    std::vector<scene::Body> placed = bodies;
    for (scene::Body& body : placed) body.radius = std::max(body.radius, swollen.radius);
    if (!place_cloud(swollen, placed)) continue;
    for (scene::Body& body : std::span(placed).subspan(first)) {
      body.radius = cloud.radius;
      bodies.push_back(body);
    }
    return true;
  }
  return place_cloud(cloud, bodies);
}

Blueprint new_cloud(const Placement& at) {
  return {"gas",
          {{"count", Value::number(20)},
           {"min", Value::point(at.from.point)},
           {"max", Value::point(at.from.point + Vec3(1, 1, 0))},
           {"speed", Value::number(1)},
           {"radius", Value::number(0.03)}}};
}

}  // namespace

Element cloud_element() {
  return {{
      .table = "cloud",
      .list = list_of<Cloud>(),
      .named = Named::generator,
      .with_tracers = true,
      .keys =
          {
              into(&Cloud::count, {.name = "count", .help = "How many particles", .required = true}),
              into(&Cloud::min, {.name = "min",
                                 .type = Type::place,
                                 .help = "One corner of the box that they start in",
                                 .required = true}),
              into(&Cloud::max,
                   {.name = "max", .type = Type::place, .help = "The opposite corner", .required = true}),
              into(&Cloud::speed, {.name = "speed",
                                   .help = "Each starts at this speed, in a random direction",
                                   .range = Range::non_negative}),
              mass_key<Cloud>(),
              radius_key<Cloud>(),
              seed_key<Cloud>(),
              color_key<Cloud>(),
              state_key(),
          },
      .check = check_cloud,
      .check_together = check_room,
      .makes = {[](const Scene& scene, std::size_t index) { return std::size_t{scene.clouds[index].count}; },
                color_of<Cloud>, place_outside_cores},
      .edited = drop_state_with_layout,
      .example = new_cloud,
  }};
}

}  // namespace phasebox::elements
