// [[particle]]: a point mass, m x'' = F. It has a radius for contacts, and does not spin.
// With a `path` it is carried along that instead, whatever the forces, and what it gives to others is work.

#include <fmt/format.h>

#include <cmath>

#include "elements/shared_keys.hpp"
#include "physics/prescribed.hpp"

namespace phasebox::elements {
namespace {

using scene::Particle;

Particle motion_of_particle(Particle particle) {  // NOLINT(performance-unnecessary-value-param)
  return {.position = particle.position,
          .velocity = particle.velocity,
          .mass = particle.mass,
          .fixed = particle.fixed,
          .path = particle.path};
}

/// Half of an exact solution is none. A flow gives the velocity itself.
void check_solution(Table& table, Reading& reading) {
  if (table["exact_position"] && !reading.scene.tracers) table.required("exact_velocity");
  if (table["exact_velocity"]) table.required("exact_position");
}

void check_particle(Table& table, Reading& reading) {
  check_solution(table, reading);
  Particle& particle = reading.scene.particles.back();
  if (!particle.path || !reading.sound) return;
  if (reading.scene.tracers) table["path"].fail("is not for a tracer, which the [flow] carries");
  if (particle.fixed)
    table["fixed"].fail("contradicts `path`, which moves the particle; leave one of them out");
  particle.position = physics::prescribed_position(reading.scene, *particle.path, reading.scene.start);
  particle.fixed = true;
  if (!std::isfinite(glm::length(particle.position)))
    table["path"].fail("is not a finite number at the start");
}

void keep_solution_whole(Draft& draft, const scene::Path& table, std::string_view key) {
  if (!key.starts_with("exact")) return;
  const scene::Path other = table / (key == "exact_position" ? "exact_velocity" : "exact_position");
  if (!draft.has(table / std::string(key))) {
    draft.remove(other);
  } else if (!draft.has(other) && !draft.has({"flow"})) {
    draft.set(other, Value::texts({"0", "0"}));
  }
}

void toggle_fixed(Draft& draft, const Scene& scene, std::size_t index,
                  std::span<const std::size_t> /*members*/) {
  if (scene.particles[index].path) return;
  const bool fixed = scene.particles[index].fixed;
  draft.change({{{"particle", index, "fixed"}, fixed ? std::nullopt : std::optional(Value::boolean(true))}});
}

std::vector<Handle> particle_handles(const Scene& scene, std::size_t index) {
  const Particle& particle = scene.particles[index];
  if (particle.fixed || scene.tracers) return {};
  return {{"velocity", particle.velocity, particle.position}};
}

Blueprint new_particle(const Placement& at) {
  Blueprint blueprint{"p1", {{"position", Value::point(at.from.point)}}};
  if (at.velocity != Vec3{0} && !at.scene.tracers)
    blueprint.entries.push_back({"velocity", Value::point(at.velocity)});
  return blueprint;
}

/// It swings about the start of the drag, as far as its end.
Blueprint carried_particle(const Placement& at) {
  const Vec3 reach = at.velocity == Vec3(0) ? Vec3(5 * at.spacing, 0, 0) : at.to.point - at.from.point;
  std::vector<std::string> path;
  for (int axis = 0; axis < (at.from.point.z == 0 && reach.z == 0 ? 2 : 3); ++axis) {
    path.push_back(fmt::format("{:.6g}", at.from.point[axis]));
    if (reach[axis] != 0)
      path.back() += fmt::format(" {} {:.3g}*sin(2*t)", reach[axis] < 0 ? '-' : '+', std::abs(reach[axis]));
  }
  return {"p1", {{"path", Value::texts(path)}}};
}

Key solution_key(std::optional<scene::VectorExpression> Particle::* member, const char* name,
                 const char* help) {
  return into(member, {.name = name,
                       .type = Type::expressions,
                       .help = help,
                       .fallback = "x, y and z, one a line",
                       .use = Use::exact,
                       .folded = "Exact solution",
                       .unique = true});
}

}  // namespace

Element particle_element() {
  return {{
      .table = "particle",
      .list = list_of<Particle, motion_of_particle>(),
      .named = Named::particle,
      .most = scene::limits::particles,
      .with_tracers = true,
      .keys =
          {
              into(&Particle::position, {.name = "position", .type = Type::place, .help = "Where it starts"}),
              velocity_key<Particle>(),
              mass_key<Particle>(),
              radius_key<Particle>(),
              color_key<Particle>(),
              into(&Particle::fixed,
                   {.name = "fixed", .type = Type::flag, .help = "A fixed particle never moves"}),
              into(&Particle::path,
                   {.name = "path",
                    .type = Type::expressions,
                    .help = "Expressions of t. It is carried along them, whatever the forces.",
                    .fallback = "x, y and z, one a line",
                    .use = Use::exact,
                    .folded = "Follows a path"}),
              solution_key(&Particle::exact_position, "exact_position",
                           "The true solution as expressions of t, for measuring errors. An edit to the "
                           "motion removes it."),
              solution_key(&Particle::exact_velocity, "exact_velocity",
                           "The derivative of the exact position"),
          },
      .check = check_particle,
      .makes = {.count = [](const Scene&, std::size_t) { return std::size_t{1}; },
                .toggle_pins = toggle_fixed},
      .handles = particle_handles,
      .edited = keep_solution_whole,
      .example = new_particle,
      .tools = {{"Particle", 'P', "Click to add a particle, or drag to give it a velocity too.",
                 Gesture::toss, new_particle},
                {"Carried particle", 0,
                 "Drag from the middle of its swing to one end. The inspector has its path.", Gesture::toss,
                 carried_particle}},
  }};
}

}  // namespace phasebox::elements
