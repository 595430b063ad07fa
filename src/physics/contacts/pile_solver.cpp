#include "physics/contacts/pile_solver.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

double fastest_drive(const auto& group) {
  double squared = 0;
  for (const auto& touch : group.touches) squared = std::max(squared, glm::dot(touch.drive, touch.drive));
  return std::sqrt(squared);
}

/// The root of the mean square.
double typical_overlap(std::span<const Row> gaps) {
  double sum = 0;
  for (const Row& gap : gaps) sum += gap.rate < 0 ? gap.rate * gap.rate : 0;
  return std::sqrt(
      sum / static_cast<double>(std::ranges::count_if(gaps, [](const Row& gap) { return gap.rate < 0; })));
}

/// True if a wall moves the group and nothing in it lands or slides. The energy that such a step loses is the
/// solver's own error.
bool is_only_carried(const auto& group) {
  if (fastest_drive(group) == 0) return false;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    const Row& row = group.rows[k];
    const bool slides = row.friction > 0 && glm::length(row.friction_push) > 0.999 * row.friction * row.push;
    if (row.push > 0 && (group.touches[k].load.force == 0 || slides)) return false;
  }
  return true;
}

}  // namespace

void PileSolver::solve(const Problem& problem, Points x, Points v, Pile& next, Aftermath& out) {
  h_ = problem.flights.h();
  describe_members(problem);
  const auto ends = list_rows(problem, v);
  recall_loads(problem.last);
  std::uint32_t first = 0;
  for (const std::uint32_t end : ends) {
    solve_group(
        {std::span(rows_).subspan(first, end - first), std::span(touches_).subspan(first, end - first)}, x, v,
        out);
    first = end;
  }
  keep_loads(problem.usual_h, v, next);
}

void PileSolver::solve_group(const Group& group, Points x, Points v, Aftermath& out) {
  double closing = 0;
  double size = HUGE_VAL;
  bool loses_energy = false;
  std::size_t squeezed = 0;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    closing = std::max(closing, -group.rows[k].rate);
    size = std::min(size, group.touches[k].size);
    squeezed += group.touches[k].overlap > 0.9 * tolerance::undone_overlap ? 1 : 0;
    loses_energy = loses_energy || group.touches[k].loses_energy;
  }
  const bool small = group.rows.size() <= tolerance::most_exact_rows;
  SweepSolver::Effort effort{
      (small ? tolerance::small_pile_residual : tolerance::large_pile_residual) * closing,
      tolerance::usual_sweeps, tolerance::serious_closing * size / h_, tolerance::most_sweeps};
  // A very deep pile sinks as a whole, though each contact hardly closes. Once many have no room left, that
  // has to stop.
  if (squeezed > group.rows.size() / 50) {
    effort.serious /= 10;
    effort.most_sweeps *= 2;
  }
  solver_.relax(group.rows, effort);
  const double drive = fastest_drive(group);
  if (const auto crushed = drive > 0 ? crush_.wedged(group.rows, std::max(closing, drive)) : std::nullopt) {
    out.impasse = {.particle = *crushed};
    return;
  }

  particles_.clear();
  for (const auto& [i, change] : solver_.changes()) {
    particles_.push_back(i);
    // At rest, what is left of a motion dwindles until its square is 0.
    if (glm::dot(change, change) == 0) continue;
    // The method's position is off `aim` by its own share of h² a. As far as the contacts take that
    // acceleration away, the share goes too: then a resting particle stays put under every method.
    const Member& member = members_[i];
    const double share = glm::dot(member.aim - member.x, change) / glm::dot(change, change);
    x.set(i, member.x + (h_ + std::clamp(share, -h_, h_)) * change);
    v.set(i, member.v + change);
    out.disturbed = true;
  }
  confine(x, out);

  double work = 0;
  for (std::size_t k = 0; k < group.rows.size(); ++k)
    work += glm::dot(group.rows[k].whole_push(), group.touches[k].drive);
  undo_overlaps(group, work - energy_gained(x, v), drive > 0, x, out);

  out.work += work;
  const double taken = work - energy_gained(x, v);
  if (taken < 0) pay_back(-taken, v);
  if (loses_energy && !is_only_carried(group)) out.taken += std::max(taken, 0.0);
}

/// Energy that the corrections have added is taken out of the jostling of the particles that they pushed, as
/// far as there is any. Their momentum stays.
void PileSolver::pay_back(double energy, Points v) {
  std::erase_if(particles_, [&](std::uint32_t i) { return v[i] == members_[i].v; });
  double mass = 0;
  Vec3 momentum(0);
  for (const std::uint32_t i : particles_) {
    mass += mobility_.mass[i];
    momentum += mobility_.mass[i] * v[i];
  }
  if (mass == 0) return;
  const Vec3 mean = momentum / mass;
  double jostling = 0;
  for (const std::uint32_t i : particles_)
    jostling += mobility_.mass[i] / 2 * glm::dot(v[i] - mean, v[i] - mean);
  const double factor = jostling > energy ? std::sqrt(1 - energy / jostling) : 0;
  for (const std::uint32_t i : particles_) v.set(i, mean + factor * (v[i] - mean));
}

/// Those that the last solve has moved.
HWY_FLATTEN void PileSolver::confine(Points x, Aftermath& out) {
  for (const auto& [i, change] : solver_.changes()) {
    Vec3 to = x[i];
    if (!overlaps_.confine(i, members_[i].from, members_[i].start, to)) out.impasse = {.particle = i};
    out.disturbed = out.disturbed || to != x[i];
    x.set(i, to);
  }
}

