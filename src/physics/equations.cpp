#include "physics/equations.hpp"

#include <algorithm>
#include <cmath>

#include "physics/aggregates.hpp"

namespace phasebox::physics {

std::optional<Coordinate> coordinate_of(const Model& model, const Source& source) {
  if (source.kind == Source::Kind::particle)
    return Coordinate{source.index, source.part % 3, source.is_velocity()};
  const auto* place = source.kind == Source::Kind::variable ? model.variables().find(source.index) : nullptr;
  return place != nullptr ? std::optional(Coordinate{place->node, 0, place->is_velocity}) : std::nullopt;
}

bool Equations::needed_by(const scene::Scene& scene) {
  return scene.energy || std::ranges::any_of(scene.variables, &scene::Variable::stepped);
}

Equations::Equations(const Model& model, TypedSlopes& typed) : model_(model), scope_(model.scene()) {
  const scene::Scene& scene = model.scene();
  const auto once = std::make_shared<const Rows>();
  const auto enter = [&](const std::string& text) {
    const std::size_t unknown = model.layout().node(model.size() + formulas_.size()).highest(0);
    formulas_.push_back(typed.enter(scope_, text, once, unknown));
  };
  for (const scene::Variable& variable : scene.variables) {
    if (variable.acceleration) enter(*variable.acceleration);
  }
  depends_on_velocity_ = scope_.reads_velocities();
  for (const scene::Variable& variable : scene.variables) {
    if (variable.rate) enter(*variable.rate);
  }
  if (!formulas_.empty()) together_ = scope_.compile(formulas_);
  if (!scene.energy) return;
  const expr::Tree declared = scope_.parse(*scene.energy);
  energy_ = scope_.compile(declared);
  energy_by_time_ = scope_.compile(expr::derivative(declared, "t"));
  energy_gradient_ = gradient_of(std::span(&declared, 1));
}

Equations::Gradient Equations::gradient_of(std::span<const expr::Tree> formulas) {
  std::vector<Gradient::Term> terms;
  std::vector<expr::Tree> partials;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    for (const std::string& name : formulas[i].names()) {
      const std::optional<Source> source = scope_.source_of(name);
      const std::optional<Coordinate> by = source ? coordinate_of(model_, *source) : std::nullopt;
      const std::optional<std::size_t> aggregate = Aggregates::index_of(name);
      if (!by && !aggregate) continue;
      terms.push_back({i, by.value_or(Coordinate{}), aggregate});
      partials.push_back(expr::derivative(formulas[i], name));
    }
  }
  return {std::move(terms), scope_.compile(partials)};
}

void Equations::evaluate(ode::Span accelerations, ode::Span rates) {
  if (!together_) return;
  values_.resize(formulas_.size());
  (*together_)(values_);
  std::ranges::copy(std::span(values_).first(accelerations.size()), accelerations.begin());
  std::ranges::copy(std::span(values_).last(rates.size()), rates.begin());
}

double Equations::evaluate(std::size_t node) {
  while (alone_.size() < formulas_.size()) alone_.push_back(scope_.compile(formulas_[alone_.size()]));
  return alone_[node - model_.size()]();
}

void Equations::differentiate_sums(ode::ConstSpan u, const Mobility& mobility) {
  if (Aggregates* sums = scope_.aggregates())
    sums->differentiate(model_, model_.positions(u), model_.velocities(u), mobility);
}

double Equations::power(ode::ConstSpan u, ode::ConstSpan du, const Mobility& mobility) {
  if (!energy_) return 0;
  differentiate_sums(u, mobility);
  const std::vector<Gradient::Term>& terms = energy_gradient_->terms;
  values_.resize(terms.size());
  energy_gradient_->values(values_);
  double sum = (*energy_by_time_)();
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const auto& [formula, by, aggregate] = terms[k];
    const ode::Node node = model_.layout().node(by.node);
    const double rate = aggregate ? scope_.aggregates()->rate(*aggregate, model_, du)
                                  : du[by.is_velocity ? node.highest(by.axis) : node.index(by.axis)];
    // An infinite slope, as of sqrt(x) at 0, lasts no time and so does no work.
    if (std::isfinite(values_[k])) sum += values_[k] * rate;
  }
  return sum;
}

void Equations::add_jacobian(ode::ConstSpan u, const Mobility& mobility, ode::Jacobian& out) {
  if (!jacobian_) jacobian_ = gradient_of(formulas_);
  differentiate_sums(u, mobility);
  values_.resize(jacobian_->terms.size());
  jacobian_->values(values_);
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const auto& [formula, by, aggregate] = jacobian_->terms[k];
    const auto row = static_cast<std::uint32_t>(model_.size() + formula);
    // An infinite slope would hold Newton's method where it is.
    const double slope = std::isfinite(values_[k]) ? values_[k] : 0;
    if (aggregate) {
      scope_.aggregates()->add_row(row, std::array{Aggregates::Dependence{*aggregate, {slope, 0, 0}}}, out);
    } else if (by.node >= model_.size() || mobility.moves(by.node)) {
      ode::Jacobian::Entry& entry = out.entries.emplace_back(ode::Jacobian::Entry{row, by.node, {}, {}});
      (by.is_velocity ? entry.by_v : entry.by_x)[by.axis] = slope;
    }
  }
}

}  // namespace phasebox::physics
