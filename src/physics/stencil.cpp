#include "physics/stencil.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"

namespace phasebox::physics {
namespace {

/// So many results stay in the first cache until they are used.
constexpr std::size_t elements_a_batch = 512;

}  // namespace

RowFormula::RowFormula(const expr::Tree& tree, std::size_t count, const expr::Vocabulary& vocabulary)
    : interior(expr::interior_of(tree, count, vocabulary)), inside(expr::shifted(tree, interior.first)) {
  for (std::size_t i = 0; i < count; ++i) {
    if (!interior.contains(i)) edges.push_back({i, expr::at_index(tree, i, vocabulary)});
  }
}

Stencil::Stencil(Scope& scope, const expr::Tree& formula, std::size_t count)
    : scope_(scope), formula_(formula), count_(count), sources_(scope.sources_of(formula)) {
  for (const std::string& name : formula.names()) {
    const Source source = scope.source_of(name).value();
    const bool sides_differ = source.kind == Source::Kind::side && scope.sides()[source.index].size() > 1;
    if (source.kind != Source::Kind::neighbour && source.kind != Source::Kind::index && !sides_differ)
      continue;
    column_names_.push_back(name);
    columns_.push_back(source);
    if (source.kind == Source::Kind::index) indices_.resize(count);
  }
  std::iota(indices_.begin(), indices_.end(), 0.0);
  program_ = compile(std::span(&formula, 1));
}

expr::Program Stencil::compile(std::span<const expr::Tree> formulas) const {
  const std::vector<std::string_view> names(column_names_.begin(), column_names_.end());
  return {formulas, names, [this](std::string_view name) { return scope_.resolve(name); }};
}

void Stencil::run(const expr::Program& program, expr::Stretch part, std::span<double* const> results) const {
  thread_local std::vector<const double*> columns;
  columns.clear();
  for (const Source& column : columns_) {
    columns.push_back(column.kind == Source::Kind::index  ? &indices_[part.first]
                      : column.kind == Source::Kind::side ? &scope_.sides()[column.index][part.first]
                                                          : &scope_.variables()[column.at(part.first).index]);
  }
  program.run(part.count, columns, results);
}

void Stencil::evaluate(double* out) const {
  // In additions. With less, moving the elements to another core's cache takes as long as the work.
  constexpr std::size_t enough_for_a_task = 200'000;
  base::parallel_pieces(count_, 1 + enough_for_a_task / (1 + program_->cost()),
                        [&](std::size_t from, std::size_t to) { evaluate({from, to - from}, out + from); });
}

void Stencil::evaluate(expr::Stretch part, double* out) const { run(*program_, part, std::array{out}); }

double Stencil::at(std::size_t i) const {
  double value = 0;
  evaluate({i, 1}, &value);
  return value;
}

double Stencil::sum() const {
  std::array<double, elements_a_batch> terms;
  double total = 0;
  for (std::size_t done = 0; done < count_; done += terms.size()) {
    const std::size_t count = std::min(terms.size(), count_ - done);
    evaluate({done, count}, terms.data());
    total = std::accumulate(terms.data(), terms.data() + count, total);
  }
  return total;
}

void Stencil::differentiate(const Visit& visit) {
  if (!partials_) {
    std::vector<expr::Tree> partials;
    for (const std::string& name : formula_.names()) partials.push_back(expr::derivative(formula_, name));
    partials_ = compile(partials);
  }
  slopes_.resize(sources_.size() * count_);
  std::vector<double*> results(sources_.size());
  for (std::size_t k = 0; k < results.size(); ++k) results[k] = &slopes_[k * count_];
  run(*partials_, {0, count_}, results);
  for (double& slope : slopes_) slope = std::isfinite(slope) ? slope : 0;
  for (std::size_t k = 0; k < results.size(); ++k) visit(sources_[k], {results[k], count_});
}

}  // namespace phasebox::physics
