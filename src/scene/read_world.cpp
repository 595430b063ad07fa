// [world] and [contacts].

#include <algorithm>

#include "scene/particles.hpp"
#include "scene/read_tables.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

World read_world(Table& table) {
  World world;
  const Field gravity = table["gravity"];
  world.gravity = gravity.vector().value_or(Vec3{0});
  if (const auto complaint = gravity.commas(1).complaint_as_gravity()) gravity.report(*complaint);
  world.drag = table["drag"].number(Range::non_negative).value_or(0);
  return world;
}

/// In the caution mode each impact shortens everybody's step, so its cost grows as the square of a crowd.
ContactMode default_mode(const Scene& scene) {
  constexpr std::size_t few = 12;
  const auto fixed = static_cast<std::size_t>(std::ranges::count_if(scene.particles, &Particle::fixed));
  return particle_count(scene) - fixed <= few ? ContactMode::caution : ContactMode::swept;
}

void read_contacts(Table& table, Scene& scene) {
  Contacts& contacts = scene.contacts;
  contacts.mode = table["mode"].choice<ContactMode>(contact_mode_words).value_or(contacts.mode);
  contacts.threshold = table["threshold"].number(Range::positive).value_or(contacts.threshold);
  contacts.threshold_given = bool(table["threshold"]);
  contacts.particles = table["particles"].flag().value_or(contacts.particles);
  contacts.restitution = table["restitution"].number(Range::fraction).value_or(contacts.restitution);
  contacts.friction = table["friction"].number(Range::non_negative).value_or(contacts.friction);
  if (contacts.particles && scene.flow) table["particles"].report("the tracers of a [flow] do not collide");
}

}  // namespace

void read_world_and_contacts(Table& file, const Names& names, const Problems& problems, Scene& scene) {
  if (scene.flow && file["world"]) refuse_in_flow(file["world"]);
  file["world"].table([&](Table& table) {
    scene.world = read_world(table);
    Reading reading{scene, names};
    for (const Kind& kind : scene.kinds->in_world) {
      const auto written =
          std::ranges::count_if(kind.keys, [&](const Key& key) { return bool(table[key.name]); });
      if (written > 0) read_keys(kind, table, "", reading, problems);
    }
  });
  scene.contacts.mode = default_mode(scene);
  file["contacts"].table([&](Table& table) { read_contacts(table, scene); });
}

}  // namespace phasebox::scene
