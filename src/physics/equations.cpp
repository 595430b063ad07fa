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
  std::size_t node = model.size();
  for (const auto equation : {&scene::Variable::acceleration, &scene::Variable::rate}) {
    for (const scene::Variable& variable : scene.variables) {
      if (!(variable.*equation)) continue;
      enter(*(variable.*equation), variable.row ? variable.size() : 0, node, typed);
      node += variable.size();
    }
    if (equation == &scene::Variable::acceleration) depends_on_velocity_ = scope_.reads_velocities();
  }
  together_.emplace(expr::Listing(formulas_), [&](std::string_view name) { return scope_.resolve(name); });
  for (std::size_t k = 0; k < formulas_.size(); ++k) {
    indices_.push_back(index_of(nodes_[k]));
    if (!together_->send(k, indices_[k])) outputs_.push_back({together_->outputs()[k], indices_[k]});
  }
  for (const VariableLayout::Run& run : model.variables().runs()) {
    if (scene.variables[run.variable].row) {
      rows_.push_back(run);
    } else if (run.is_velocity) {
      outputs_.push_back({&scope_.variables()[run.slot], run.index - model.layout().second_order.size()});
    }
  }
  if (!scene.energy) return;
  const expr::Tree declared = scope_.parse(*scene.energy);
  energy_ = scope_.compile(declared);
  energy_by_time_ = scope_.compile(expr::derivative(declared, "t"));
  energy_gradient_ = gradient_of(std::span(&declared, 1));
}

/// `count` is 0 for a variable that is no row.
void Equations::enter(const std::string& text, std::size_t count, std::size_t node, TypedSlopes& typed) {
  const auto entered = [&](const expr::Tree& tree, const Rows& rows, std::size_t i) {
    return typed.enter(scope_, tree, text, std::make_shared<const Rows>(rows),
                       model_.layout().node(node + i).highest(0));
  };
  const auto enter_alone = [&](const expr::Tree& tree, std::size_t i) {
    formulas_.push_back(entered(tree, {}, i));
    nodes_.push_back(node + i);
  };
  if (count == 0) return enter_alone(scope_.as_typed(text), 0);
  const RowFormula row(scope_.as_typed(text), count, scope_.vocabulary());
  for (const RowFormula::Edge& edge : row.edges) enter_alone(edge.tree, edge.i);
  const auto [first, length] = row.interior;
  if (length == 0) return;
  const Rows elements{.batches = batches_of(0, static_cast<std::uint32_t>(length)), .elements = length};
  stencils_.push_back({Stencil(scope_, entered(row.inside, elements, first), length), node + first});
}

Equations::Gradient Equations::gradient_of(std::span<const expr::Tree> formulas) {
  std::vector<Gradient::Term> terms;
  std::vector<expr::Tree> partials;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    for (const std::string& name : formulas[i].names()) {
      const std::optional<Source> source = scope_.source_of(name);
      if (!source || (source->kind != Source::Kind::aggregate && !coordinate_of(model_, *source))) continue;
      terms.push_back({i, *source});
      partials.push_back(expr::derivative(formulas[i], name));
    }
  }
  return {std::move(terms), scope_.compile(partials)};
}

void Equations::evaluate_rows(ode::Span du) {
  for (const VariableLayout::Run& run : rows_) {
    if (run.is_velocity)
      run.copy(&scope_.variables()[run.slot], &du[run.index - model_.layout().second_order.size()]);
  }
  for (const auto& [stencil, node] : stencils_) stencil.evaluate(&du[index_of(node)]);
}

void Equations::accelerate(ode::Span a) {
  for (const auto& [stencil, node] : stencils_) stencil.evaluate(&a[index_of(node) - a.size()]);
  together_->run();
  for (std::size_t k = 0; k < indices_.size(); ++k) a[indices_[k] - a.size()] = *together_->outputs()[k];
}

double Equations::evaluate(std::size_t node) {
  for (const auto& [stencil, first] : stencils_) {
    if (node - first < stencil.count()) return stencil.at(node - first);
  }
  while (alone_.size() < formulas_.size()) alone_.push_back(scope_.compile(formulas_[alone_.size()]));
  return alone_[static_cast<std::size_t>(std::ranges::lower_bound(nodes_, node) - nodes_.begin())]();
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
    const std::optional<Coordinate> by = coordinate_of(model_, terms[k].by);
    const ode::Node node = model_.layout().node(by ? by->node : 0);
    const double rate = !by ? scope_.aggregates()->rate(terms[k].by.index, du)
                            : du[by->is_velocity ? node.highest(by->axis) : node.index(by->axis)];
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
    // An infinite slope would hold Newton's method where it is.
    if (!std::isfinite(values_[k])) values_[k] = 0;
    add_slopes(nodes_[jacobian_->terms[k].formula], jacobian_->terms[k].by, {&values_[k], 1}, mobility, out);
  }
  for (Interior& row : stencils_) {
    row.stencil.differentiate(
        [&](const Source& by, ode::ConstSpan slopes) { add_slopes(row.node, by, slopes, mobility, out); });
  }
}

/// One for each node from this one on.
void Equations::add_slopes(std::size_t node, const Source& by, ode::ConstSpan slopes,
                           const Mobility& mobility, ode::Jacobian& out) const {
  auto row = static_cast<std::uint32_t>(node);
  if (by.kind == Source::Kind::aggregate) {
    ode::Vector& effect = out.products[scope_.aggregates()->product(by.index, out)].effect;
    std::ranges::copy(slopes, &effect[model_.layout().node(node).highest(0)]);
  }
  const std::optional<Coordinate> column = coordinate_of(model_, by.at(0));
  if (!column || (column->node < model_.size() && !mobility.moves(column->node))) return;
  if (slopes.size() > 1 && column->node >= model_.size()) {
    out.diagonals.push_back({row, column->node, static_cast<std::uint32_t>(slopes.size()),
                             by.kind == Source::Kind::neighbour, column->is_velocity, out.slopes.size()});
    out.slopes.insert(out.slopes.end(), slopes.begin(), slopes.end());
    return;
  }
  for (const double slope : slopes) {
    ode::Jacobian::Entry& entry = out.entries.emplace_back();
    entry.row = row++;
    entry.column = column->node;
    (column->is_velocity ? entry.by_v : entry.by_x)[column->axis] = slope;
  }
}

}  // namespace phasebox::physics
