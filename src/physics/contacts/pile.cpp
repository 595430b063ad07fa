#include "physics/contacts/pile.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "physics/rows/energy.hpp"

namespace phasebox::physics {

void PileSolver::solve(const Problem& problem, Points x, Points v, Pile& next, ContactReport& out) {
  h_ = problem.h;
  flights_ = problem.flights;
  for (std::uint32_t i = 0; i < flights_.size(); ++i) {
    // What is carried counts as moving evenly through the step, as the pile itself does.
    const Flight& flight = flights_[i];
    SpeculativeContacts::Move& move = contacts_.moves[i];
    move.start = flight.start;
    move.v = mobility_.moves(i) ? v[i] : flight.mean_velocity(h_, geometry_.slop());
    move.from = flight.x0;
    move.to = flight.x0 + flight.duration(h_) * move.v;
  }
  contacts_.begin(h_, problem.last.loads);
  next.pushes.assign(flights_.size(), Vec3(0));
  islands_.find(problem.contacts, mobility_, problem.piled);
  islands_.sort_particles();
  for (const IslandOf<RowId>& island : islands_.all()) {
    particles_ = island.particles;
    if (std::ranges::none_of(particles_, [&](std::uint32_t i) { return flights_[i].piled; })) continue;
    contacts_.list(island, x);
    if (contacts_.rows().empty()) continue;
    solve_island(x, v, out);
    remember(v, next);
  }
}

void PileSolver::solve_island(Points x, Points v, ContactReport& out) {
  const double work = contacts_.solve(out);
  if (out.failure) return;
  for (const std::uint32_t i : particles_) {
    // At rest, what is left of a motion dwindles until its square is 0.
    const Vec3& change = contacts_.change(i);
    if (glm::dot(change, change) == 0) continue;
    // The method's position is off the straight move by its own share of h² a. As far as the contacts take
    // that acceleration away, the share goes too: then a resting particle stays put under every method.
    const double share = glm::dot(contacts_.moves[i].to - x[i], change) / glm::dot(change, change);
    x.add(i, (h_ + std::clamp(share, -h_, h_)) * change);
    v.add(i, change);
    out.disturbed = true;
  }
  contacts_.confine(x, out);
  const double spare = work - energy_gained(x, v);
  const double lost = undo_overlaps(spare, x, out) ? work - energy_gained(x, v) : spare;
  out.work += work;
  if (lost > 0 && contacts_.loses_energy() && !is_only_carried()) out.dissipated += lost;
  take_energy(
      -lost, contacts_.rows(), [&](const Row& row) { return contacts_.drive(row); }, particles_, mobility_,
      v);
}

/// The particles stay in the pile while they bear on each other, with more contacts than a cluster may have.
void PileSolver::remember(ConstPoints v, Pile& next) {
  const std::size_t first = next.loads.size();
  contacts_.keep(next.loads);
  const auto loads = std::span(next.loads).subspan(first);
  const auto contacts = std::ranges::count_if(loads, [](const RowId& id) { return !id.is_tie(); });
  const bool stays = std::cmp_greater(contacts, tolerance::most_cluster_contacts) &&
                     std::ranges::any_of(loads, &RowId::is_pair);
  for (const std::uint32_t i : particles_) {
    next.pushes[i] = (v[i] - contacts_.moves[i].v) * (1 / h_);
    if (stays) next.particles.push_back(i);
  }
}

/// True if a wall moves the island and nothing in it lands or slides. The energy that such a step loses is
/// the solver's own error.
bool PileSolver::is_only_carried() {
  return contacts_.is_driven() && std::ranges::none_of(contacts_.rows(), [&](const Row& row) {
           const bool slides = row.friction > 0 &&
                               glm::length(row.friction_push) > tolerance::sliding * row.friction * row.push;
           return row.push > 0 && (slides || contacts_.last_load(row) == nullptr);
         });
}

/// What the corrections have added to the island's energy: kinetic, and potential against the free forces.
HWY_FLATTEN double PileSolver::energy_gained(ConstPoints x, ConstPoints v) const {
  double sum = 0;
  for (const std::uint32_t i : particles_) {
    const Flight& flight = flights_[i];
    const Vec3& before = contacts_.moves[i].v;
    double gain = glm::dot(v[i] - before, (v[i] + before) / 2.0) - glm::dot(flight.pull, x[i] - flight.x1);
    // A free flight held an error of the method, in proportion to the square of its change of velocity. What
    // the contacts undid of that was never there to be taken.
    const Vec3 free = before - flight.v0;
    const Vec3 real = v[i] - flight.v0;
    if (flight.start == 0 && !flight.linked && glm::dot(real, real) < glm::dot(free, free)) {
      const double error = glm::dot(free, (before + flight.v0) / 2.0 - (flight.x1 - flight.x0) * (1 / h_));
      gain += error * (1 - glm::dot(real, real) / glm::dot(free, free));
    }
    sum += mobility_.mass[i] * gain;
  }
  return sum;
}

/// `allowed` is the share of its size by which a pair may still overlap afterwards.
HWY_FLATTEN void PileSolver::find_shifts(ConstPoints x, double deepest, double allowed,
                                         const SweepSolver::Effort& effort) {
  // In a large pile few contacts are that deep, and the shifts cannot reach those with much more room.
  const double most_room = contacts_.rows().size() <= tolerance::most_exact_rows
                               ? tolerance::shift_room
                               : std::min(2 * (deepest - allowed) - allowed, tolerance::shift_room);
  rows_.clear();
  for (const Row& row : contacts_.rows()) {
    const double size = geometry_.size(row);
    if (row.is_collision()) {
      const Vec3 d = row.relative(x);
      const double reach = geometry_.model().radius(row.particle) + geometry_.model().radius(row.other);
      if (glm::dot(d, d) >= std::pow(reach + most_room * size, 2)) continue;
      const double distance = glm::length(d);
      const Vec3 normal = distance > 0 ? d * (1 / distance) : row.normal;
      rows_.emplace_back() = {row, false, normal, 0, distance - reach + allowed * size};
    } else if (const Contact now = geometry_.contact(row, x);
               now.is_tie() || now.gap <= tolerance::shift_room * size) {
      rows_.push_back(now.at_rate(std::max(now.gap, 0.0)));
    }
  }
  solver_.relax(rows_, particles_, effort);
}

/// Makes a share of those shifts. In a jam the way out seems far off, and the surfaces curve away long
/// before, so none goes beyond `furthest`, as a share of the size. Returns the deepest overlap that is left.
double PileSolver::shift(double share, double furthest, Points x, ContactReport& out) {
  double squared = 0;
  for (const std::uint32_t i : particles_)
    squared = std::max(squared, glm::dot(solver_.changes()[i], solver_.changes()[i]));
  share = std::min(share, furthest * contacts_.size() / std::sqrt(squared));
  for (const std::uint32_t i : particles_) x.add(i, share * solver_.changes()[i]);
  contacts_.confine(x, out);
  out.disturbed = true;
  return contacts_.deepest_overlap(x);
}

/// False if it left them alone.
bool PileSolver::undo_overlaps(double spare_energy, Points x, ContactReport& out) {
  const double size = contacts_.size();
  const bool driven = contacts_.is_driven();
  double deepest = contacts_.deepest_overlap(x);

  // The deepest overlaps come first. A pile that has next to nothing to pay with is at rest, and is left in
  // peace.
  double lift = 0;
  for (const std::uint32_t i : particles_)
    lift += mobility_.mass[i] * glm::length(flights_[i].pull) * deepest * size;
  const double unnoticed = std::min(geometry_.threshold() / 2 / size, tolerance::unnoticed_overlap);
  const bool can_pay = deepest > 2 * unnoticed && spare_energy >= tolerance::least_lift * lift;
  if (!can_pay && deepest <= tolerance::deepest_overlap) return false;
  if (can_pay) {
    find_shifts(x, deepest, spare_energy > lift ? unnoticed : deepest / 2,
                {.sweeps = tolerance::usual_sweeps / 2});
    double cost = 0;
    for (const std::uint32_t i : particles_)
      cost -= mobility_.mass[i] * glm::dot(flights_[i].pull, solver_.changes()[i]);
    deepest = shift(cost > spare_energy ? spare_energy / cost : 1,
                    driven ? tolerance::flat_turn : tolerance::most_turn, x, out);
  }

  for (int round = 0; deepest > tolerance::deepest_overlap && round < tolerance::shift_rounds; ++round) {
    const double residual = tolerance::shift_residual * size;
    find_shifts(x, deepest, tolerance::undone_overlap,
                {residual, 1, residual, tolerance::most_sweeps, false});
    // A straight row of balls is wedged too, but it buckles before it is squeezed this far.
    if (driven && deepest > tolerance::crushing_overlap) {
      double squares = 0;
      for (const Row& row : rows_) squares += std::pow(std::min(row.rate, 0.0), 2);
      const auto overlaps = std::ranges::count_if(rows_, [](const Row& row) { return row.rate < 0; });
      contacts_.check_for_crush(rows_, solver_, std::sqrt(squares / static_cast<double>(overlaps)), out);
      if (out.failure) break;
    }
    deepest = shift(1, driven ? std::max(deepest / 2, tolerance::flat_turn) : HUGE_VAL, x, out);
  }
  return true;
}

}  // namespace phasebox::physics
