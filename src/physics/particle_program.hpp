#pragma once

// Formulas of a particle's own x, y, z, vx, vy, vz and m, evaluated for many particles at once.

#include <cstdint>
#include <span>
#include <vector>

#include "expr/program.hpp"
#include "physics/scope.hpp"

namespace phasebox::physics {

/// Particles that are numbered one after another, whose values therefore lie side by side.
struct Batch {
  /// Its results stay in the first cache until they are used.
  static constexpr std::uint32_t longest = 512;

  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

std::vector<Batch> batches_of(std::uint32_t first, std::uint32_t count);
std::vector<Batch> batches_of(std::span<const std::uint32_t> particles);

/// Every particle's own values. Without `v` they are at rest.
struct OwnValues {
  ConstPoints x;
  ConstPoints v;
  const double* mass = nullptr;
  std::size_t first = 0;  ///< The particle that x and v begin with.
};

/// The switches in some formulas that have a side for each row.
struct SideColumns {
  SideColumns(Scope& scope, std::span<const expr::Tree> formulas);

  /// Their names, after those of other columns.
  std::vector<std::string_view> after(std::span<const std::string_view> others) const;

  std::vector<std::string> names;
  std::vector<const double*> values;
};

class ParticleProgram {
 public:
  /// All other names are read from the scope, which must outlive the program.
  ParticleProgram(Scope& scope, std::span<const expr::Tree> formulas);

  /// results[k][j] is formula k for particle batch.first + j. They are good until this thread next runs any
  /// ParticleProgram.
  std::span<double* const> run(const OwnValues& own, Batch batch) const;

  /// The same, writing where it is told.
  void run(const OwnValues& own, Batch batch, std::span<double* const> results) const;

  /// How many batches are enough work to hand to another thread.
  std::size_t batches_a_task() const { return batches_a_task_; }

 private:
  SideColumns sides_;
  expr::Program program_;
  std::size_t formulas_;
  std::size_t batches_a_task_ = 0;
};

}  // namespace phasebox::physics
