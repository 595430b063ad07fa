// [[marker]]: a point that draws the variables, as a bob at (sin θ, -cos θ) draws a pendulum's angle. Every
// lane works out its place after each step. It has no physics.

#include "base/text.hpp"
#include "elements/shared_keys.hpp"
#include "scene/variables.hpp"

namespace phasebox::elements {
namespace {

using scene::Marker;

void read_origin(Table& table, Reading& reading) {
  const scene::Field from = table["from"];
  Marker& marker = all<Marker>(reading.scene).back();
  if (from)
    marker.from =
        from.is_text() ? Marker::Origin{*from.text()} : Marker::Origin{"", from.vector().value_or(Vec3{0})};
  if (from.is_text() && (marker.from->marker == marker.name || marker.from->marker.empty()))
    from.fail("must be another marker, or a point");
}

std::optional<scene::Objection> check_origins(const Scene& scene) {
  const std::vector<Marker>& markers = all<Marker>(scene);
  std::vector<std::string> names;
  names.reserve(markers.size());
  for (const Marker& marker : markers) names.push_back(marker.name);
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const std::string origin = markers[i].from ? markers[i].from->marker : "";
    if (!origin.empty() && std::ranges::count(names, origin) == 0)
      return scene::Objection{
          i, "from: there is no marker " + base::in_quotes(origin) + base::suggestion(origin, names)};
  }
  return std::nullopt;
}

Blueprint new_marker(const Placement& at) {
  const std::vector<scene::Unknown> unknowns = scene::unknowns(at.scene);
  return {"marker1",
          {{"position", unknowns.empty()       ? Value::texts({"cos(t)", "sin(t)"})
                        : unknowns.size() == 1 ? Value::texts({"t", unknowns[0].name})
                                               : Value::texts({unknowns[0].name, unknowns[1].name})}}};
}

}  // namespace

Element marker_element() {
  return {{
      .table = "marker",
      .list = list_of<Marker>(),
      .named = Named::table,
      .with_tracers = true,
      .only_shown = true,
      .keys =
          {
              into(&Marker::position,
                   {.name = "position",
                    .type = Type::expressions,
                    .help = "Its x, y and perhaps z, one a line. They see t and the variables.",
                    .fallback = "x, y and z, one a line",
                    .required = true,
                    .use = Use::watch}),
              {.name = "from",
               .type = Type::end,
               .help = "A line is drawn from here: another marker's name, or a point such as 0, 0",
               .fallback = "no line",
               .refers_to = "marker"},
              color_key<Marker>(),
              into(&Marker::trail, {.name = "trail", .type = Type::flag, .help = "Draw where it has been"}),
              into(&Marker::filled,
                   {.name = "filled",
                    .type = Type::flag,
                    .help = "Shade the shape that its line and the lines before it enclose"}),
          },
      .check = read_origin,
      .check_together = check_origins,
      .example = new_marker,
  }};
}

}  // namespace phasebox::elements
