#include "step/present.hpp"

#include <fmt/format.h>

namespace phasebox::step {
namespace {

physics::SwitchPolicy switch_policy(const scene::Lane& settings, const integrators::Method& method) {
  using Use = physics::SwitchPolicy::Use;
  // An implicit step that has no root holds its switches, in order to slide.
  return {lands_on_switches(settings, method) || method.implicit ? Use::hold : Use::watch,
          settings.switches == true};
}

}  // namespace

physics::Enforcement enforcement_of(const scene::Lane& settings, const integrators::Method& method) {
  if (method.keeps_constraints) return {.by_method = true, .position_based = method.position_based};
  const bool feeds_back = settings.constraints == scene::ConstraintMode::baumgarte;
  return {settings.constraints, feeds_back ? settings.feedback : 0, settings.penalty};
}

LaneState starting_state(const physics::Model& model) {
  const scene::Scene& scene = model.scene();
  LaneState state{.u = model.start(), .t = scene.start, .variables = model.variables().start()};
  state.grid.origin = state.headway.from = state.contact_halvings.from = state.firings.from =
      state.rests.from = scene.start;
  state.cautions.resize(scene.cautions.size());
  state.inactive.dormant.assign(model.size() - model.first_emitted(), true);
  state.births.resize(scene.emitters.size());
  return state;
}

Present::Present(std::shared_ptr<const physics::Model> of, scene::Lane lane, integrators::Method by)
    : shared_model(std::move(of)),
      model(*shared_model),
      settings(std::move(lane)),
      method(std::move(by)),
      state(starting_state(model)),
      dynamics(model, state.inactive, state.support, enforcement_of(settings, method),
               switch_policy(settings, method)),
      script(dynamics),
      sizes(dynamics, state, settings, method),
      balance(dynamics, script, state, sizes, settings.dt),
      system(dynamics, balance, state),
      ledger(system, method) {}

double Present::slack(double t) const {
  if (std::isinf(t)) return 0;
  const double from_start = std::abs(t - model.scene().start);
  return 8 * tolerances::epsilon * std::max(std::abs(t), from_start) +
         1e-12 * std::min(settings.dt, from_start);
}

double Present::next_adaptive_h() const {
  // The error estimate knows nothing of impacts, births, rules and what a path will do next, so with those dt
  // stays an upper limit.
  const scene::Scene& scene = model.scene();
  const bool capped = contacts || dynamics.carries() || !scene.emitters.empty() || !scene.rules.empty();
  const double wanted = state.next_h == 0 ? settings.dt : state.next_h;
  return std::min(capped ? std::min(wanted, settings.dt) : wanted, settings.max_step.value_or(wanted));
}

const physics::Slope& Present::slope() {
  if (!slope_known) system.evaluate(state.u, state.t, known_slope);
  slope_known = true;
  return known_slope;
}

Curve Present::curve(Trial& trial) {
  if (!trial.slope_known) system.evaluate(trial.u, trial.end, trial.slope);
  trial.slope_known = true;
  return {model, state.u, slope(), trial.u, trial.slope, state.t, trial.h, trial.contacts.impacts};
}

void Present::disturb() {
  dynamics.carry(state.u, state.t);
  model.variables().from_state(state.u, state.variables);
  dynamics.set_variables(state.variables);
  slope_known = false;
  state.memory.forget();
}

void Present::announce(Cause cause, const std::function<bool()>& change) {
  for (const auto& source : sources) source->before_jump();
  if (!change()) return;
  jumped = true;
  for (const auto& source : sources) source->after_jump(cause);
}

void Present::jump(const Jump& kind, const std::function<void()>& change) {
  const double before = slope().tally.energy();
  announce(kind.cause, [&] {
    change();
    if (kind.constraints) return_to_constraints();
    const bool pairs = kind.overlaps == Jump::Overlaps::all && model.scene().contacts.particles;
    if (contacts && kind.overlaps != Jump::Overlaps::stay) contacts->clear_overlaps(state.u, state.t, pairs);
    disturb();
    return true;
  });
  state.settled = false;
  state.work += slope().tally.energy() - before;
}

void Present::take(const Effect& effect, Cause cause) {
  const Effect::Changes& changes = effect.changes;
  const auto assign = [&] {
    state.u = effect.u;
    state.variables = effect.variables;
    dynamics.set_variables(state.variables);
    return true;
  };
  if (changes.move() || (changes.variables && dynamics.reads_variables())) {
    jump({cause, changes.move(), changes.positions ? Jump::Overlaps::with_walls : Jump::Overlaps::stay},
         assign);
  } else if (changes.variables) {
    announce(cause, assign);  // The equation does not notice, so the method keeps its memory.
  }
}

void Present::return_to_constraints() {
  if (dynamics.constraints() == nullptr) return;
  if (const auto breach = dynamics.project(state.u); breach && running()) stop(Status::stalled, breach->why);
}

void Present::set_taut(std::vector<std::uint32_t> more) {
  if (dynamics.constraints() != nullptr) more.insert(more.end(), model.taut().begin(), model.taut().end());
  if (more.empty() && state.inactive.taut.empty()) return;
  state.inactive.taut = std::move(more);
  for (const std::uint32_t i : state.inactive.taut) model.set_velocity(state.u, i, Vec3(0));
  dynamics.set_inactive(state.inactive);
}

Verdict Present::stop(Status status, std::string_view why) {
  state.status = status;
  state.message =
      fmt::format("{} at t = {:.6g}: {}.", status == Status::diverged ? "Diverged" : "Stalled", state.t, why);
  return {Verdict::stop};
}

void Present::finish(std::string_view by) {
  if (!running()) return;
  state.finished = true;
  state.message = fmt::format("Stopped at t = {:.6g} by {}.", state.t, by);
}

void Present::log(Event event) {
  ++state.counts.events;
  event.halvings = halvings;
  if (events.size() < most_events) events.push_back(std::move(event));
}

void Present::note_rejection(const Trial& trial, RejectedTrial note, std::optional<std::uint32_t> particle) {
  note.t = state.t;
  note.h = trial.h;
  note.halvings = trial.halvings;
  note.aimed = trial.seeking;
  note.particle = particle.value_or(focus);
  if (note.particle < model.size()) {
    note.from = model.positions(state.u)[note.particle];
    note.to = model.positions(trial.u)[note.particle];
  }
  rejected.push_back(note);
}

}  // namespace phasebox::step
