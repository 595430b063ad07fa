// With the constraint forces, a = M⁻¹ (F + Gᵀλ), where λ makes G a + bend + 2αC' + α²C = 0. Change x and v a
// little. With H the Hessian of C, the forces turn by λ H δx, and λ changes so that
//
//     G δa + (H a + d bend/dx + 2α H v + α² n) . δx + (2 H v + 2α n) . δv = 0.
//
// So each column of the Jacobian is the free one, plus the turning, put back on that condition.

#include <algorithm>
#include <map>

#include "physics/blocks.hpp"
#include "physics/constraints/constraints.hpp"

namespace phasebox::physics {
namespace {

/// The Jacobian's entries in the rows of one group of joined particles.
struct JoinedGroup {
  std::vector<std::uint32_t> particles;
  std::map<std::uint32_t, std::vector<ode::Jacobian::Entry>> columns;
};

/// Moves the entries whose rows belong to a group out of the Jacobian, and into that group.
std::vector<JoinedGroup> take_groups(const ode::DroppingLu& solver, std::span<const Row> rows,
                                     const Mobility& mobility, ode::Jacobian& jacobian) {
  std::vector<JoinedGroup> groups;
  std::vector<std::optional<std::size_t>> group_of(jacobian.weights.size());
  for (const ode::DroppingLu::Group& range : solver.groups()) {
    JoinedGroup& group = groups.emplace_back();
    for (const std::uint32_t k : solver.order().subspan(range.begin, range.end - range.begin)) {
      for (const std::uint32_t particle : {rows[k].particle, rows[k].other}) {
        if (particle == Row::ground || !mobility.moves(particle) || group_of[particle]) continue;
        group_of[particle] = groups.size() - 1;
        group.particles.push_back(particle);
        group.columns[particle];
      }
    }
  }
  std::erase_if(jacobian.entries, [&](const ode::Jacobian::Entry& entry) {
    if (group_of[entry.row]) groups[*group_of[entry.row]].columns[entry.column].push_back(entry);
    return group_of[entry.row].has_value();
  });
  return groups;
}

}  // namespace

void Constraints::add_conditions(ConstPoints x, ConstPoints v, double feedback, Points a,
                                 ode::Purpose purpose, ode::Jacobian& jacobian) {
  add_forces(x, v, feedback, a);
  PairJacobian turning(mobility_.inverse_mass, jacobian);
  for (std::size_t k = 0; k < size(); ++k) {
    const Row& row = rows_[k];
    const auto [hessian, bend_by_x] = curvature(k, x, v);
    Mat3 stiffness = -multipliers_[k] * hessian;
    const bool compressed = stiffness[0][0] + stiffness[1][1] + stiffness[2][2] < 0;
    if (compressed && purpose == ode::Purpose::definite) stiffness = Mat3(0);
    if (!row.is_pair()) turning.add_own(row.particle, {stiffness});
    if (row.is_pair()) turning.add(row.particle, row.other, {stiffness});

    const Vec3 rate = hessian * row.relative(v);
    const Vec3 by_x = hessian * row.relative(a) + bend_by_x + feedback * (2.0 * rate + feedback * row.normal);
    const Vec3 by_v = 2.0 * (rate + feedback * row.normal);
    if (weight(row.particle) > 0) {
      jacobian.conditions.push_back({row.particle,
                                     weight(row.other) > 0 ? std::optional(row.other) : std::nullopt,
                                     row.normal, by_x, by_v});
    } else if (weight(row.other) > 0) {
      jacobian.conditions.push_back({row.other, std::nullopt, -row.normal, -by_x, -by_v});
    }
  }
}

void Constraints::eliminate_conditions(Points scratch, ode::Jacobian& jacobian) {
  const std::vector<ode::Jacobian::Condition> listed = std::exchange(jacobian.conditions, {});
  std::vector<ode::Jacobian::Condition> conditions(size(), {Row::ground});
  for (std::size_t k = 0, next = 0; k < size(); ++k) {
    if (weight(rows_[k].particle) + weight(rows_[k].other) > 0) conditions[k] = listed[next++];
  }
  const std::vector<JoinedGroup> groups = take_groups(*solver_, rows_, mobility_, jacobian);
  const Points change = scratch;
  std::fill_n(change.axis(0), 3 * change.size(), 0.0);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const ode::DroppingLu::Group range = solver_->groups()[g];
    const auto members = solver_->order().subspan(range.begin, range.end - range.begin);
    for (const auto& [column, free_entries] : groups[g].columns) {
      const std::size_t first = jacobian.entries.size();
      for (const std::uint32_t particle : groups[g].particles)
        jacobian.entries.push_back({particle, column, {}, {}});
      for (std::size_t part = 0; part < 6; ++part) {
        const std::size_t axis = part % 3;
        const auto block = part < 3 ? &ode::Jacobian::Entry::by_x : &ode::Jacobian::Entry::by_v;
        for (const ode::Jacobian::Entry& entry : free_entries)
          change.add(entry.row, to_matrix(entry.*block)[static_cast<int>(axis)]);
        for (const std::uint32_t k : members) {
          const Row& row = rows_[k];
          const double side = conditions[k].node == column ? 1 : conditions[k].other == column ? -1 : 0;
          const Vec3& own = part < 3 ? conditions[k].by_x : conditions[k].by_v;
          multipliers_[k] =
              -(glm::dot(row.normal, row.relative(change)) + side * own[static_cast<int>(axis)]);
        }
        solver_->solve(multipliers_, range);
        for (const std::uint32_t k : members) push(rows_[k], multipliers_[k], change);
        for (ode::Jacobian::Entry& entry : std::span(jacobian.entries).subspan(first)) {
          for (std::size_t r = 0; r < 3; ++r)
            (entry.*block)[3 * r + axis] = std::exchange(change.axis(r)[entry.row], 0);
        }
      }
    }
  }
}

}  // namespace phasebox::physics
