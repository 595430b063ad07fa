#include "physics/rows/exact.hpp"

#include <algorithm>
#include <cmath>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void ExactSolver::solve(std::span<Row> rows) {
  if (std::ranges::none_of(rows,
                           [](const Row& row) { return row.rate < 0 || (row.two_sided && row.rate > 0); })) {
    for (Row& row : rows) row.push = 0;
    return;
  }
  if (rows.size() == 1) {
    rows[0].push = -rows[0].rate / coupling(rows[0], rows[0], mobility_.inverse_mass);
    return;
  }
  matrix_.assemble(rows);
  choose_first_states(rows);
  // Letting go of one row at a time always lowers pᵀ(b + A p / 2), so no set comes up twice. A long chain
  // would need as many solves as it has contacts, so there the first rounds let go of all that pull.
  int bold_rounds = rows.size() > tolerance::most_exact_rows ? tolerance::bold_rounds : 0;
  for (int round = 0, solves = 0; solves < tolerance::most_exact_solves; ++round) {
    states_before_ = states_;
    if (!close_sinking(rows) && round > 0) break;
    const bool bold = round < bold_rounds;
    for (bool changed = true; changed; ++solves) {
      find_wanted_pushes(rows);
      changed = let_go(rows, bold);
    }
    if (round == 0 || states_ != states_before_) continue;
    if (!bold) break;
    bold_rounds = 0;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push = pushes_[i];
}

/// A two-sided row that only repeats others, like a square's second diagonal, takes no part.
void ExactSolver::choose_first_states(std::span<const Row> rows) {
  states_.clear();
  pushes_.clear();
  for (const Row& row : rows) {
    states_.push_back(row.two_sided || row.push > 0 ? State::closed : State::open);
    pushes_.push_back(row.two_sided ? 0 : std::max(row.push, 0.0));
  }
  if (std::ranges::count_if(rows, &Row::two_sided) < 2) return;
  matrix_.factor([&](std::size_t i, double pivot) {
    if (!rows[i].two_sided) return 0.0;
    if (pivot <= tolerance::redundant_pivot * matrix_.diagonal(i)) states_[i] = State::redundant;
    return states_[i] == State::redundant ? 0 : pivot;
  });
}

/// Rates are weighed by the square root of their row's mass, so that one idea of "small" suits all.
bool ExactSolver::close_sinking(std::span<const Row> rows) {
  rates_.clear();
  double squared_size = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rates_.push_back(rows[i].rate);
    squared_size = std::max({squared_size, rows[i].rate * rows[i].rate / matrix_.diagonal(i),
                             std::pow(tolerance::push_rounding * pushes_[i], 2) * matrix_.diagonal(i)});
  }
  matrix_.add_product(pushes_, rates_);
  const double rounding = tolerance::solver_rounding * std::sqrt(squared_size);
  bool any = false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (states_[i] != State::open || rates_[i] >= 0) continue;
    if (rates_[i] >= -rounding * std::sqrt(matrix_.diagonal(i))) continue;
    states_[i] = State::closed;
    any = true;
  }
  return any;
}

/// Those that hold the closed rows closed. Redundant contacts make A singular, so its diagonal is raised a
/// little; refinement then takes that back out.
void ExactSolver::find_wanted_pushes(std::span<const Row> rows) {
  matrix_.factor([&](std::size_t i, double pivot) {
    const double raise = tolerance::solver_rounding * matrix_.diagonal(i);
    return states_[i] == State::closed ? std::max(pivot, 0.0) + raise : 0;
  });
  wanted_.assign(rows.size(), 0);
  for (int pass = 0; pass < tolerance::refinements; ++pass) {
    for (std::size_t i = 0; i < rows.size(); ++i) rates_[i] = rows[i].rate;
    if (pass > 0) matrix_.add_product(wanted_, rates_);
    matrix_.solve(rates_);
    for (std::size_t i = 0; i < rows.size(); ++i) wanted_[i] -= rates_[i];
  }
}

/// Goes towards the wanted pushes, as far as the first that would begin to pull. False if none would.
bool ExactSolver::let_go(std::span<const Row> rows, bool all_at_once) {
  const auto pulls = [&](std::size_t i) {
    return states_[i] == State::closed && !rows[i].two_sided && wanted_[i] <= 0;
  };
  const auto limit = [&](std::size_t i) {
    return all_at_once || pushes_[i] == 0 ? 0 : pushes_[i] / (pushes_[i] - wanted_[i]);
  };
  double fraction = HUGE_VAL;
  for (std::size_t i = 0; i < rows.size(); ++i) fraction = pulls(i) ? std::min(fraction, limit(i)) : fraction;
  if (fraction > 1) {
    pushes_ = wanted_;
    return false;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (pulls(i) && limit(i) == fraction) states_[i] = State::open;
    const double moved = states_[i] == State::closed ? pushes_[i] + fraction * (wanted_[i] - pushes_[i]) : 0;
    pushes_[i] = rows[i].two_sided ? moved : std::max(moved, 0.0);
  }
  return true;
}

}  // namespace phasebox::physics
