// [[scenery]]: a drawing that nothing collides with.

#include "elements/shared_keys.hpp"

namespace phasebox::elements {
namespace {

using scene::Scenery;

void read_points(Table& table, Reading& reading) {
  const scene::Field points = table["points"];
  for (const scene::Field& point : points.items(scene::limits::walls))
    reading.scene.scenery.back().points.push_back(point.vector().value_or(Vec3{0}));
  if (points.is_empty_list()) points.fail("is empty; give at least one, as in [[0, 0], [1, 0]]");
}

Blueprint new_note(const Placement& at) {
  return {
      .entries = {{"points", Value::list({Value::point(at.from.point)})}, {"text", Value::text("A note")}}};
}

}  // namespace

Element scenery_element() {
  return {{
      .table = "scenery",
      .list = list_of<Scenery>(),
      .most = scene::limits::walls,
      .with_tracers = true,
      .only_shown = true,
      .keys =
          {
              {.name = "points",
               .type = Type::places,
               .help = "A line goes through them; one point a line",
               .fallback = "0, 0",
               .required = true},
              into(&Scenery::text,
                   {.name = "text", .type = Type::words, .help = "Written at the first point"}),
              color_key<Scenery>(),
              into(&Scenery::filled,
                   {.name = "filled", .type = Type::flag, .help = "A solid shape in place of a line"}),
          },
      .check = read_points,
      .outline = [](const Scene& scene, std::size_t index,
                    double) { return std::vector<Shape>{scene.scenery[index]}; },
      .example = new_note,
  }};
}

}  // namespace phasebox::elements
