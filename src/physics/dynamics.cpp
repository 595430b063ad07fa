#include "physics/dynamics.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "physics/aggregates.hpp"
#include "physics/spring_jacobian.hpp"

namespace phasebox::physics {

Dynamics::Dynamics(const Model& model, const Inactive& inactive, const Support& support,
                   const Enforcement& enforcement, SwitchPolicy switches)
    : model_(model),
      support_(support),
      mobility_(model, inactive),
      typed_(model, mobility_, switches),
      prescribed_(model.scene()),
      enforcement_(enforcement),
      traits_{
          .reads_velocity = model.damped(), .dissipates = model.damped(), .does_work = !prescribed_.empty()},
      patch_tallies_(model.patches().size()),
      // A patch with no springs is too little work to be worth a thread, so four go together.
      patches_a_task_(model.contents().has_springs ? 1 : 4),
      has_few_particles_(model.patches().size() == 1 && is_small(model.patches().front())),
      support_forces_(mobility_, prescribed_) {
  if (model.is_flow()) scopes_.push_back(&flow_.emplace(model, typed_).scope());
  for (const MakeForce& make : model.contents().forces) {
    Force& force = *forces_.emplace_back(make(model, typed_));
    const Force::Traits own = force.traits();
    traits_ = {traits_.reads_velocity || own.reads_velocity, traits_.dissipates || own.dissipates,
               traits_.does_work || own.does_work};
    if (force.scope() != nullptr) scopes_.push_back(force.scope());
  }
  if (Equations::needed_by(model.scene())) {
    scopes_.push_back(&equations_.emplace(model, typed_).scope());
    traits_.reads_velocity = traits_.reads_velocity || equations_->depends_on_velocity();
    traits_.does_work = traits_.does_work || equations_->declares_energy();
  }
  has_only_variables_ = equations_ && model.size() == 0;
  const auto is_local = [](const Patch& patch) {
    return patch.reach_end - patch.reach_begin <= 2 * (patch.end - patch.begin);
  };
  takes_sums_ =
      has_only_variables_ || (model.patches().size() > 1 && std::ranges::all_of(model.patches(), is_local));
  set_up_constraints();
  if (flow_ || !forces_.empty()) other_forces_.resize(3 * model.size());
  has_only_force_pass_ = other_forces_.empty() && !carries() && !equations_ && !has_multipliers_;
}

void Dynamics::set_variables(std::span<const double> values) {
  for (Scope* scope : scopes_) scope->load_variables(values);
}

void Dynamics::load_stepped(ode::ConstSpan u) {
  for (Scope* scope : scopes_) model_.variables().from_state(u, scope->variables());
}

bool Dynamics::reads_variables() const { return std::ranges::any_of(scopes_, &Scope::reads_variables); }

bool Dynamics::depends_on_velocity() const {
  // A method that finds its own multipliers makes up for any error in those of f.
  return traits_.reads_velocity || support_.depends_on_velocity() ||
         (has_multipliers_ && !enforcement_.by_method);
}

[[gnu::always_inline]] inline ForcePass Dynamics::force_pass(ConstPoints x, ConstPoints v, Points a,
                                                             Points v_copy) const {
  return {
      .x = x,
      .v = v,
      .other_forces = ConstPoints(other_forces_),
      .moving_mass = mobility_.moving_mass.data(),
      .inverse_mass = (prescribed_.carried().empty() ? mobility_.inverse_mass : probe_inverse_mass_).data(),
      .gravity = model_.scene().world.gravity,
      .drag = model_.scene().world.drag,
      .a = a,
      .v_copy = v_copy};
}

Tally Dynamics::free_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy) {
  Tally tally = applied_acceleration(x, v, t, a, v_copy, model_.patches());
  if (has_multipliers_) tally.power += constraints_->add_forces(x, v, enforcement_.feedback, a);
  return tally;
}

Tally Dynamics::apply_forces(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy,
                             std::span<const Patch> patches) {
  const Points other_forces(other_forces_);
  const ForcePass pass = force_pass(x, v, a, v_copy);
  if (other_forces_.empty() && patch_tallies_.size() == 1) return accelerate(patches.front(), pass);

  Tally tally;
  if (!other_forces_.empty()) {
    std::ranges::fill(other_forces_, 0.0);
    for (const auto& force : forces_) tally += force->add({x, v, t, mobility_}, other_forces);
  }
  base::parallel_pieces(patch_tallies_.size(), patches_a_task_, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) patch_tallies_[i] = accelerate(patches[i], pass);
  });
  for (const Tally& part : patch_tallies_) tally += part;
  return tally;
}

