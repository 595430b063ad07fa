#include "physics/particle_program.hpp"

#include <algorithm>

namespace phasebox::physics {

std::vector<Batch> batches_of(std::uint32_t first, std::uint32_t count) {
  std::vector<Batch> batches;
  for (std::uint32_t done = 0; done < count; done += Batch::longest)
    batches.push_back({first + done, std::min(Batch::longest, count - done)});
  return batches;
}

std::vector<Batch> batches_of(std::span<const std::uint32_t> particles) {
  std::vector<Batch> batches;
  for (const std::uint32_t i : particles) {
    const bool follows = !batches.empty() && batches.back().first + batches.back().count == i;
    if (!follows || batches.back().count == Batch::longest) batches.push_back({i, 0});
    ++batches.back().count;
  }
  return batches;
}

SideColumns::SideColumns(Scope& scope, std::span<const expr::Tree> formulas) {
  for (const expr::Tree& formula : formulas) {
    for (const std::string& name : formula.names()) {
      const std::optional<Source> source = scope.source_of(name);
      if (!source || source->kind != Source::Kind::side || std::ranges::count(names, name) > 0) continue;
      const std::vector<double>& sides = scope.sides()[source->index];
      if (sides.size() <= 1) continue;
      names.push_back(name);
      values.push_back(sides.data());
    }
  }
}

std::vector<std::string_view> SideColumns::after(std::span<const std::string_view> others) const {
  std::vector<std::string_view> all(others.begin(), others.end());
  all.insert(all.end(), names.begin(), names.end());
  return all;
}

ParticleProgram::ParticleProgram(Scope& scope, std::span<const expr::Tree> formulas)
    : sides_(scope, formulas),
      program_(formulas, sides_.after(own_names), [&](std::string_view name) { return scope.resolve(name); }),
      formulas_(formulas.size()) {
  // In additions. With less, moving the particles to another core's cache takes as long as the work.
  constexpr std::size_t enough = 200'000;
  batches_a_task_ = 1 + enough / (Batch::longest * (1 + program_.cost()));
}

void ParticleProgram::run(const OwnValues& own, Batch batch, std::span<double* const> results) const {
  static constexpr std::array<double, Batch::longest> at_rest{};
  thread_local std::vector<const double*> columns;
  columns.resize(own_names.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    columns[axis] = own.x.axis(axis) + (batch.first - own.first);
    columns[3 + axis] = own.v.size() == 0 ? at_rest.data() : own.v.axis(axis) + (batch.first - own.first);
  }
  columns[6] = own.mass + batch.first;
  for (const double* sides : sides_.values) columns.push_back(sides + batch.first);
  program_.run(batch.count, columns, results);
}

std::span<double* const> ParticleProgram::run(const OwnValues& own, Batch batch) const {
  thread_local ode::Vector storage;
  thread_local std::vector<double*> results;
  if (storage.size() < formulas_ * batch.count) storage.resize(formulas_ * batch.count);
  results.resize(formulas_);
  for (std::size_t k = 0; k < formulas_; ++k) results[k] = storage.data() + k * batch.count;
  run(own, batch, results);
  return results;
}

}  // namespace phasebox::physics
