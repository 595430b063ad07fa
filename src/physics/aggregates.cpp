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
    auto added = std::make_unique<Aggregate>(Aggregate{term, population});
    if (population.of_row) {
      added->stencil.emplace(scope_, term, population.count);
    } else {
      added->batches = batches_of(population.first, population.count);
      added->program.emplace(scope_, std::span(&term, 1));
    }
    same = all_.insert(same, std::move(added));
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
    double sum = aggregate->stencil ? aggregate->stencil->sum() : 0;
    double count = 0;
    for (const Batch batch : aggregate->batches) {
      const double* terms = aggregate->program->run({x, v, mobility.mass.data()}, batch)[0];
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
  aggregate.gradient.assign(model.layout().nodes(), {});
  aggregate.by_time = 0;
  if (aggregate.stencil) {
    std::vector<double> by_inner(all_.size());
    aggregate.stencil->differentiate([&](std::size_t, const Source& by, double slope) {
      if (!std::isfinite(slope)) return;
      if (by.kind == Source::Kind::aggregate) by_inner[by.index] += slope;
      if (by.kind != Source::Kind::aggregate) add_slope(aggregate, model, by, slope);
    });
    for (std::uint32_t k = 0; k < by_inner.size(); ++k) {
      if (by_inner[k] != 0) add_slope(aggregate, model, {Source::Kind::aggregate, k}, by_inner[k]);
    }
    return;
  }
  const std::vector<std::string> names = aggregate.term.names();
  if (!aggregate.partials) {
    std::vector<expr::Tree> partials(names.size());
    for (std::size_t k = 0; k < names.size(); ++k) partials[k] = expr::derivative(aggregate.term, names[k]);
    aggregate.partials.emplace(scope_, partials);
  }
  const std::vector<Source> sources = scope_.sources_of(aggregate.term);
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
  for (std::size_t k = 0; k < names.size(); ++k) add_slope(aggregate, model, sources[k], shared[k]);
}

void Aggregates::add_slope(Aggregate& aggregate, const Model& model, const Source& by, double slope) const {
  if (const auto coordinate = coordinate_of(model, by)) {
    ByNode& node = aggregate.gradient[coordinate->node];
    (coordinate->is_velocity ? node.v : node.x)[static_cast<int>(coordinate->axis)] += slope;
  }
  if (by.kind == Source::Kind::time) aggregate.by_time += slope;
  if (by.kind != Source::Kind::aggregate) return;
  const Aggregate& inner = *all_[by.index];
  aggregate.by_time += slope * inner.by_time;
  for (std::size_t i = 0; i < inner.gradient.size(); ++i) {
    aggregate.gradient[i].x += slope * inner.gradient[i].x;
    aggregate.gradient[i].v += slope * inner.gradient[i].v;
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
        "sum and mean tie every particle or element to every other, and an implicit method can take at most "
        "2,000 of those");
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