/// A method's stages only approximate a path, and forces must see the true one.
void Dynamics::follow_paths(ConstPoints& x, ConstPoints& v, double t) {
  if (prescribed_.carried().empty()) return;
  on_paths_.resize(6 * x.size());
  std::copy_n(v.axis(0), 3 * v.size(), std::copy_n(x.axis(0), 3 * x.size(), on_paths_.data()));
  const Points true_x(ode::Span(on_paths_).first(3 * x.size()));
  const Points true_v(ode::Span(on_paths_).last(3 * x.size()));
  prescribed_.carry(t, true_x, true_v);
  x = true_x;
  v = true_v;
}

Tally Dynamics::applied_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy,
                                     std::span<const Patch> patches) {
  if (prescribed_.carried().empty()) return apply_forces(x, v, t, a, v_copy, patches);
  // Given a mass of 1 for the pass, a carried particle shows the force on it, which its carrier works
  // against.
  probe_inverse_mass_ = mobility_.inverse_mass;
  for (const auto& carried : prescribed_.carried()) probe_inverse_mass_[carried.particle] = 1;
  Tally tally = apply_forces(x, v, t, a, v_copy, patches);
  const scene::World& world = model_.scene().world;
  for (const auto& [i, motion] : prescribed_.carried()) {
    tally.power -= glm::dot(a[i] - world.gravity + world.drag * v[i], v[i]);
    tally.dissipation = std::max(tally.dissipation - world.drag * glm::dot(v[i], v[i]), 0.0);
    a.set(i, prescribed_.at(motion, t).acceleration);
  }
  return tally;
}

void Dynamics::free_acceleration(const ode::Vector& u, double t, Points a) {
  load_stepped(u);
  free_acceleration(model_.positions(u), model_.velocities(u), t, a);
}

/// Flattened, since a small scene would spend a fifth of its step on handing these views down.
[[gnu::flatten]] Tally Dynamics::supported_acceleration(ConstPoints x, ConstPoints v, double t, Points a,
                                                        Points v_copy) {
  if (support_.empty() && prescribed_.carried().empty()) return free_acceleration(x, v, t, a, v_copy);
  const ConstPoints stage_v = v;
  follow_paths(x, v, t);
  Tally tally = free_acceleration(x, v, t, a, v_copy);
  tally += support_forces_.apply(support_, x, v, t, a);
  // Implicit methods rely on x' being the state's own v.
  for (const auto& carried : prescribed_.carried()) {
    if (v_copy.size() > 0) v_copy.set(carried.particle, stage_v[carried.particle]);
  }
  return tally;
}

Tally Dynamics::move_particles(ode::ConstSpan u, double t, ode::Span du) {
  const ConstPoints x = model_.positions(u);
  if (flow_) {
    flow_->carry(x, t, mobility_, model_.positions(du));
    return {};
  }
  return supported_acceleration(x, model_.velocities(u), t, model_.velocities(du), model_.positions(du));
}

[[gnu::always_inline]] inline bool Dynamics::force_pass_is_all() const {
  return has_only_force_pass_ && support_.empty();
}

/// With few particles, the way through the layers above would take as long as the forces do.
[[gnu::always_inline]] inline Tally Dynamics::move_few(const double* u, double* du) const {
  const Patch& patch = model_.patches().front();
  const std::size_t n = patch.end;
  ForcePass pass = force_pass({u, n}, {u + 3 * n, n}, {du + 3 * n, n}, {du, n});
  pass.other_forces = {};
  pass.inverse_mass = mobility_.inverse_mass.data();
  return accelerate_few(patch, pass);
}

/// Sets du. The tally lacks the declared energy, which the stages of a step have no use for.
Tally Dynamics::find_slope(ode::ConstSpan u, double t, ode::Span du) {
  if (has_few_particles_ && force_pass_is_all()) return move_few(u.data(), du.data());
  if (!equations_) return move_particles(u, t, du);
  load_stepped(u);
  const Tally tally = model_.size() > 0 ? move_particles(u, t, du) : Tally{};
  equations_->scope().load(model_.positions(u), model_.velocities(u), t, mobility_);
  equations_->evaluate(du);
  return tally;
}

