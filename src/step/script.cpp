#include "step/script.hpp"

#include <algorithm>
#include <utility>

#include "scene/formulas.hpp"
#include "step/tolerances.hpp"

namespace phasebox::step {
namespace {

bool creeps(const scene::Scene& scene, std::string_view variable) {
  return std::ranges::any_of(scene.rules, [&](const scene::Rule& rule) {
    return std::ranges::any_of(rule.assignments, [&](const std::string& text) {
      if (expr::is_stop(text)) return false;
      const expr::Assignment sides = expr::split_assignment(text, scene::vocabulary_of(scene));
      return sides.target == variable && scene::parse_in(scene, sides.value).reads("dt");
    });
  });
}

/// It is a variable that only assignments change.
bool is_held(const scene::Scene& scene, std::string_view name) {
  const auto variable =
      std::ranges::find(scene.variables, name.substr(0, name.find_first_of("[.")), &scene::Variable::name);
  return variable != scene.variables.end() && !variable->stepped();
}

}  // namespace

Effect& Effect::reset(const ode::Vector& state, const std::vector<double>& values) {
  u = state;
  variables = values;
  changes = {};
  return *this;
}

bool Effect::bounded() const {
  return ode::max_norm(u) <= tolerances::largest_value &&
         ode::max_norm(variables) <= tolerances::largest_value;
}

expr::EventFunction event_of(physics::Scope& scope, const scene::Scene& scene,
                             const scene::Caution& caution) {
  return expr::event_function(scope.parse(caution.expression), [&](std::string_view name) {
    return is_held(scene, name) && !creeps(scene, name);
  });
}

Script::Script(physics::Dynamics& dynamics) : dynamics_(dynamics), scope_(dynamics.model().scene()) {
  const scene::Scene& scene = dynamics.model().scene();
  physics::TypedSlopes& typed = dynamics.typed();
  for (const scene::Rule& rule : scene.rules) rules_.push_back(compile(rule.when, rule.assignments));
  const auto counts = [&](const std::string& text) {
    return !expr::is_stop(text) && is_held(scene, expr::split_assignment(text, scope_.vocabulary()).target);
  };
  for (const scene::Caution& caution : scene.cautions) {
    const expr::EventFunction event = event_of(typed.scope(), scene, caution);
    const auto is_timer = [&](const std::string& name) { return creeps(scene, name); };
    bool sets_velocity = false;
    bool accumulates = false;
    for (const std::string& text : caution.assignments) {
      if (expr::is_stop(text)) continue;
      const expr::Assignment sides = expr::split_assignment(text, scope_.vocabulary());
      const std::string& target = sides.target;
      const expr::Tree value = scope_.parse(sides.value);
      sets_velocity = sets_velocity || scope_.source_of(target).value().is_velocity();
      const bool adds_up =
          value.reads(target) && std::ranges::any_of(value.names(), [&](const std::string& name) {
            return name != "t" && !is_held(scene, name);
          });
      accumulates = accumulates || (is_held(scene, target) && (adds_up || event.value.reads(target)));
    }
    cautions_.push_back({event, typed.quantity(event.value),
                         typed.quantity(typed.scope().as_typed(caution.expression)),
                         event.gate ? std::optional(typed.quantity(*event.gate)) : std::nullopt,
                         std::ranges::any_of(event.value.names(), is_timer),
                         std::ranges::all_of(caution.assignments, counts), sets_velocity, accumulates});
    responses_.push_back(compile(std::nullopt, caution.assignments));
  }
}

Script::Rule Script::compile(const std::optional<std::string>& when, const std::vector<std::string>& lines) {
  Rule rule;
  if (when) rule.when = scope_.compile(*when);
  for (const std::string& text : lines) {
    if (expr::is_stop(text)) {
      rule.stops = true;
      continue;
    }
    const expr::Assignment sides = expr::split_assignment(text, scope_.vocabulary());
    rule.assignments.push_back({scope_.resolve(sides.target), scope_.compile(sides.value)});
  }
  return rule;
}

void Script::load(const Effect& effect, double t) {
  scope_.load_variables(effect.variables);
  dynamics_.show(scope_, effect.u, t);
}

void Script::run(std::span<const Rule> rules, Effect& effect, double t, double dt) {
  dynamics_.model().variables().from_state(effect.u, effect.variables);
  scope_.dt = dt;
  load(effect, t);
  for (const Rule& rule : rules) {
    if (rule.when && !(std::abs((*rule.when)()) > 0)) continue;
    scope_.remember();
    effect.changes.stops |= rule.stops;
    for (const auto& [target, value] : rule.assignments) {
      *target = value();
      if (scope_.aggregates() == nullptr) continue;
      // A sum must see what the lines before it have done.
      store(effect);
      load(effect, t);
    }
  }
  store(effect);
}

/// Writes what has been assigned into the effect.
void Script::store(Effect& effect) {
  const physics::Model& model = dynamics_.model();
  Effect::Changes& changes = effect.changes;
  changes.variables |= !std::ranges::equal(scope_.variables(), effect.variables);
  std::ranges::copy(scope_.variables(), effect.variables.begin());
  for (const auto& place : model.variables().places()) {
    const double value = effect.variables[place.slot];
    (place.is_velocity ? changes.velocities : changes.positions) |=
        std::exchange(effect.u[place.index], value) != value;
  }
  for (const auto& [i, values] : scope_.named) {
    if (!dynamics_.mobility().moves(i)) continue;
    const auto put = [particle = i](physics::Points points, const Vec3& value) {
      if (points.size() == 0) return false;  // Tracers have no velocities to set.
      const bool differs = points[particle] != value;
      points.set(particle, value);
      return differs;
    };
    changes.positions |= put(model.positions(effect.u), {values[0], values[1], values[2]});
    changes.velocities |= put(model.velocities(effect.u), {values[3], values[4], values[5]});
  }
}

}  // namespace phasebox::step
