#include "elements/shared_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scene/generators.hpp"

namespace phasebox::elements {

std::vector<scene::Start> read_state(const scene::Field& list, std::size_t count) {
  std::vector<scene::Start> state;
  for (const scene::Field& row : list.items(scene::limits::particles)) {
    if (row.size() != 6) {
      row.fail("must have six numbers in each row: [x, y, z, vx, vy, vz]");
      return {};
    }
    const std::vector<scene::Field> items = row.items(6);
    const auto at = [&](std::size_t i) { return items[i].number().value_or(0); };
    state.push_back({{at(0), at(1), at(2)}, {at(3), at(4), at(5)}});
  }
  if (state.empty() || state.size() == count) return state;
  list.fail(fmt::format("has {} rows for {} particles; remove it to start afresh", state.size(), count));
  return {};
}

void drop_state_with_layout(Draft& draft, const scene::Path& table, std::string_view key) {
  constexpr std::array layout{"count", "origin", "across", "down", "velocity", "min", "max", "speed", "seed"};
  if (std::find(layout.begin(), layout.end(), key) != layout.end()) draft.remove(table / "state");
}

void check_one_spring_law(Table& table) {
  if (table["potential"] && table["stiffness"])
    table["potential"].fail("takes the place of stiffness; remove one of the two");
}

void keep_one_spring_law(Draft& draft, const scene::Path& table, std::string_view key) {
  if (key == "potential" && !draft.has(table / "potential") && !draft.has(table / "stiffness"))
    draft.set(table / "stiffness", Value::number(usual_stiffness));
  if (key == "potential" && draft.has(table / "potential")) draft.remove(table / "stiffness");
  if (key == "stiffness" && draft.has(table / "stiffness")) draft.remove(table / "potential");
}

void check_ends(Table& table, const scene::End& from, const scene::End& to, std::string_view noun) {
  if (from.particle && from.particle == to.particle) {
    table["to"].fail(fmt::format("is the same particle as from; a {} needs two ends", noun));
  } else if (table["from"].size() > 0 && table["to"].size() > 0) {
    table.report(fmt::format("the {} joins two fixed points; one end must be a particle's name", noun));
  }
}

void check_constrainable(const scene::Field& name, const Scene& scene, std::uint32_t particle) {
  const bool emitted =
      particle >= scene.particles.size() && generator_of(scene, particle).kind == find_kind(scene, "emitter");
  if (emitted) name.fail("is an emitter's particle, which comes and goes; nothing rigid can hold it");
}

}  // namespace phasebox::elements
