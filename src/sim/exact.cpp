#include "sim/exact.hpp"

namespace phasebox::sim {

ExactSolution::ExactSolution(const physics::Model& model) : model_(model), scope_(model.scene()) {
  const std::vector<scene::Particle>& particles = model.scene().particles;
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (model.fixed(i)) continue;
    if (i >= particles.size() || !particles[i].exact_position) return;
    Formula formula{i, {scope_, *particles[i].exact_position}};
    if (model.layout().node(i).second_order()) {
      if (!particles[i].exact_velocity) return;
      formula.velocity.emplace(scope_, *particles[i].exact_velocity);
    }
    formulas_.push_back(std::move(formula));
  }
  const std::vector<scene::Slot> slots = scene::slots_of(model.scene());
  for (const auto& place : model.variables().places()) {
    const scene::Variable& variable = model.scene().variables[slots[place.slot].variable];
    if (!variable.exact_value) return;
    of_variables_.emplace_back(
        place.index, scope_.compile(place.is_velocity ? *variable.exact_velocity : *variable.exact_value));
  }
  known_ = (!formulas_.empty() || !of_variables_.empty()) && !model.scene().reverse_at;
}

ode::Vector ExactSolution::at(double t) {
  ode::Vector u = model_.start();
  scope_.t = t;
  for (const Formula& formula : formulas_) {
    model_.positions(u).set(formula.particle, formula.position());
    if (formula.velocity) model_.set_velocity(u, formula.particle, (*formula.velocity)());
  }
  for (const auto& [index, value] : of_variables_) u[index] = value();
  return u;
}

std::optional<ode::Vector> exact_state(const physics::Model& model, double t) {
  ExactSolution solution(model);
  return solution.known() ? std::optional(solution.at(t)) : std::nullopt;
}

}  // namespace phasebox::sim
