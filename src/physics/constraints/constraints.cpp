#include "physics/constraints/constraints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace phasebox::physics {
namespace {

/// Of the size of the coordinates: a few roundings, and what is still accepted if Newton can do no better.
constexpr double exact_fit = 2e-15;
constexpr double loose_fit = 1e-10;

/// Newton's method needs two or three iterations after a usual step. Where rods come into line it only halves
/// the error in each.
constexpr int iterations_after_a_step = 50;

double largest_coordinate(const Vec3& x) { return std::max({std::abs(x.x), std::abs(x.y), std::abs(x.z)}); }

}  // namespace

Constraints::Constraints(const Model& model, const Mobility& mobility) : model_(model), mobility_(mobility) {
  for (const MakeConstraint& make : model.contents().constraints) {
    kinds_.push_back(make(model));
    rows_.resize(rows_.size() + kinds_.back()->count());
  }
  multipliers_.resize(size());
  for (const DrawnLink& link : model.contents().links)
    length_ = std::max(length_, link.rigid ? link.rest_length : 0);
  if (length_ == 0) length_ = ode::max_norm(split(model.start(), model.layout()).x);
  if (length_ == 0) length_ = 1;
}

std::span<const ConstraintRow> Constraints::rows(ConstPoints x, ConstPoints v) {
  std::size_t first = 0;
  for (const auto& kind : kinds_) {
    kind->measure(x, v, std::span(rows_).subspan(first, kind->count()));
    first += kind->count();
  }
  return rows_;
}

std::pair<Constraint*, std::size_t> Constraints::locate(std::size_t row) const {
  auto kind = kinds_.begin();
  for (; row >= (*kind)->count(); ++kind) row -= (*kind)->count();
  return {kind->get(), row};
}

Curvature Constraints::curvature(std::size_t row, ConstPoints x, ConstPoints v) {
  const auto [kind, k] = locate(row);
  return kind->curvature(k, x, v);
}

double Constraints::largest_distance(ConstPoints x) {
  double largest = 0;
  for (const auto& kind : kinds_) largest = std::max(largest, kind->largest_distance(x));
  return largest;
}

void Constraints::relax(Points x) {
  for (const auto& kind : kinds_) kind->relax(x, mobility_.inverse_mass);
}

/// Two constraints are coupled if they share a particle that can move. The rows must have been measured.
ode::DroppingLu& Constraints::solver() {
  if (solver_) return *solver_;
  std::vector<std::vector<std::uint32_t>> rows_at(model_.size());
  std::vector<ode::Place> places;
  for (std::uint32_t k = 0; k < size(); ++k) {
    for (const std::uint32_t particle : {rows_[k].a, rows_[k].b}) {
      if (particle == ConstraintRow::none || model_.fixed(particle)) continue;
      for (const std::uint32_t other : rows_at[particle]) places.push_back({k, other});
      rows_at[particle].push_back(k);
    }
  }
  return solver_.emplace(ode::pattern_of(static_cast<std::uint32_t>(size()), places));
}

/// One number of G M⁻¹ Gᵀ: how much a push along j changes i.
double Constraints::coupling(const ConstraintRow& i, const ConstraintRow& j) const {
  const auto share = [&](std::uint32_t particle) {
    return particle == j.a ? weight(particle) : particle == j.b ? -weight(particle) : 0;
  };
  return (share(i.a) - share(i.b)) * glm::dot(i.n, j.n);
}

void Constraints::factor() {
  solver().factor<true>([&](std::uint32_t i, std::uint32_t j) { return coupling(rows_[i], rows_[j]); });
}

/// Takes -r in multipliers_, and leaves λ there.
void Constraints::solve_and_push(Points values) {
  factor();
  solver_->solve(multipliers_);
  for (std::size_t k = 0; k < size(); ++k) push(rows_[k], multipliers_[k], values);
}

double Constraints::add_forces(ConstPoints x, ConstPoints v, double feedback, Points a) {
  rows(x, v);
  for (std::size_t k = 0; k < size(); ++k) {
    const ConstraintRow& row = rows_[k];
    const double pull_back = feedback * (2 * glm::dot(row.n, row.relative(v)) + feedback * row.error);
    multipliers_[k] = -(glm::dot(row.n, row.relative(a)) + row.bend + pull_back);
  }
  solve_and_push(a);

  double power = 0;
  for (std::size_t k = 0; k < size(); ++k) {
    const ConstraintRow& row = rows_[k];
    if (!mobility_.moves(row.a)) power -= multipliers_[k] * glm::dot(row.n, v[row.a]);
    if (row.b != ConstraintRow::none && !mobility_.moves(row.b))
      power += multipliers_[k] * glm::dot(row.n, v[row.b]);
  }
  return power;
}

