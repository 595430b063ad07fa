// [[wall]]: a segment, a half-space, or a solid or hollow ball. Particles bounce off it, with v_n -> -e v_n,
// and rest and slide on it, with Coulomb's friction. If it moves, v is relative to it, and it does work.
// physics/contacts/ finds the walls in the scene, and does the rest.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "elements/element.hpp"
#include "physics/prescribed.hpp"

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
  const bool ball = table["center"] || table["radius"];
  if (int{segment} + int{half_space} + int{ball} != 1) {
    table.report(
        "a wall has either `from` and `to` (a segment), or `point` and `normal` (a half-space), or `center` "
        "and "
        "`radius` (a ball)");
  } else {
    table.required(segment ? "from" : ball ? "center" : "point");
    table.required(segment ? "to" : ball ? "radius" : "normal");
    if (wall.normal && reading.sound) normalize_normal(table["normal"], *wall.normal);
  }
  if (!segment && wall.thickness > 0)
    table["thickness"].fail(ball ? "is for a segment; a ball has only its `radius`"
                                 : "is for a segment; a half-space is solid throughout");
  if (!ball && wall.inside) table["inside"].fail("is for a ball, which has `center` and `radius`");
  if (wall.motion && reading.sound &&
      !std::isfinite(
          glm::length(physics::prescribed_position(reading.scene, *wall.motion, reading.scene.start))))
    table["motion"].fail("is not a finite number at the start");
}

/// A hollow ball must have room for the particles, since they all go inside it.
std::optional<scene::Objection> check_hollows(const Scene& scene) {
  if (std::ranges::none_of(scene.walls, &Wall::inside)) return std::nullopt;
  double largest = 0;
  const auto measure = [&](const auto& list) {
    for (const auto& item : list) largest = std::max(largest, item.radius);
  };
  for (const scene::Particle& particle : scene.particles)
    largest = std::max(largest, particle.fixed ? 0 : particle.radius);
  measure(scene.grids);
  measure(scene.clouds);
  measure(scene.emitters);
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    if (scene.walls[i].inside && scene.walls[i].radius <= largest)
      return scene::Objection{
          i, fmt::format("this hollow ball has no room for a particle of radius {}", largest)};
  }
  return std::nullopt;
}

Vec3 offset_at(const Scene& scene, const Wall& wall, double t) {
  const Vec3 offset = wall.motion ? physics::prescribed_position(scene, *wall.motion, t) : Vec3(0);
  return std::isfinite(glm::length(offset)) ? offset : Vec3(0);
}

std::vector<Shape> wall_outline(const Scene& scene, std::size_t index, double t) {
  const Wall& wall = scene.walls[index];
  const Vec3 offset = offset_at(scene, wall, t);
  if (wall.normal) return {scene::HalfSpace{wall.from + offset, *wall.normal}};
  if (wall.radius) return {scene::Ball{wall.from + offset, *wall.radius, wall.inside}};
  return {scene::Bar{wall.from + offset, wall.to + offset, wall.thickness}};
}

std::vector<Handle> wall_handles(const Scene& scene, std::size_t index) {
  const Wall& wall = scene.walls[index];
  if (wall.normal || wall.radius) return {};
  return {{"from", wall.from}, {"to", wall.to}};
}

Blueprint segment_between(const Vec3& from, const Vec3& to) {
  return {"wall1", {{"from", Value::point({from.x, from.y, 0})}, {"to", Value::point({to.x, to.y, 0})}}};
}

/// The drag goes from the centre to the rim. Three digits are all that a hand can mean.
double dragged_radius(const Placement& at) {
  const double radius = std::max(glm::distance(at.from.point, at.to.point), at.spacing / 10);
  const double scale = std::pow(10.0, 2 - std::floor(std::log10(radius)));
  return std::round(radius * scale) / scale;
}

Blueprint solid_ball(const Placement& at) {
  return {"wall1", {{"center", Value::point(at.from.point)}, {"radius", Value::number(dragged_radius(at))}}};
}

Blueprint hollow_ball(const Placement& at) {
  Blueprint ball = solid_ball(at);
  ball.entries.push_back({"inside", Value::boolean(true)});
  return ball;
}

std::vector<std::vector<Vec3>> rim(const Placement& at) {
  constexpr int sides = 64;
  std::vector<Vec3> points;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    points.push_back(at.from.point + dragged_radius(at) * Vec3(std::cos(angle), std::sin(angle), 0));
  }
  return {points};
}

/// It swings across itself by a quarter of its length.
Blueprint swinging_segment(const Placement& at) {
  Blueprint wall = segment_between(at.from.point, at.to.point);
  const Vec3 along = (at.to.point - at.from.point) / 4.0;
  const auto swing = [](double reach) { return reach == 0 ? "0" : fmt::format("{:.3g}*sin(2*t)", reach); };
  wall.entries.push_back({"motion", Value::texts({swing(-along.y), swing(along.x)})});
  return wall;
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
              into(&Wall::from,
                   {.name = "center", .type = Type::place, .help = "The ball's", .only_with = "radius"}),
              into(&Wall::radius,
                   {.name = "radius", .help = "The ball's", .range = Range::positive, .only_with = "radius"}),
              into(&Wall::inside, {.name = "inside",
                                   .type = Type::flag,
                                   .help = "The ball is hollow, and particles stay in it",
                                   .label = "Hollow",
                                   .only_with = "radius"}),
              into(&Wall::restitution, {.name = "restitution",
                                        .help = "The share of speed that a bounce keeps, from 0 to 1",
                                        .range = Range::fraction}),
              into(&Wall::friction,
                   {.name = "friction", .help = "Coulomb's coefficient", .range = Range::non_negative}),
              into(&Wall::motion, {.name = "motion",
                                   .type = Type::expressions,
                                   .help = "Expressions of t that are added to its place",
                                   .fallback = "x, y and z, one a line",
                                   .use = Use::exact,
                                   .folded = "Moves"}),
          },
      .check = check_wall,
      .check_together = check_hollows,
      .outline = wall_outline,
      .handles = wall_handles,
      .example =
          [](const Placement& at) {
            return segment_between(at.from.point - Vec3(1, 0, 0), at.from.point + Vec3(1, 0, 0));
          },
      .tools = {{"Wall", 'W', "Drag to draw a wall. Its ends join those of other walls.", Gesture::line,
                 [](const Placement& at) { return segment_between(at.from.point, at.to.point); }},
                {"Solid ball", 0, "Drag from the centre to the rim of a round wall.", Gesture::line,
                 solid_ball, rim},
                {"Hollow ball", 0, "Drag from the centre to the rim of a ball that all particles stay in.",
                 Gesture::line, hollow_ball, rim},
                {"Moving wall", 0, "Drag to draw a wall that swings. The inspector has its motion.",
                 Gesture::line, swinging_segment}},
  }};
}

}  // namespace phasebox::elements