void Dynamics::evaluate(const ode::Vector& u, double t, Slope& out) {
  out.du.resize(u.size());
  const bool of_f = std::exchange(has_multipliers_, shows_multipliers_);
  out.tally = find_slope(u, t, out.du);
  has_multipliers_ = of_f;
  if (!equations_ || !equations_->declares_energy()) return;
  out.tally.potential += equations_->energy();
  out.tally.power += equations_->power(u, out.du, mobility_);
}

void Dynamics::derivative(const ode::ConstSpan& u, double t, const ode::Span& du) {
  if (const ode::ConstSpan known = known_slope(u, t); !known.empty()) {
    ode::as_sum(known).write_to(du);
  } else if (has_only_variables_) {
    model_.variables().from_state(u, equations_->scope().variables());
    derivative_of_variables(t, du);
  } else if (has_few_particles_ && force_pass_is_all()) {
    move_few(u.data(), du.data());
  } else {
    find_slope(u, t, du);
  }
}

/// At the state that is in their slots.
[[gnu::always_inline]] inline void Dynamics::derivative_of_variables(double t, ode::Span du) {
  equations_->scope().load({}, {}, t, mobility_);
  equations_->evaluate(du);
}

bool Dynamics::derivative_of_sum(const std::span<const ode::Term>& u, double t, const ode::Span& du) {
  if (flow_ && !has_only_variables_)
    return !equations_ && flow_->carry_at_sum(u, t, mobility_, model_.positions(du));
  if (!has_only_variables_)
    return accelerate_by_patches({u, u, 3 * model_.size()}, model_.velocities(du), model_.positions(du));
  model_.variables().from_sum(u, equations_->scope().variables());
  derivative_of_variables(t, du);
  return true;
}

bool Dynamics::acceleration_of_sum(ode::ConstSpan x, std::span<const ode::Term> v, double /*t*/,
                                   ode::Span a) {
  return accelerate_by_patches({ode::as_sum(x).terms, v}, particles_in(a), {});
}

/// False if there are other forces, or if a result would replace a term that another patch has yet to read.
bool Dynamics::accelerate_by_patches(const StateSum& at, Points a, Points v_copy) {
  const auto is_replaced = [&](const ode::Term& term) { return term.values + at.v_offset == a.axis(0); };
  if (!force_pass_is_all() || std::ranges::any_of(at.v, is_replaced)) return false;
  const ForcePass pass = force_pass({}, {}, a, v_copy);
  base::parallel_pieces(model_.patches().size(), patches_a_task_, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) accelerate_at_sum(model_.patches()[i], at, pass);
  });
  return true;
}

void Dynamics::acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  if (known_.slope != nullptr && x.data() == known_.u && v.data() == known_.u + x.size() && t == known_.t) {
    ode::as_sum(split(known_.slope->du).v).write_to(a);
    return;
  }
  for (Scope* scope : scopes_) model_.variables().from_state(x, v, scope->variables());
  if (model_.size() > 0) supported_acceleration(particles_in(x), particles_in(v), t, particles_in(a), {});
  accelerate_variables(x, v, t, a);
}

void Dynamics::accelerate_variables(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  if (!equations_) return;
  equations_->scope().load(particles_in(x), particles_in(v), t, mobility_);
  equations_->accelerate(a);
}

std::vector<ode::Turn> Dynamics::turns() const {
  std::vector<ode::Turn> all;
  const auto add_variables = [&](bool before_particles) {
    for (const VariableLayout::Run& run : model_.variables().runs()) {
      if (model_.scene().variables[run.variable].before_particles != before_particles) continue;
      for (std::size_t i = 0; i < run.count; ++i) all.push_back({run.index + i});
    }
  };
  // Tracers go together, an axis at a time, but one that the flow names must wait for those before it.
  std::size_t done = 0;
  const auto add_tracers_up_to = [&](std::size_t end) {
    for (std::size_t axis = 0; axis < 3 && end > done; ++axis)
      all.push_back({axis * model_.size() + done, end - done});
    done = std::max(done, end);
  };
  add_variables(true);
  if (flow_) {
    // A sum reads every tracer, so then each needs a turn of its own.
    for (std::size_t i = 1; flow_->scope().aggregates() != nullptr && i <= model_.size(); ++i)
      add_tracers_up_to(i);
    for (const auto& named : flow_->scope().named) {
      add_tracers_up_to(named.first);
      add_tracers_up_to(named.first + 1);
    }
    add_tracers_up_to(model_.size());
  }
  add_variables(false);
  return all;
}

