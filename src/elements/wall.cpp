// [[wall]]: a segment or a half-space that particles bounce off, with v_n -> -e v_n, and rest and slide on,
// with Coulomb's friction. physics/contacts/ finds the walls in the scene, and does the rest.

#include <cmath>

#include "elements/element.hpp"

namespace phasebox::elements {
namespace {

using scene::Wall;

/// Makes it of length 1, even where its square would overflow.
void normalize_normal(const scene::Field& value, Vec3& normal) {
  const double largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  if (largest > 0) {
    normal = normal / largest / glm::length(normal / largest);
  } else {
    value.fail("must not be zero; it points to the free side, as [0, 1] does for a floor");
  }
}

void check_wall(Table& table, Reading& reading) {
  Wall& wall = reading.scene.walls.back();
  const bool segment = table["from"] || table["to"];
  const bool half_space = table["point"] || table["normal"];
  if (segment == half_space) {
    table.report("a wall has either `from` and `to` (a segment), or `point` and `normal` (a half-space)");
  } else {
    table.required(segment ? "from" : "point");
    table.required(segment ? "to" : "normal");
    if (wall.normal && reading.sound) normalize_normal(table["normal"], *wall.normal);
  }
  if (!segment && wall.thickness > 0)
    table["thickness"].fail("is for a segment; a half-space is solid throughout");
}

std::vector<Shape> wall_outline(const Scene& scene, std::size_t index, double /*t*/) {
  const Wall& wall = scene.walls[index];
  if (wall.normal) return {scene::HalfSpace{wall.from, *wall.normal}};
  return {scene::Bar{wall.from, wall.to, wall.thickness}};
}

std::vector<Handle> wall_handles(const Scene& scene, std::size_t index) {
  const Wall& wall = scene.walls[index];
  if (wall.normal) return {};
  return {{"from", wall.from}, {"to", wall.to}};
}

Blueprint segment_between(const Vec3& from, const Vec3& to) {
  return {"wall1", {{"from", Value::point({from.x, from.y, 0})}, {"to", Value::point({to.x, to.y, 0})}}};
}

}  // namespace

Element wall_element() {
  return {{
      .table = "wall",
      .list = list_of<Wall>(),
      .named = Named::table,
      .most = scene::limits::walls,
      .keys =
          {
              into(&Wall::from,
                   {.name = "from", .type = Type::flat_place, .help = "One end", .only_with = "from"}),
              into(&Wall::to,
                   {.name = "to", .type = Type::flat_place, .help = "The other end", .only_with = "from"}),
              into(&Wall::thickness, {.name = "thickness",
                                      .help = "Its whole width",
                                      .range = Range::non_negative,
                                      .only_with = "from"}),
              into(&Wall::from, {.name = "point",
                                 .type = Type::place,
                                 .help = "Any point of the surface",
                                 .only_with = "normal"}),
              into(&Wall::normal, {.name = "normal",
                                   .type = Type::vector,
                                   .help = "Points to the free side",
                                   .only_with = "normal"}),
              into(&Wall::restitution, {.name = "restitution",
                                        .help = "The share of speed that a bounce keeps, from 0 to 1",
                                        .range = Range::fraction}),
              into(&Wall::friction,
                   {.name = "friction", .help = "Coulomb's coefficient", .range = Range::non_negative}),
          },
      .check = check_wall,
      .outline = wall_outline,
      .handles = wall_handles,
      .example =
          [](const Placement& at) {
            return segment_between(at.from.point - Vec3(1, 0, 0), at.from.point + Vec3(1, 0, 0));
          },
      .tools = {{"Wall", 'W', "Drag to draw a wall. Its ends join those of other walls.", Gesture::line,
                 [](const Placement& at) { return segment_between(at.from.point, at.to.point); }}},
  }};
}

}  // namespace phasebox::elements
