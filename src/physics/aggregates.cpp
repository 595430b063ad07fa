#include "physics/aggregates.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "physics/blocks.hpp"
#include "physics/equations.hpp"

namespace phasebox::physics {

// No author can spell these names.
expr::Tree Aggregates::add(const expr::Tree& term, const Population& population) {
  auto same = std::ranges::find_if(
      all_, [&](const auto& one) { return one->population == population && one->term == term; });
  if (same == all_.end()) {
    same = all_.insert(same, std::make_unique<Aggregate>(
                                 Aggregate{term, population, batches_of(population.first, population.count),
                                           ParticleProgram(scope_, std::span(&term, 1))}));
  }
  return expr::Tree::named("#" + std::to_string(same - all_.begin()));
}

std::optional<std::uint32_t> Aggregates::index_of(std::string_view name) {
  if (!name.starts_with('#')) return std::nullopt;
  std::uint32_t index = 0;
  std::from_chars(name.data() + 1, name.data() + name.size(), index);
  return index;
}

void Aggregates::evaluate(ConstPoints x, ConstPoints v, const Mobility& mobility) {
  for (const auto& aggregate : all_) {
    double sum = 0;
    double count = 0;
    for (const Batch batch : aggregate->batches) {
      const double* terms = aggregate->program.run({x, v, mobility.mass.data()}, batch)[0];
      for (std::uint32_t j = 0; j < batch.count; ++j) {
        if (mobility.moving_mass[batch.first + j] == 0) continue;
        sum += terms[j];
        ++count;
      }
    }
    // Before an emitter's first particle, a mean of NaN would stop the lane.
    const double divisor = aggregate->population.is_mean ? std::max(count, 1.0) : 1;
    aggregate->weight = 1 / divisor;
    aggregate->value = sum / divisor;
  }
}

void Aggregates::differentiate(const Model& model, ConstPoints x, ConstPoints v, const Mobility& mobility) {
  for (const auto& aggregate : all_) {
    differentiate(*aggregate, model, {x, v, mobility.mass.data()}, mobility);
    for (std::size_t i = 0; i < model.size(); ++i) {
      if (!mobility.moves(i)) aggregate->gradient[i] = {};
    }
  }
}

void Aggregates::differentiate(Aggregate& aggregate, const Model& model, const OwnValues& own,
                               const Mobility& mobility) {
  const std::vector<std::string> names = aggregate.term.names();
  if (!aggregate.partials) {
    std::vector<expr::Tree> partials(names.size());
    for (std::size_t k = 0; k < names.size(); ++k) partials[k] = expr::derivative(aggregate.term, names[k]);
    aggregate.partials.emplace(scope_, partials);
  }
  std::vector<Source> sources(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) sources[k] = scope_.source_of(names[k]).value();
  aggregate.gradient.assign(model.layout().nodes(), {});
  aggregate.by_time = 0;
  const auto slope_by = [&](const Coordinate& by) -> double& {
    ByNode& node = aggregate.gradient[by.node];
    return (by.is_velocity ? node.v : node.x)[static_cast<int>(by.axis)];
  };

  std::vector<double> shared(names.size());  // By the names that are the same in every term.
  for (const Batch batch : aggregate.batches) {
    const auto partials = aggregate.partials->run(own, batch);
    for (std::size_t k = 0; k < names.size(); ++k) {
      const bool is_own = sources[k].kind == Source::Kind::own && names[k] != "m";
      for (std::uint32_t j = 0; j < batch.count; ++j) {
        const std::uint32_t i = batch.first + j;
        if (mobility.moving_mass[i] == 0 || !std::isfinite(partials[k][j])) continue;
        (is_own ? slope_by({i, sources[k].part % 3, sources[k].is_velocity()}) : shared[k]) +=
            aggregate.weight * partials[k][j];
      }
    }
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (const auto by = coordinate_of(model, sources[k])) slope_by(*by) += shared[k];
    if (sources[k].kind == Source::Kind::time) aggregate.by_time += shared[k];
    if (sources[k].kind != Source::Kind::aggregate) continue;
    const Aggregate& inner = *all_[sources[k].index];
    aggregate.by_time += shared[k] * inner.by_time;
    for (std::size_t i = 0; i < inner.gradient.size(); ++i) {
      aggregate.gradient[i].x += shared[k] * inner.gradient[i].x;
      aggregate.gradient[i].v += shared[k] * inner.gradient[i].v;
    }
  }
}

double Aggregates::rate(std::size_t k, const Model& model, ode::ConstSpan du) const {
  double sum = all_[k]->by_time;
  for (std::size_t i = 0; i < all_[k]->gradient.size(); ++i) {
    const ByNode& by = all_[k]->gradient[i];
    const ode::Node node = model.layout().node(i);
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      sum += by.x[static_cast<int>(axis)] * du[node.index(axis)] +
             by.v[static_cast<int>(axis)] * du[node.highest(axis)];
    }
  }
  return sum;
}

void Aggregates::add_row(std::uint32_t row, std::span<const Dependence> dependences,
                         ode::Jacobian& out) const {
  constexpr std::size_t most_entries = 4'200'000;  // 2,000 particles that all depend on each other: 0.6 GB.
  if (dependences.empty()) return;
  if (out.entries.size() > most_entries) {
    throw std::runtime_error(
        "sum and mean tie every particle to every other, and an implicit method can take at most 2,000 of "
        "those");
  }
  for (std::uint32_t column = 0; column < all_[dependences[0].aggregate]->gradient.size(); ++column) {
    Sensitivity sensitivity;
    bool depends = false;
    for (const auto& [aggregate, slope] : dependences) {
      const ByNode& by = all_[aggregate]->gradient[column];
      depends = depends || by.x != Vec3(0) || by.v != Vec3(0);
      sensitivity.by_x += glm::outerProduct(slope, by.x);
      sensitivity.by_v += glm::outerProduct(slope, by.v);
    }
    if (depends) sensitivity.add_to(out, row, column, 1);
  }
}

}  // namespace phasebox::physics
