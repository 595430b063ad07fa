#include "analysis/phase_plane.hpp"

#include <algorithm>

#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::analysis {

PhaseField::PhaseField(const scene::Scene& scene) : scope_(scene) {
  if (scene::has_stepped_row(scene)) return;
  std::vector<expr::Tree> rates;
  const auto add = [&](const std::string& name, const std::string& rate) {
    names_.push_back(name);
    rates.push_back(scope_.parse(rate));
  };
  for (const scene::Variable& variable : scene.variables) {
    if (variable.curve != 0 || !variable.stepped() || names_.size() > 2) continue;
    add(variable.name, variable.rate.value_or(variable.name + ".v"));
    if (variable.acceleration) add(variable.name + ".v", *variable.acceleration);
  }
  const scene::StageField stage = scene::stage_field(scene);
  const bool plane_flow = names_.empty() && stage.axes.size() == 3 && scope_.parse(stage.rates[2]).is_zero();
  for (std::size_t k = 0; plane_flow && k < 2; ++k) add(stage.axes[k], stage.rates[k]);
  const bool reads_particles = !scope_.named.empty() || scope_.aggregates() != nullptr;
  if (names_.size() > 2 || reads_particles || (scene::particle_count(scene) > 0 && !plane_flow))
    names_.clear();
  if (names_.empty()) return;

  std::vector<expr::Tree> slopes;
  for (const std::string& name : names_) {
    places_.push_back(scope_.resolve(name));
    for (const expr::Tree& rate : rates) slopes.push_back(expr::derivative(rate, name));
  }
  rates_ = scope_.compile(rates);
  jacobian_ = scope_.compile(slopes);
}

void PhaseField::load(std::span<const double> variables, double t) {
  scope_.load_variables(variables);
  scope_.t = t;
}

void PhaseField::go_to(glm::dvec2 at) {
  *places_[0] = at.x;
  if (places_.size() > 1) *places_[1] = at.y;
}

glm::dvec2 PhaseField::rates(glm::dvec2 at) {
  go_to(at);
  std::array values{0.0, -at.y};
  rates_.value()(std::span(values).first(names_.size()));
  return {values[0], values[1]};
}

glm::dmat2 PhaseField::jacobian(glm::dvec2 at) {
  go_to(at);
  std::array values{0.0, 0.0, 0.0, -1.0};
  jacobian_.value()(std::span(values).first(names_.size() * names_.size()));
  return {values[0], values[1], values[2], values[3]};
}

}  // namespace phasebox::analysis
