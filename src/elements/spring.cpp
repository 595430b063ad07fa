// [[spring]]: Hooke's law, with a damper beside it. With d from one end to the other, and n = d / |d|,
//
//   f = (k (|d| - L) + c (d' . n)) n,    U = k (|d| - L)² / 2.
//
// A cloth has a great many, so they all go to one fused kernel: see physics/springs.hpp.

#include "elements/shared_keys.hpp"

namespace phasebox::elements {
namespace {

using scene::Spring;

void check_spring(Table& table, Reading& reading) {
  const Spring& spring = reading.scene.springs.back();
  check_ends(table, spring.from, spring.to, "spring");
}

scene::Link spring_link(const Scene& scene, std::size_t index) {
  const Spring& spring = scene.springs[index];
  return {spring.from, spring.to, spring.rest_length};
}

void join_springs(const Scene& scene, Assembly& model) {
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Spring& spring = scene.springs[i];
    const double rest_length = spring_link(scene, i).rest_length(model.bodies());
    model.add_spring(spring.from, spring.to, {spring.stiffness, rest_length, spring.damping});
  }
}

Blueprint new_spring(const Placement& at) {
  // One more spring is most likely meant to be like the last.
  const std::size_t count = at.scene.springs.size();
  const auto last = count == 0 ? std::nullopt : at.draft.get({"spring", count - 1, "stiffness"});
  return {.entries = {{"from", at.spell(at.from)},
                      {"to", at.spell(at.to)},
                      {"stiffness", last.value_or(Value::number(40))}}};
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
                                            .range = Range::non_negative,
                                            .required = true}),
                  into(&Spring::rest_length, {.name = "rest_length",
                                              .type = Type::length,
                                              .help = "Empty for the distance at the start",
                                              .fallback = "as it starts",
                                              .range = Range::non_negative}),
                  damping_key<Spring>(),
              },
          .check = check_spring,
          .link = spring_link,
          .example = new_spring,
          .tools =
              {{"Spring", 'S',
                "Drag from a particle to another, or to a fixed point. In empty space it makes a pendulum.",
                Gesture::join, new_spring}},
      },
      join_springs};
}

}  // namespace phasebox::elements
