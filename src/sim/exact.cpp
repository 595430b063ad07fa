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
  for (const physics::VariableLayout::Run& run : model.variables().runs()) {
    const scene::Variable& variable = model.scene().variables[run.variable];
    if (!variable.exact_value) return;
    const expr::Tree formula =
        scope_.parse(run.is_velocity ? *variable.exact_velocity : *variable.exact_value);
    if (variable.row) {
      of_rows_.emplace_back(run.index, physics::Stencil(scope_, formula, run.count));
    } else {
      of_variables_.emplace_back(run.index, scope_.compile(formula));
    }
  }
  known_ = (!formulas_.empty() || !of_variables_.empty() || !of_rows_.empty()) && !model.scene().reverse_at;
}

ode::Vector ExactSolution::at(double t) {
  ode::Vector u = model_.start();
  scope_.t = t;
  for (const Formula& formula : formulas_) {
    model_.positions(u).set(formula.particle, formula.position());
    if (formula.velocity) model_.set_velocity(u, formula.particle, (*formula.velocity)());
  }
  for (const auto& [index, value] : of_variables_) u[index] = value();
  for (const auto& [index, row] : of_rows_) row.evaluate(&u[index]);
  return u;
}

std::optional<ode::Vector> exact_state(const physics::Model& model, double t) {
  ExactSolution solution(model);
  return solution.known() ? std::optional(solution.at(t)) : std::nullopt;
}

}  // namespace phasebox::sim
