#pragma once

// What the scene really does, for measuring a table or a program against.

#include <map>
#include <optional>

#include "diagnose/evidence.hpp"
#include "sim/error_norm.hpp"

namespace phasebox::diagnose {

class TruePath {
 public:
  explicit TruePath(std::shared_ptr<Equations> equations)
      : equations_(std::move(equations)), norm_(*equations_->model()) {}

  /// The error of a state at time t, in these of its entries. Nothing if the truth is out of reach for a
  /// table of so many rows.
  std::optional<double> error(const ode::Vector& u, std::span<const std::size_t> entries, double t,
                              std::size_t rows = 0, const analysis::Progress& progress = {});

  /// The power of h that a program's error shrinks with; 0 if it does not shrink.
  std::optional<int> order_of(Program program, const Evidence& evidence, Effort& effort);

  /// The order of the methods that stray as far as the table does in its first rows; 0 if none strays so far.
  std::optional<int> order_like(const Evidence& evidence, std::size_t stride, Effort& effort);

  /// The last row, up to `most`, that comes before any impact, rule or other event.
  std::size_t last_calm_row(const Clock& clock, std::size_t most, std::size_t stride, Effort& effort) const;

 private:
  std::shared_ptr<Equations> equations_;
  sim::ErrorNorm norm_;
  std::map<double, std::optional<ode::Vector>> known_;  ///< A whole class ends at the same time.
};

}  // namespace phasebox::diagnose
