// [world], [contacts] and the other tables that come once.

#include <algorithm>

#include "scene/particles.hpp"
#include "scene/read_tables.hpp"
#include "scene/settings.hpp"

namespace phasebox::scene {
namespace {

/// In the caution mode each impact shortens everybody's step, so its cost grows as the square of a crowd.
ContactMode default_mode(const Scene& scene) {
  constexpr std::size_t few = 12;
  const auto fixed = static_cast<std::size_t>(std::ranges::count_if(scene.particles, &Particle::fixed));
  return particle_count(scene) - fixed <= few ? ContactMode::caution : ContactMode::swept;
}

}  // namespace

void read_world_and_contacts(Table& file, const Names& names, const Problems& problems, Scene& scene) {
  constexpr std::string_view world = "world";
  if (scene.tracers && file[world]) refuse_with_tracers(file[world]);
  Reading reading{scene, names};
  file[world].table([&](Table& table) {
    world_settings().read(table, reading, scene.world);
    if (const auto complaint = table["gravity"].commas(1).complaint_as_gravity())
      table["gravity"].report(*complaint);
    for (const Kind& kind : scene.kinds->singles) {
      const auto is_written = [&](const Key& key) { return bool(table[key.name]); };
      if (kind.table == world && std::ranges::count_if(kind.keys, is_written) > 0)
        read_keys(kind, table, "", reading, problems);
    }
  });
  for (const Kind& kind : scene.kinds->singles) {
    if (kind.table != world)
      file[kind.table].table([&](Table& table) { read_keys(kind, table, "", reading, problems); });
  }
  scene.contacts.mode = default_mode(scene);
  file["contacts"].table([&](Table& table) {
    contact_settings().read(table, reading, scene.contacts);
    scene.contacts.threshold_given = bool(table["threshold"]);
    if (scene.contacts.particles && scene.tracers)
      table["particles"].report("the tracers of a [flow] do not collide");
  });
}

}  // namespace phasebox::scene
