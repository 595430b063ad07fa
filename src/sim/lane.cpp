#include "sim/lane.hpp"

#include <algorithm>
#include <cmath>

#include "sim/methods.hpp"

namespace phasebox::sim {
namespace {

ode::Options options_of(const physics::Model& model, const scene::Lane& settings) {
  ode::Options options{{settings.tolerance, settings.absolute_tolerance.value_or(settings.tolerance)},
                       settings.corrections,
                       settings.iterations};
  if (settings.is_reference) options.tolerance.units = units_of(model);
  return options;
}

}  // namespace

LaneState starting_state(const physics::Model& model) {
  const scene::Scene& scene = model.scene();
  LaneState state{.u = model.start(), .variables = model.variables().start()};
  state.returning.resize(scene.cautions.size());
  state.inactive.dormant.assign(model.size() - model.first_emitted(), true);
  state.births.resize(scene.emitters.size());
  return state;
}

Lane::Lane(const std::shared_ptr<const physics::Model>& model, const scene::Lane& settings)
    : Lane(model, settings, resolve_method(model->scene(), settings.method)) {}

Lane::Lane(std::shared_ptr<const physics::Model> model, scene::Lane settings, integrators::Method method)
    : model_(std::move(model)),
      settings_(std::move(settings)),
      method_(std::move(method)),
      state_(starting_state(*model_)),
      dynamics_(*model_, state_.inactive, state_.support, enforcement_of(settings_, method_)),
      equation_(dynamics_),
      options_(options_of(*model_, settings_)),
      integrator_(method_.make(options_)),
      script_(dynamics_),
      ledger_(dynamics_, method_),
      next_(state_.u.size()) {
  static_assert(scene::Lane::until_converged == ode::Options::until_converged);
  if (settings_.cautions && !model_->scene().cautions.empty()) cautions_.emplace(dynamics_, script_);
  set_up_switches();
  set_taut({});
  dynamics_.carry(state_.u, 0);
  if (!dynamics_.prescribed().carried().empty()) {
    jolts_.emplace(model_->scene(), dynamics_.prescribed());
    return_to_constraints();
  }
  if (model_->has_contacts()) set_up_contacts();
  state_.initial_energy = total_energy();
  if (model_->scene().reverse_at == 0.0) reverse();
}

void Lane::run_until(double t) {
  while (step(t)) continue;
}

void Lane::restore(const LaneState& state) {
  state_ = state;
  dynamics_.set_inactive(state_.inactive);
  dynamics_.set_variables(state_.variables);
  slope_known_ = false;
}

void Lane::disturb() {
  dynamics_.carry(state_.u, state_.t);
  model_->variables().from_state(state_.u, state_.variables);
  dynamics_.set_variables(state_.variables);
  slope_known_ = false;
  state_.memory.forget();
}

void Lane::take_over(LaneState state, double energy_before) {
  state.support = {};
  state.settled = false;
  state.grid = {state.t, 0};
  state.headway = {state.t, 0};
  state.switching = {};
  if (!method_.adaptive()) state.next_h = 0;
  state.inactive.taut.clear();
  restore(state);
  dynamics_.carry(state_.u, state_.t);
  set_taut({});
  // Drift is the lesson of the other ways, so they keep theirs.
  if (dynamics_.projects() || method_.keeps_constraints) return_to_constraints();
  if (contacts_) make_room();
  disturb();
  // A flow's energy is only a number to watch: nothing does work on a tracer.
  if (!model_->is_flow()) state_.work += total_energy() - energy_before;
}

void Lane::start_afresh() {
  state_.initial_energy = total_energy();
  state_.dissipated = 0;
  state_.work = 0;
  state_.counts = {};
}

void Lane::hold(std::uint32_t particle, const Vec3& position) {
  intervene([&] {
    if (dynamics_.constraints() != nullptr) {
      drag_through_constraints(particle, position);
    } else {
      model_->positions(state_.u).set(particle, position);
    }
    state_.inactive.held = particle;
    state_.support.clusters.clear();
    dynamics_.set_inactive(state_.inactive);
    model_->set_velocity(state_.u, particle, Vec3(0));
    return_to_constraints();
  });
}

void Lane::release(const Vec3& velocity) {
  if (!state_.inactive.held) return;
  intervene([&] {
    const std::uint32_t particle = *std::exchange(state_.inactive.held, std::nullopt);
    state_.support.clusters.clear();
    dynamics_.set_inactive(state_.inactive);
    set_taut({});
    if (dynamics_.mobility().moves(particle)) model_->set_velocity(state_.u, particle, velocity);
    return_to_constraints();
    if (contacts_) contacts_->clear_overlaps(state_.u, state_.t, model_->scene().contacts.particles);
  });
}

void Lane::reverse() {
  intervene([&] {
    const physics::Points v = model_->velocities(state_.u);
    for (std::size_t i = 0; i < v.size(); ++i) {
      if (dynamics_.mobility().moves(i) || model_->carried(i)) v.set(i, Vec3(0) - v[i]);
    }
    // A path follows t, which goes on rising.
    if (jolts_) return_to_paths();
    for (const auto& place : model_->variables().places()) {
      if (place.is_velocity) state_.u[place.index] = 0 - state_.u[place.index];
    }
    // What slid one way is about to slide the other.
    state_.support.clusters.clear();
    std::ranges::fill(state_.returning, 0);
  });
}

bool Lane::round_to_precision(ode::Vector& u) const {
  if (settings_.precision == scene::Precision::full) return false;
  bool changed = false;
  for (double& value : u) {
    const double rounded = static_cast<float>(value);
    changed = changed || rounded != value;
    value = rounded;
  }
  return changed;
}

const physics::Slope& Lane::slope() {
  if (!slope_known_) dynamics_.evaluate(state_.u, state_.t, slope_);
  slope_known_ = true;
  return slope_;
}

Energy Lane::energy() {
  const physics::Tally& tally = slope().tally;
  return {state_.initial_energy, total_energy(),    tally.kinetic,
          tally.potential,       state_.dissipated, state_.work};
}

Vec3 Lane::velocity(std::size_t i) {
  const bool in_state = model_->layout().node(i).second_order();
  return in_state ? model_->velocity(state_.u, i) : model_->positions(slope().du)[i];
}

Vec3 Lane::acceleration(std::size_t i) {
  return model_->velocity(slope().du, i) + state_.support.pile.push_on(i);
}

void Lane::show(physics::Scope& scope) {
  scope.load_variables(state_.variables);
  dynamics_.show(scope, state_.u, state_.t);
}

}  // namespace phasebox::sim
