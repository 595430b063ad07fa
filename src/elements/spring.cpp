// [[spring]]: Hooke's law, with a damper beside it. With d from one end to the other, and n = d / |d|,
//
//   f = (k (|d| - L) + c (d' . n)) n,    U = k (|d| - L)² / 2.
//
// A cloth has a great many, so they all go to one fused kernel: see physics/springs.hpp.
//
// With a typed `potential` U(r) of the length, U'(|d|) takes the place of k (|d| - L).

#include "elements/shared_keys.hpp"

namespace phasebox::elements {
namespace {

using scene::Spring;

void check_spring(Table& table, Reading& reading) {
  const Spring& spring = reading.scene.springs.back();
  check_ends(table, spring.from, spring.to, "spring");
  check_one_spring_law(table);
  if (!table["potential"]) {
    table.required("stiffness");
  } else if (table["rest_length"]) {
    table["rest_length"].fail("has no effect beside a potential; put it in the formula, as in (r - 1)^2");
  }
}

void after_spring_edit(Draft& draft, const scene::Path& table, std::string_view key) {
  keep_one_spring_law(draft, table, key);
  if (key == "potential" && draft.has(table / "potential")) draft.remove(table / "rest_length");
}

scene::Link spring_link(const Scene& scene, std::size_t index) {
  const Spring& spring = scene.springs[index];
  return {spring.from, spring.to, spring.rest_length};
}

void join_springs(const Scene& scene, Assembly& model) {
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Spring& spring = scene.springs[i];
    const double rest_length = spring_link(scene, i).rest_length(model.bodies());
    model.add_spring(spring.from, spring.to, {spring.stiffness, rest_length, spring.damping},
                     spring.potential);
  }
}

Blueprint new_spring(const Placement& at) {
  // One more spring is most likely meant to be like the last.
  const std::size_t count = at.scene.springs.size();
  const auto last = count == 0 ? std::nullopt : at.draft.get({"spring", count - 1, "stiffness"});
  return {.entries = {{"from", at.spell(at.from)},
                      {"to", at.spell(at.to)},
                      {"stiffness", last.value_or(Value::number(usual_stiffness))}}};
}

}  // namespace

Element spring_element() {
  return {
      {
          .table = "spring",
          .list = list_of<Spring>(),
          .most = scene::limits::springs,
          .keys =
              {
                  end_key(&Spring::from, "from"),
                  end_key(&Spring::to, "to"),
                  into(&Spring::stiffness, {.name = "stiffness",
                                            .help = "Force for each unit of stretch",
                                            .range = Range::non_negative}),
                  spring_potential_key<Spring>(),
                  into(&Spring::rest_length, {.name = "rest_length",
                                              .type = Type::length,
                                              .help = "Empty for the distance at the start",
                                              .fallback = "as it starts",
                                              .range = Range::non_negative}),
                  damping_key<Spring>(),
              },
          .check = check_spring,
          .link = spring_link,
          .edited = after_spring_edit,
          .example = new_spring,
          .tools =
              {{"Spring", 'S',
                "Drag from a particle to another, or to a fixed point. In empty space it makes a pendulum.",
                Gesture::join, new_spring}},
      },
      join_springs};
}

}  // namespace phasebox::elements
