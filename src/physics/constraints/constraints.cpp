#include "physics/constraints/constraints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace phasebox::physics {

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

std::span<const Row> Constraints::rows(ConstPoints x, ConstPoints v) {
  auto row = rows_.begin();
  for (const auto& kind : kinds_) {
    for (std::size_t k = 0, count = kind->count(); k < count; ++k) *row++ = kind->row(k, x, v);
  }
  return rows_;
}

std::pair<Constraint*, std::size_t> Constraints::locate(std::size_t row) const {
  auto kind = kinds_.begin();
  for (; row >= (*kind)->count(); ++kind) row -= (*kind)->count();
  return {kind->get(), row};
}

Row Constraints::row(std::size_t number, ConstPoints x, ConstPoints v) {
  const auto [kind, k] = locate(number);
  return kind->row(k, x, v);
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
  for (const auto& kind : kinds_) kind->relax(x, weights());
}

/// Two constraints are coupled if they share a particle that can move. The rows must have been measured.
ode::DroppingLu& Constraints::solver() {
  if (solver_) return *solver_;
  std::vector<std::vector<std::uint32_t>> rows_at(model_.size());
  std::vector<ode::Place> places;
  for (std::uint32_t k = 0; k < size(); ++k) {
    for (const std::uint32_t particle : {rows_[k].particle, rows_[k].other}) {
      if (particle == Row::ground || model_.fixed(particle)) continue;
      for (const std::uint32_t other : rows_at[particle]) places.push_back({k, other});
      rows_at[particle].push_back(k);
    }
  }
  return solver_.emplace(ode::pattern_of(static_cast<std::uint32_t>(size()), places));
}

/// G M⁻¹ Gᵀ, where the second G has the normals of `directions`.
template <bool symmetric>
void Constraints::factor(std::span<const Row> directions) {
  solver().factor<symmetric>([&, inverse_mass = weights()](std::uint32_t i, std::uint32_t j) {
    return coupling(rows_[i], rows_[j], inverse_mass) * glm::dot(rows_[i].normal, directions[j].normal);
  });
}

/// Takes -r in multipliers_, and leaves λ there.
void Constraints::solve_and_push(Points values) {
  factor<true>(rows_);
  solver_->solve(multipliers_);
  for (std::size_t k = 0; k < size(); ++k) push(rows_[k], multipliers_[k], values);
}

double Constraints::add_forces(ConstPoints x, ConstPoints v, double feedback, Points a) {
  rows(x, v);
  for (std::size_t k = 0; k < size(); ++k) {
    const Row& row = rows_[k];
    const double pull_back = feedback * (2 * glm::dot(row.normal, row.relative(v)) + feedback * row.gap);
    multipliers_[k] = -(glm::dot(row.normal, row.relative(a)) + row.rate + pull_back);
  }
  solve_and_push(a);

  double power = 0;
  for (std::size_t k = 0; k < size(); ++k) {
    const Row& row = rows_[k];
    if (!mobility_.moves(row.particle)) power -= multipliers_[k] * glm::dot(row.normal, v[row.particle]);
    if (row.is_pair() && !mobility_.moves(row.other))
      power += multipliers_[k] * glm::dot(row.normal, v[row.other]);
  }
  return power;
}

void Constraints::project_velocities(ConstPoints x, Points v) {
  rows(x, v);
  for (std::size_t k = 0; k < size(); ++k) multipliers_[k] = -glm::dot(rows_[k].normal, rows_[k].relative(v));
  solve_and_push(v);
}

Constraints::Misfit Constraints::misfit(ConstPoints x) {
  rows(x);
  Misfit found{.scale = length_};
  for (std::size_t k = 0; k < size(); ++k) {
    const Row& row = rows_[k];
    if (weight(row.particle) + weight(row.other) == 0) continue;
    const double error = row.normal == Vec3(0) || std::isnan(row.gap) ? HUGE_VAL : std::abs(row.gap);
    found.squares += error * error;
    const Vec3 size = glm::abs(x[row.particle]);
    found.scale = std::max({found.scale, size.x, size.y, size.z});
    if (error > found.largest) std::tie(found.largest, found.worst) = std::pair(error, k);
  }
  return found;
}

/// Newton's method. A correction that makes things worse is halved until it helps.
std::optional<Breach> Constraints::project_positions(Points x, int most_iterations,
                                                     bool along_fixed_directions) {
  Misfit now = misfit(x);
  for (int iteration = 0; iteration < most_iterations && now.largest > tolerance::exact_fit * now.scale;
       ++iteration) {
    if (!along_fixed_directions) directions_ = rows_;
    along_fixed_directions ? factor<false>(directions_) : factor<true>(directions_);
    for (std::size_t k = 0; k < size(); ++k) multipliers_[k] = -rows_[k].gap;
    solver_->solve(multipliers_);
    if (!std::isfinite(ode::max_norm(multipliers_))) break;
    const auto move_by = [&](double share) {
      for (std::size_t k = 0; k < size(); ++k) push(directions_[k], share * multipliers_[k], x);
      return misfit(x);
    };
    const Misfit before = now;
    now = move_by(1);
    if (now.largest <= tolerance::loose_fit * now.scale && now.largest > before.largest / 2) break;
    double share = 1;
    while (!(now.squares < before.squares) && share > tolerance::least_share) {
      share /= 2;
      now = move_by(-share);
    }
    if (!(now.squares < before.squares)) break;
  }
  if (now.largest <= tolerance::loose_fit * now.scale) return std::nullopt;
  return breach_of(now.worst);
}

std::optional<Breach> Constraints::shake(ConstPoints before, Points x) {
  rows(before);
  directions_ = rows_;
  ode::Vector free = copy_of(x);
  std::optional<Breach> breach = project_positions(x, tolerance::newton_iterations, true);
  if (!breach) return breach;
  // A corner has no one direction. A bead that is pressed past it goes to the nearest point.
  copy_to(free, x);
  project_velocities(before, Points(free = free - copy_of(before)));
  return find_kink(before, Points(free), 1) ? project_positions(x) : breach;
}

Breach Constraints::breach_of(std::size_t row) const {
  const auto [kind, k] = locate(row);
  ConstraintSource source = kind->source(k);
  std::string why = rows_[row].normal == Vec3(0)
                        ? source.name + " has no gradient here, so there is no direction for it to push in"
                        : fmt::format("the rods and wires cannot all hold: {} stays off by {:.3g}",
                                      source.name, std::abs(rows_[row].gap));
  return {std::move(source), std::move(why)};
}

std::optional<Breach> Constraints::find_degenerate(ConstPoints x) {
  rows(x);
  const auto found = std::ranges::find(rows_, Vec3(0), &Row::normal);
  if (found == rows_.end()) return std::nullopt;
  return breach_of(static_cast<std::size_t>(found - rows_.begin()));
}

std::optional<std::pair<ConstraintSource, Kink>> Constraints::find_kink(ConstPoints x, ConstPoints v,
                                                                        double h) {
  for (const auto& kind : kinds_) {
    if (const auto found = kind->kink_within(x, v, h))
      return std::pair(kind->source(found->first), found->second);
  }
  return std::nullopt;
}

}  // namespace phasebox::physics
