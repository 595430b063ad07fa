// The part of Dynamics that concerns rods and wires, and the methods that work on positions.

#include "physics/dynamics.hpp"
#include "physics/relaxation.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void Dynamics::set_up_constraints() {
  if (model_.contents().constraints.empty()) return;
  constraints_ = std::make_unique<Constraints>(model_, mobility_);
  if (enforcement_.mode == scene::ConstraintMode::penalty) {
    forces_.push_back(make_penalty(*constraints_, enforcement_.penalty));
    return;
  }
  support_forces_.set_constraints(constraints_.get());
  has_multipliers_ = true;
  shows_multipliers_ =
      !enforcement_.position_based || constraints_->size() <= tolerance::most_shown_multipliers;
}

void Dynamics::applied_acceleration(const ode::Vector& u, double t, Points a) {
  load_stepped(u);
  applied_acceleration(model_.positions(u), model_.velocities(u), t, a, {}, model_.patches());
}

Constraints* Dynamics::constraints() const {
  return enforcement_.mode == scene::ConstraintMode::penalty ? nullptr : constraints_.get();
}

std::optional<double> Dynamics::constraint_error(const ode::Vector& u) const {
  return constraints_ ? std::optional(constraints_->largest_distance(model_.positions(u))) : std::nullopt;
}

void Dynamics::add_constraint_jacobian(ConstPoints x, ConstPoints v, double t,
                                       std::optional<ode::Purpose> purpose, ode::Jacobian& out) {
  scratch_.resize(3 * model_.size());
  const Points a(scratch_);
  applied_acceleration(x, v, t, a, {}, model_.patches());
  constraints_->add_conditions(x, v, enforcement_.feedback, a, purpose.value_or(ode::Purpose::exact), out);
  if (!purpose || constraints_->size() <= tolerance::most_dense_constraints)
    constraints_->eliminate_conditions(a, out);
}

bool Dynamics::constrain_positions(ode::ConstSpan before, ode::Span x, double t) {
  prescribed_.carry(t, particles_in(x), {});
  return !constraints() || !constraints_->shake(particles_in(before), particles_in(x));
}

void Dynamics::constrain_velocities(ode::ConstSpan x, ode::Span v, double t) {
  prescribed_.carry(t, {}, particles_in(v));
  if (constraints()) constraints_->project_velocities(particles_in(x), particles_in(v));
}

std::optional<Breach> Dynamics::project(ode::Vector& u) {
  if (std::optional<Breach> breach = constraints_->project_positions(model_.positions(u))) return breach;
  constraints_->project_velocities(model_.positions(u), model_.velocities(u));
  return std::nullopt;
}

bool Dynamics::projects() const {
  return constraints_ && enforcement_.mode == scene::ConstraintMode::project && !enforcement_.by_method;
}

bool Dynamics::finish_step(ode::Vector& u) { return !projects() || !project(u); }

void Dynamics::acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  for (const Patch& patch : std::span(model_.patches()).subspan(bare_patches_.size()))
    bare_patches_.push_back({patch.begin, patch.end});
  for (Scope* scope : scopes_) model_.variables().from_state(x, v, scope->variables());
  if (model_.size() > 0)
    applied_acceleration(particles_in(x), particles_in(v), t, particles_in(a), {}, bare_patches_);
  accelerate_variables(x, v, t, a);
}

void Dynamics::relax(const ode::Sweep& sweep, ode::Span x) {
  const Points points = particles_in(x);
  prescribed_.carry(sweep.end, points, {});
  if (constraints()) constraints_->relax(points);
  relax_springs(
      model_.patches(),
      {particles_in(sweep.before), points, mobility_.inverse_mass.data(), sweep.h, sweep.index == 0},
      spring_pushes_);
  if (relax_contacts_) relax_contacts_(sweep, particles_in(sweep.before), points);
}

}  // namespace phasebox::physics
