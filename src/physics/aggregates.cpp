#include "physics/aggregates.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "physics/equations.hpp"

namespace phasebox::physics {
namespace {

std::size_t index_in_u(const Model& model, const Coordinate& coordinate) {
  const ode::Node node = model.layout().node(coordinate.node);
  return coordinate.is_velocity ? node.highest(coordinate.axis) : node.index(coordinate.axis);
}

}  // namespace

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
    added->sources = scope_.sources_of(term);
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
    aggregate->divisor = aggregate->population.is_mean ? std::max(count, 1.0) : 1;
    aggregate->value = sum / aggregate->divisor;
  }
}

void Aggregates::follow(const std::optional<Source>& changed, ConstPoints x, const Mobility& mobility) {
  const auto has_changed = [&](const Source& source) {
    return source.kind == Source::Kind::aggregate
               ? all_[source.index]->has_moved
               : source.kind == changed->kind && source.index == changed->index;
  };
  for (const auto& aggregate : all_) {
    const Population& population = aggregate->population;
    aggregate->has_moved = false;
    const auto renew_one = [&](std::uint32_t term) {
      if (term < population.count) renew_terms(*aggregate, {term, 1}, x, mobility);
    };
    if (!changed || std::ranges::any_of(aggregate->sources, has_changed)) {
      renew_terms(*aggregate, {0, population.count}, x, mobility);
    } else if (changed->kind == Source::Kind::variable) {
      for (const Source& source : aggregate->sources) {
        if (source.kind == Source::Kind::neighbour) renew_one(changed->index - source.index);
      }
    } else if (!population.of_row) {
      renew_one(changed->index - population.first);
    }
    aggregate->value = aggregate->running.total() / aggregate->divisor;
  }
}

void Aggregates::renew_terms(Aggregate& aggregate, expr::Stretch terms, ConstPoints x,
                             const Mobility& mobility) {
  aggregate.has_moved = true;
  aggregate.running.resize(aggregate.population.count);
  aggregate.running.change(terms.first, terms.count, [&](double* out) {
    if (aggregate.stencil) return aggregate.stencil->evaluate(terms, out);
    const auto first = static_cast<std::uint32_t>(aggregate.population.first + terms.first);
    for (const Batch batch : batches_of(first, static_cast<std::uint32_t>(terms.count)))
      aggregate.program->run({x, {}, mobility.mass.data()}, batch, std::array{out + (batch.first - first)});
    for (std::size_t k = 0; k < terms.count; ++k) {
      if (mobility.moving_mass[first + k] == 0) out[k] = 0;
    }
  });
}

void Aggregates::differentiate(const Model& model, ConstPoints x, ConstPoints v, const Mobility& mobility) {
  for (const auto& aggregate : all_) {
    differentiate(*aggregate, model, {x, v, mobility.mass.data()}, mobility);
    for (std::uint32_t i = 0; i < model.size(); ++i) {
      for (std::size_t part = 0; part < 6 && !mobility.moves(i); ++part)
        aggregate->gradient[index_in_u(model, {i, part % 3, part >= 3})] = 0;
    }
  }
}

void Aggregates::differentiate(Aggregate& aggregate, const Model& model, const OwnValues& own,
                               const Mobility& mobility) {
  aggregate.gradient.resize(model.layout().size());
  std::ranges::fill(aggregate.gradient, 0.0);
  aggregate.by_time = 0;
  aggregate.product.reset();
  if (aggregate.stencil) {
    aggregate.stencil->differentiate([&](const Source& by, std::span<const double> slopes) {
      if (by.kind != Source::Kind::neighbour) {
        add_slope(aggregate, model, by, std::accumulate(slopes.begin(), slopes.end(), 0.0));
      } else if (const auto first = coordinate_of(model, by.at(0))) {
        double* const along = &aggregate.gradient[index_in_u(model, *first)];
        for (std::size_t i = 0; i < slopes.size(); ++i) along[i] += slopes[i];
      }
    });
    return;
  }
  const std::vector<std::string> names = aggregate.term.names();
  if (!aggregate.partials) {
    std::vector<expr::Tree> partials(names.size());
    for (std::size_t k = 0; k < names.size(); ++k) partials[k] = expr::derivative(aggregate.term, names[k]);
    aggregate.partials.emplace(scope_, partials);
  }
  const std::vector<Source>& sources = aggregate.sources;
  const auto slope_by = [&](const Coordinate& by) -> double& {
    return aggregate.gradient[index_in_u(model, by)];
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
            1 / aggregate.divisor * partials[k][j];
      }
    }
  }
  for (std::size_t k = 0; k < names.size(); ++k) add_slope(aggregate, model, sources[k], shared[k]);
}

void Aggregates::add_slope(Aggregate& aggregate, const Model& model, const Source& by, double slope) const {
  if (const auto coordinate = coordinate_of(model, by))
    aggregate.gradient[index_in_u(model, *coordinate)] += slope;
  if (by.kind == Source::Kind::time) aggregate.by_time += slope;
  if (by.kind != Source::Kind::aggregate) return;
  const Aggregate& inner = *all_[by.index];
  aggregate.by_time += slope * inner.by_time;
  aggregate.gradient = aggregate.gradient + slope * inner.gradient;
}

double Aggregates::rate(std::size_t k, ode::ConstSpan du) const {
  return std::inner_product(du.begin(), du.end(), all_[k]->gradient.begin(), all_[k]->by_time);
}

std::size_t Aggregates::product(std::size_t k, ode::Jacobian& out) {
  Aggregate& aggregate = *all_[k];
  if (!aggregate.product) {
    aggregate.product = out.products.size();
    out.products.push_back({ode::Vector(aggregate.gradient.size()), aggregate.gradient});
  }
  return *aggregate.product;
}

std::uint32_t column_of_product(std::size_t product, const ode::Layout& layout) {
  return static_cast<std::uint32_t>(layout.nodes() + product);
}

void gather_effects(const ode::Layout& layout, ode::Jacobian& jacobian) {
  if (jacobian.products.empty()) return;
  const std::uint32_t first = column_of_product(0, layout);
  std::erase_if(jacobian.entries, [&](const ode::Jacobian::Entry& entry) {
    if (entry.column < first) return false;
    const ode::Node row = layout.node(entry.row);
    for (std::size_t axis = 0; axis < row.width; ++axis)
      jacobian.products[entry.column - first].effect[row.highest(axis)] += entry.by_x[3 * axis];
    return true;
  });
}

}  // namespace phasebox::physics