/// There may be as many turns as unknowns, so the whole state is loaded only for the first of a kind.
void Dynamics::derivative_in_turn(ode::Turn turn, std::optional<ode::Turn> before, ode::ConstSpan u, double t,
                                  ode::Span du) {
  const std::size_t n = model_.size();
  const auto of_tracers = [&](ode::Turn one) { return one.first < 3 * n; };
  Scope& scope = of_tracers(turn) ? flow_->scope() : equations_->scope();
  const ConstPoints x = model_.positions(u);
  if (!before || of_tracers(*before) != of_tracers(turn)) {
    load_stepped(u);
    scope.load(x, {}, t, mobility_);
    scope.follow(std::nullopt, x, mobility_);
  } else if (of_tracers(turn)) {
    // A tracer that anything else reads has turns of its own.
    scope.follow(Source{Source::Kind::particle, static_cast<std::uint32_t>(before->first % n)}, x, mobility_);
  } else {
    const std::size_t slot = model_.variables().slot_of(before->first);
    scope.variables()[slot] = u[before->first];
    scope.follow(Source{Source::Kind::variable, static_cast<std::uint32_t>(slot)}, x, mobility_);
  }
  if (of_tracers(turn)) {
    flow_->carry_some(turn.first % n, turn.count, x, mobility_, model_.positions(du));
  } else {
    du[turn.first] = equations_->evaluate(n + (turn.first - 3 * n));
  }
}

void Dynamics::jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) {
  linearize(std::nullopt, u, t, out);
}

void Dynamics::jacobian_for(ode::Purpose purpose, ode::ConstSpan u, double t, ode::Jacobian& out) {
  linearize(purpose, u, t, out);
}

void Dynamics::linearize(std::optional<ode::Purpose> purpose, ode::ConstSpan u, double t,
                         ode::Jacobian& out) {
  const std::size_t n = model_.size();
  ConstPoints x = model_.positions(u);
  ConstPoints v = model_.velocities(u);
  follow_paths(x, v, t);
  out.clear();
  out.symmetric = forces_.empty() && scopes_.empty() && !constraints_ && support_.empty() &&
                  springs_are_symmetric(model_, purpose.value_or(ode::Purpose::exact));
  out.weights.assign(model_.layout().nodes(), 1);
  for (std::size_t i = 0; i < n; ++i) out.weights[i] = mobility_.moves(i) ? mobility_.mass[i] : 0;

  load_stepped(u);
  if (equations_) {
    equations_->scope().load(x, v, t, mobility_);
    equations_->add_jacobian(u, mobility_, out);
  }
  if (flow_) flow_->add_jacobian(x, v, t, mobility_, out);
  for (const auto& force : forces_) force->add_jacobian({x, v, t, mobility_}, out);
  add_spring_jacobian(model_, x, v, mobility_, purpose.value_or(ode::Purpose::exact), out);
  if (shows_multipliers_ && purpose != ode::Purpose::without_springs)
    add_constraint_jacobian(x, v, t, purpose, out);
  if (!support_.empty()) {
    scratch_.resize(3 * n);
    free_acceleration(x, v, t, Points(scratch_));
    support_forces_.apply_to_jacobian(support_, x, v, t, Points(scratch_),
                                      purpose.value_or(ode::Purpose::exact), out);
  }
  gather_effects(model_.layout(), out);
}

double Dynamics::energy(const ode::Vector& u, double t, const Slope& slope) {
  if (!flow_) return slope.tally.energy();
  load_stepped(u);
  return slope.tally.energy() +
         flow_->flow_energy(model_.positions(u), model_.positions(slope.du), t, mobility_);
}

double Dynamics::declared_energy(const ode::Vector& u, double t) {
  if (!equations_) return 0;
  show(equations_->scope(), u, t);
  return equations_->energy();
}

ConstPoints Dynamics::velocities(const ode::Vector& u, double t) {
  if (model_.layout().first_order.points == 0) return model_.velocities(u);
  scratch_.resize(u.size());
  derivative(u, t, scratch_);
  return model_.positions(scratch_);
}

void Dynamics::show(Scope& scope, const ode::Vector& u, double t) {
  model_.variables().from_state(u, scope.variables());
  scope.load(model_.positions(u), scope.reads_velocities() ? velocities(u, t) : model_.velocities(u), t,
             mobility_);
}

}  // namespace phasebox::physics