void Constraints::project_velocities(ConstPoints x, Points v) {
  rows(x);
  for (std::size_t k = 0; k < size(); ++k) multipliers_[k] = -glm::dot(rows_[k].n, rows_[k].relative(v));
  solve_and_push(v);
}

Constraints::Misfit Constraints::misfit(ConstPoints x) {
  rows(x);
  Misfit found{.scale = length_};
  for (std::size_t k = 0; k < size(); ++k) {
    const ConstraintRow& row = rows_[k];
    if (weight(row.a) + weight(row.b) == 0) continue;
    const double error = row.n == Vec3(0) || std::isnan(row.error) ? HUGE_VAL : std::abs(row.error);
    found.squares += error * error;
    found.scale = std::max(found.scale, largest_coordinate(x[row.a]));
    if (error > found.largest) std::tie(found.largest, found.worst) = std::pair(error, k);
  }
  return found;
}

/// Newton's method. A correction that makes things worse is halved until it helps.
std::optional<Breach> Constraints::settle_positions(Points x, bool along_fixed_directions,
                                                    int most_iterations) {
  constexpr double least_share = 1e-4;
  Misfit now = misfit(x);
  for (int iteration = 0; iteration < most_iterations && now.largest > exact_fit * now.scale; ++iteration) {
    if (along_fixed_directions) {
      solver().factor<false>(
          [&](std::uint32_t i, std::uint32_t j) { return coupling(rows_[i], directions_[j]); });
    } else {
      directions_ = rows_;
      factor();
    }
    for (std::size_t k = 0; k < size(); ++k) multipliers_[k] = -rows_[k].error;
    solver_->solve(multipliers_);
    if (!std::isfinite(ode::max_norm(multipliers_))) break;
    const auto move_by = [&](double share) {
      for (std::size_t k = 0; k < size(); ++k) push(directions_[k], share * multipliers_[k], x);
      return misfit(x);
    };
    const Misfit before = now;
    now = move_by(1);
    if (now.largest <= loose_fit * now.scale && now.largest > before.largest / 2) break;
    double share = 1;
    while (!(now.squares < before.squares) && share > least_share) {
      share /= 2;
      now = move_by(-share);
    }
    if (!(now.squares < before.squares)) break;
  }
  if (now.largest <= loose_fit * now.scale) return std::nullopt;
  return breach_of(now.worst);
}

std::optional<Breach> Constraints::project_positions(Points x) {
  return settle_positions(x, false, iterations_after_a_step);
}

std::optional<Breach> Constraints::shake(ConstPoints before, Points x) {
  rows(before);
  directions_ = rows_;
  return settle_positions(x, true, iterations_after_a_step);
}

Breach Constraints::breach_of(std::size_t row) const {
  const auto [kind, k] = locate(row);
  ConstraintSource source = kind->source(k);
  std::string why = rows_[row].n == Vec3(0)
                        ? source.name + " has no gradient here, so there is no direction for it to push in"
                        : fmt::format("the rods and wires cannot all hold: {} stays off by {:.3g}",
                                      source.name, std::abs(rows_[row].error));
  return {std::move(source), std::move(why)};
}

std::optional<Breach> Constraints::find_degenerate(ConstPoints x) {
  rows(x);
  const auto found = std::ranges::find(rows_, Vec3(0), &ConstraintRow::n);
  if (found == rows_.end()) return std::nullopt;
  return breach_of(static_cast<std::size_t>(found - rows_.begin()));
}

std::optional<ConstraintSource> Constraints::find_corner(ConstPoints x, ConstPoints v, double h) {
  for (const auto& kind : kinds_) {
    if (!kind->may_have_corners()) continue;
    ode::Vector ahead(3 * x.size());
    for (std::size_t i = 0; i < x.size(); ++i) Points(ahead).set(i, x[i] + h * v[i]);
    if (const auto k = kind->corner_between(x, ConstPoints(ahead))) return kind->source(*k);
  }
  return std::nullopt;
}

}  // namespace phasebox::physics
