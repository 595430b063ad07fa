#include "physics/contacts/position_based.hpp"

#include <algorithm>

namespace phasebox::physics {

void PositionBasedContacts::find_contacts() {
  const Model& model = geometry_.model();
  const Mobility& mobility = geometry_.mobility();
  all_.particles.clear();
  for (std::uint32_t i = 0; i < model.size(); ++i) {
    if (mobility.moves(i)) all_.particles.push_back(i);
  }
  all_.contacts = geometry_.find_pairs([&](std::uint32_t i) {
    const auto& move = contacts_.moves[i];
    const double radius =
        (1 + tolerance::sweep_margin) * model.radius(i) + glm::distance(move.from, move.to) / 2;
    return PairGrid::Ball{(move.from + move.to) / 2.0, radius, i};
  });
  for (const Linkage& linkage : geometry_.linkages().all()) {
    for (const RowId& tie : linkage.contacts) {
      if (tie.obstacle == Obstacle::rope && coupling(tie, tie, mobility.inverse_mass) > 0)
        all_.contacts.push_back(tie);
    }
  }
}

void PositionBasedContacts::relax(const ode::Sweep& sweep, const Pile& last, ConstPoints before, Points x) {
  if (sweep.index == 0) {
    report_.clear();
    report_.failure = geometry_.follow_walls(sweep.t, sweep.h);
    geometry_.set_fraction(1);
  }
  if (report_.failure) return;
  const auto add_changes = [&](double h) {
    for (const std::uint32_t i : all_.particles) x.add(i, h * contacts_.change(i));
  };
  if (sweep.index > 0) add_changes(-sweep.h);
  for (std::uint32_t i = 0; i < x.size(); ++i)
    contacts_.moves[i] = {before[i], x[i], (x[i] - before[i]) * (1 / sweep.h)};
  if (sweep.index == 0) find_contacts();
  loads_.swap(earlier_loads_);
  contacts_.begin(sweep.h, sweep.index == 0 ? last.loads : earlier_loads_);
  contacts_.list(all_, x);
  // Nothing else undoes an overlap. But that gives speed, which for a slight one would keep a pile trembling.
  for (Row& row : contacts_.rows()) {
    const double kept = row.is_collision() ? tolerance::kept_overlap * geometry_.size(row) : 0;
    row.rate = std::min(row.rate, (row.gap + kept) / sweep.h);
  }
  report_.work = contacts_.solve(report_);
  add_changes(sweep.h);
  contacts_.confine(x, report_);
  loads_.clear();
  contacts_.keep(loads_);
}

/// An impulse takes its product with the mean of the relative velocities before and after. Here a blow is
/// spread over two steps, since the first only closes the gap. What a contact that has been closed for longer
/// takes along its normal is the method's error, as on a rod.
void PositionBasedContacts::report(const Motion& motion, Pile& next, ContactReport& out) {
  out = report_;
  if (out.failure) return;
  const Model& model = geometry_.model();
  const ConstPoints x0 = model.positions(motion.from);
  const ConstPoints v0 = model.velocities(motion.from);
  next.loads = loads_;
  out.overlap = contacts_.deepest_overlap(model.positions(motion.to));
  geometry_.set_fraction(0);
  for (const Row& row : contacts_.rows()) {
    if (row.push == 0) continue;
    if (row.is_wall() && std::ranges::any_of(geometry_.track(row.index).pieces(), &Track::Piece::jump))
      out.failure = {ContactFailure::wall_jumps, row.particle, row.index};
    const Contact start = geometry_.contact(row, x0);
    const bool lands = start.gap > geometry_.threshold();
    const bool has_just_landed =
        start.clearance(row.relative(x0) - motion.h * start.velocity(v0)) > geometry_.threshold();
    if (lands) out.impacts.push_back({row, motion.t + motion.h, row.gap});
    const Vec3 mean = (row.relative(v0) + row.relative(model.velocities(motion.to))) / 2.0 -
                      (row.is_wall() ? contacts_.drive(row) : Vec3(0));
    out.dissipated -= glm::dot(lands || has_just_landed ? row.whole_push() : row.friction_push, mean);
  }
}

}  // namespace phasebox::physics
