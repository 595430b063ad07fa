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
  known_ = !formulas_.empty();
}

ode::Vector ExactSolution::at(double t) {
  ode::Vector u = model_.start();
  scope_.t = t;
  for (const Formula& formula : formulas_) {
    model_.positions(u).set(formula.particle, formula.position());
    if (formula.velocity) model_.set_velocity(u, formula.particle, (*formula.velocity)());
  }
  return u;
}

std::optional<ode::Vector> exact_state(const physics::Model& model, double t) {
  ExactSolution solution(model);
  return solution.known() ? std::optional(solution.at(t)) : std::nullopt;
}

}  // namespace phasebox::sim