/// What the corrections have added to the group's energy: kinetic, and potential against the free forces.
HWY_FLATTEN double PileSolver::energy_gained(ConstPoints x, ConstPoints v) const {
  double sum = 0;
  for (const std::uint32_t i : particles_) {
    const Member& member = members_[i];
    const Vec3 change = v[i] - member.v;
    double gain = glm::dot(change, member.v + change / 2.0) - glm::dot(member.pull, x[i] - member.x);
    // The free flight held an error of the method, in proportion to the square of its change of velocity.
    // What the contacts undid of that was never there to be taken.
    const Vec3 free = member.v - member.first_v;
    const Vec3 real = v[i] - member.first_v;
    if (member.flew_freely && glm::dot(real, real) < glm::dot(free, free)) {
      const double error =
          glm::dot(free, (member.v + member.first_v) / 2.0 - (member.x - member.from) * (1 / h_));
      gain += error * (1 - glm::dot(real, real) / glm::dot(free, free));
    }
    sum += mobility_.mass[i] * gain;
  }
  return sum;
}

/// As a share of its size. Those with walls do not count: confine() sees to them.
HWY_FLATTEN double PileSolver::deepest_overlap(const Group& group, ConstPoints x) const {
  double deepest = 0;
  for (const Touch& touch : group.touches) {
    if (touch.load.obstacle != Obstacle::particle) continue;
    const Vec3 d = x[touch.load.particle] - x[touch.load.index];
    const double reach = model_.radius(touch.load.particle) + model_.radius(touch.load.index);
    const double nearest = std::max(reach - deepest * touch.size, 0.0);
    if (glm::dot(d, d) < nearest * nearest) deepest = (reach - glm::length(d)) / touch.size;
  }
  return deepest;
}

/// `allowed` is the share of its size by which a pair may still overlap afterwards.
HWY_FLATTEN void PileSolver::find_shifts(const Group& group, ConstPoints x, double deepest, double allowed,
                                         const SweepSolver::Effort& effort) {
  // In a large pile few contacts are that deep, and the shifts cannot reach those with much more room.
  const double most_room = group.rows.size() <= tolerance::most_exact_rows
                               ? 0.25
                               : std::min(2 * (deepest - allowed) - allowed, 0.25);
  gaps_.clear();
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    const Row& row = group.rows[k];
    const Touch& touch = group.touches[k];
    if (touch.load.obstacle == Obstacle::particle) {
      const Vec3 d = row.relative(x);
      const double reach = model_.radius(row.particle) + model_.radius(row.other);
      if (glm::dot(d, d) >= std::pow(reach + most_room * touch.size, 2)) continue;
      const double distance = glm::length(d);
      gaps_.push_back({row.particle, row.other, false, distance > 0 ? d * (1 / distance) : row.normal, 0,
                       distance - reach + allowed * touch.size});
    } else if (touch.load.obstacle == Obstacle::wall) {
      const Contact wall = geometry_.wall_contact(row.particle, touch.load.index, x[row.particle]);
      if (wall.gap <= touch.size / 4) gaps_.push_back(wall.at_rate(std::max(wall.gap, 0.0)));
    } else {
      gaps_.push_back(row.at_rate(std::max(row.gap, 0.0)));
    }
  }
  solver_.relax(gaps_, effort);
}

void PileSolver::undo_overlaps(const Group& group, double spare_energy, bool driven, Points x,
                               Aftermath& out) {
  const double size = std::ranges::min(group.touches, {}, &Touch::size).size;
  const auto shift = [&](double share, double most) {
    // In a jam the way out seems far off, and the surfaces curve away long before.
    double furthest = 0;
    for (const auto& [i, change] : solver_.changes()) {
      furthest = std::max(furthest, glm::dot(change, change));
    }
    share = std::min(share, most * size / std::sqrt(furthest));
    for (const auto& [i, change] : solver_.changes()) {
      x.add(i, share * change);
    }
    confine(x, out);
    out.disturbed = true;
    return deepest_overlap(group, x);
  };
  double deepest = deepest_overlap(group, x);

  // The deepest overlaps come first. A pile that has next to nothing to pay with is at rest, and is left in
  // peace.
  double weight = 0;
  for (const std::uint32_t i : particles_) weight += mobility_.mass[i] * glm::length(members_[i].pull);
  const double unnoticed = std::min(geometry_.threshold() / 2 / size, tolerance::undone_overlap / 4);
  if (deepest > 2 * unnoticed && spare_energy >= 1e-4 * weight * deepest * size) {
    const bool ample = spare_energy > weight * deepest * size;
    find_shifts(group, x, deepest, ample ? unnoticed : deepest / 2,
                {.sweeps = tolerance::usual_sweeps / 2, .serious = HUGE_VAL});
    double cost = 0;
    for (const auto& [i, change] : solver_.changes()) {
      cost -= mobility_.mass[i] * glm::dot(members_[i].pull, change);
    }
    deepest = shift(cost > spare_energy ? spare_energy / cost : 1,
                    driven ? tolerance::flat_turn : tolerance::most_turn);
  }

  // Surfaces curve, so a large shift needs another look.
  for (int round = 0; deepest > tolerance::deepest_overlap && round < 3; ++round) {
    const double residual = tolerance::undone_overlap / 100 * size;
    find_shifts(group, x, deepest, tolerance::undone_overlap,
                {residual, 1, residual, tolerance::most_sweeps, false});
    // A straight row of balls is wedged too, but it buckles before it is squeezed this far.
    const bool may_crush = driven && deepest > tolerance::crushing_overlap;
    if (const auto crushed = may_crush ? crush_.wedged(gaps_, typical_overlap(gaps_)) : std::nullopt) {
      out.impasse = {.particle = *crushed};
      return;
    }
    deepest = shift(1, driven ? std::max(deepest / 2, tolerance::flat_turn) : HUGE_VAL);
  }
}

}  // namespace phasebox::physics
