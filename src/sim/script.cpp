#include "sim/script.hpp"

#include <algorithm>
#include <utility>

#include "scene/particles.hpp"

namespace phasebox::sim {
namespace {

std::optional<std::uint32_t> first_particle_in(const scene::Scene& scene, const std::string& expression) {
  for (const std::string& name : expr::names_in(expression)) {
    const std::string_view owner = scene::split_member(name).owner;
    if (!owner.empty() && !name.ends_with(".v")) return scene::find_particle(scene, owner);
  }
  return std::nullopt;
}

/// Of a particle: its own, or that of each in a sum.
bool is_velocity(std::string_view name) {
  const std::string_view member = name.substr(name.rfind('.') + 1);
  return member == "vx" || member == "vy" || member == "vz";
}

/// True for a variable that a rule moves on by some multiple of dt, as it does a timer.
bool creeps(const scene::Scene& scene, std::string_view variable) {
  return std::ranges::any_of(scene.rules, [&](const scene::Rule& rule) {
    return std::ranges::any_of(rule.assignments, [&](const std::string& text) {
      const expr::Assignment sides = expr::split_assignment(text);
      return sides.target == variable && std::ranges::count(expr::names_in(sides.value), "dt") > 0;
    });
  });
}

}  // namespace

expr::EventFunction event_of(physics::Scope& scope, const scene::Scene& scene,
                             const scene::Caution& caution) {
  const auto is_held = [&](std::string_view name) {
    const auto variable = std::ranges::find(scene.variables, name, &scene::Variable::name);
    return variable != scene.variables.end() && !variable->stepped() && !creeps(scene, name);
  };
  return expr::event_function(scope.parse(caution.expression), is_held);
}

Script::Script(physics::Dynamics& dynamics) : dynamics_(dynamics), scope_(dynamics.model().scene()) {
  const scene::Scene& scene = dynamics.model().scene();
  for (const scene::Rule& rule : scene.rules) rules_.push_back(compile(rule.when, rule.assignments));
  for (const scene::Caution& caution : scene.cautions) {
    const expr::EventFunction& event = events_.emplace_back(event_of(scope_, scene, caution));
    cautions_.push_back(scope_.compile(event.value));
    gates_.push_back(event.gate ? std::optional(scope_.compile(*event.gate)) : std::nullopt);
    directions_.push_back(event.has_no_direction ? scene::Direction::both : caution.direction);
    read_velocities_.push_back(std::ranges::any_of(expr::names_in(caution.expression), is_velocity));
    responses_.push_back(compile(std::nullopt, caution.assignments));
    subjects_.push_back(first_particle_in(scene, caution.expression));
  }
}

Script::Rule Script::compile(const std::optional<std::string>& when,
                             const std::vector<std::string>& assignments) {
  Rule rule;
  if (when) rule.when = scope_.compile(*when);
  for (const std::string& text : assignments) {
    const expr::Assignment sides = expr::split_assignment(text);
    rule.assignments.push_back({scope_.resolve(sides.target), scope_.compile(sides.value)});
  }
  return rule;
}

void Script::load(const ode::Vector& u, std::span<const double> variables, double t) {
  scope_.load_variables(variables);
  dynamics_.show(scope_, u, t);
}

void Script::read_cautions(const ode::Vector& u, std::span<const double> variables, double t,
                           std::span<double> out) {
  load(u, variables, t);
  for (std::size_t i = 0; i < cautions_.size(); ++i) out[i] = cautions_[i]();
}

Changes Script::run_rules(const Moment& moment, double dt) { return run(rules_, moment, dt); }

Changes Script::run_caution(std::size_t caution, const Moment& moment, double dt) {
  return run({&responses_[caution], 1}, moment, dt);
}

Changes Script::run(std::span<const Rule> rules, const Moment& moment, double dt) {
  dynamics_.model().variables().from_state(moment.u, moment.variables);
  scope_.dt = dt;
  load(moment.u, moment.variables, moment.t);
  Changes changes;
  for (const Rule& rule : rules) {
    if (rule.when && !(std::abs((*rule.when)()) > 0)) continue;
    for (const auto& [target, value] : rule.assignments) {
      *target = value();
      if (scope_.aggregates() == nullptr) continue;
      // A sum must see what the lines before it have done.
      store(moment, changes);
      load(moment.u, moment.variables, moment.t);
    }
  }
  store(moment, changes);
  return changes;
}

void Script::store(const Moment& moment, Changes& changes) {
  const physics::Model& model = dynamics_.model();
  changes.variables |= !std::ranges::equal(scope_.variables(), moment.variables);
  std::ranges::copy(scope_.variables(), moment.variables.begin());
  for (const auto& place : model.variables().places()) {
    const double value = moment.variables[place.slot];
    (place.is_velocity ? changes.velocities : changes.positions) |=
        std::exchange(moment.u[place.index], value) != value;
  }
  for (const auto& [i, values] : scope_.named) {
    if (!dynamics_.mobility().moves(i)) continue;
    const auto put = [particle = i](physics::Points points, const Vec3& value) {
      if (points.size() == 0) return false;  // Tracers have no velocities to set.
      const bool differs = points[particle] != value;
      points.set(particle, value);
      return differs;
    };
    changes.positions |= put(model.positions(moment.u), {values[0], values[1], values[2]});
    changes.velocities |= put(model.velocities(moment.u), {values[3], values[4], values[5]});
  }
}

}  // namespace phasebox::sim
