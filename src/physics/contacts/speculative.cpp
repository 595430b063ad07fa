#include "physics/contacts/speculative.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <glm/common.hpp>

#include "physics/rows/energy.hpp"

namespace phasebox::physics {

void SpeculativeContacts::begin(double h, std::span<const Pile::Load> loads) {
  h_ = h;
  per_h_ = 1 / h;
  loads_ = loads;
  first_load_.assign(moves.size(), 0);
  next_load_.resize(loads.size());
  for (std::uint32_t k = 0; k < loads.size(); ++k)
    next_load_[k] = std::exchange(first_load_[loads[k].particle], k + 1);
}

const Pile::Load* SpeculativeContacts::last_load(const RowId& id) const {
  std::uint32_t k = first_load_[id.particle];
  while (k != 0 && id != loads_[k - 1]) k = next_load_[k - 1];
  return k != 0 ? &loads_[k - 1] : nullptr;
}

Vec3 SpeculativeContacts::drive(const RowId& id) const {
  if (!id.is_pair()) return id.is_wall() ? geometry_.track(id.index).mean_velocity() : Vec3(0);
  if (!geometry_.mobility().moves(id.other)) return moves[id.other].v;
  return geometry_.mobility().moves(id.particle) ? Vec3(0) : -moves[id.particle].v;
}

/// The gap is that at the end of the moves. It may close within the step, but an overlap is not asked to
/// open: that would give speed.
void SpeculativeContacts::set(Row& row, const RowId& id, const Vec3& normal, double gap, const Vec3& velocity,
                              double friction) {
  const bool is_link = id.obstacle == Obstacle::link;
  row = {id, is_link, normal, gap, std::max(glm::dot(normal, velocity), is_link ? -HUGE_VAL : gap * per_h_)};
  const Pile::Load* const load = last_load(id);
  if (load != nullptr) row.push = h_ * load->force;
  if (friction > 0) {
    row.friction = friction;
    row.slip = tangential(velocity, normal);
    if (load != nullptr) row.friction_push = h_ * tangential(load->friction, normal);
  }
  closing_ = std::max(closing_, -row.rate);
  if (const Vec3 v = drive(id); v != Vec3(0)) fastest_drive_ = std::max(fastest_drive_, glm::length(v));
}

/// The plane where the two meet, or else come closest, stops a hit and leaves alone what would pass by.
void SpeculativeContacts::set_pair(Row& row, const RowId& id) {
  const Move& a = moves[id.particle];
  const Move& b = moves[id.other];
  const auto at_start = [&](const Move& move, const Move& as) {
    if (move.start >= as.start) return move.from;
    return move.from + (as.start - move.start) / (1 - move.start) * (move.to - move.from);
  };
  const double reach = model_.radius(id.particle) + model_.radius(id.other);
  const Vec3 to = a.to - b.to;
  Vec3 point = at_start(a, b) - at_start(b, a);
  if (const Vec3 d = to - point; glm::dot(d, d) > std::pow(tolerance::short_move * reach, 2))
    point += meeting(point, d, reach) * d;
  const double distance = glm::length(point);
  const Vec3 normal = distance > 0 ? point * (1 / distance) : Vec3(-1, 0, 0);
  const scene::Contacts& law = model_.scene().contacts;
  set(row, id, normal, glm::dot(normal, to) - reach, a.v - b.v, law.friction);
  size_ = std::min(size_, geometry_.size(id));
  squeezed_ += reach - distance > tolerance::squeezed_overlap * geometry_.size(id) ? 1 : 0;
  loses_energy_ = loses_energy_ || law.restitution < 1 || law.friction > 0;
}

/// A wall a little further off is met if the others push the particle there.
void SpeculativeContacts::add_walls(std::uint32_t particle) {
  Move& move = moves[particle];
  const double margin = tolerance::wall_margin * model_.radius(particle) + geometry_.threshold();
  const Vec3 way = glm::abs(move.to - move.from);
  move.by_wall =
      geometry_.may_meet_a_wall(move.from, model_.radius(particle) + margin + way.x + way.y + way.z);
  if (!move.by_wall) return;
  walls_.clear();
  geometry_.walls_along(particle, Path::line(move.from, move.to), margin, [&](std::uint32_t wall) {
    walls_.push_back(geometry_.wall_ahead(on_wall(particle, wall), move.from, move.start, move.to));
  });
  move.by_wall = !walls_.empty();
  if (walls_.size() > 1) geometry_.drop_hidden_ends(walls_, 0);
  for (const Contact& wall : walls_) {
    set(rows_.emplace_back(), wall, wall.normal, wall.clearance(move.to), move.v - drive(wall),
        wall.friction);
    size_ = std::min(size_, geometry_.size(wall));
    loses_energy_ = loses_energy_ || wall.loses_energy();
  }
}

HWY_FLATTEN void SpeculativeContacts::list(const IslandOf<RowId>& island, ConstPoints x) {
  particles_ = island.particles;
  rows_.resize(island.contacts.size());
  size_ = HUGE_VAL;
  closing_ = fastest_drive_ = 0;
  squeezed_ = 0;
  loses_energy_ = false;
  for (auto row = rows_.begin(); const RowId& id : island.contacts) {
    if (id.is_collision()) {
      set_pair(*row++, id);
      continue;
    }
    const Contact tie = geometry_.contact(id, x);
    set(*row++, id, tie.normal, tie.gap, moves[id.particle].v - (id.is_pair() ? moves[id.other].v : Vec3(0)),
        0);
    loses_energy_ = loses_energy_ || tie.loses_energy();
  }
  for (const std::uint32_t i : particles_) add_walls(i);
}

double SpeculativeContacts::solve(ContactReport& out) {
  const bool small = rows_.size() <= tolerance::most_exact_rows;
  // A very deep pile sinks as a whole, though each contact hardly closes. Once many have no room left, that
  // has to stop.
  const bool sinks = squeezed_ > rows_.size() / tolerance::rows_a_squeezed_one;
  solver_.relax(
      rows_, particles_,
      {(small ? tolerance::small_pile_residual : tolerance::large_pile_residual) * closing_,
       tolerance::usual_sweeps, tolerance::serious_closing / (sinks ? tolerance::stricter : 1) * size_ / h_,
       (sinks ? 2 : 1) * tolerance::most_sweeps});
  if (!is_driven()) return 0;
  check_for_crush(rows_, solver_, std::max(closing_, fastest_drive_), out);
  double work = 0;
  for (const Row& row : rows_) work += glm::dot(row.whole_push(), drive(row));
  return work;
}

void SpeculativeContacts::check_for_crush(std::span<const Row> rows, const SweepSolver& solver, double scale,
                                          ContactReport& out) const {
  if (!is_crushed(work_against(rows), particles_, geometry_.mobility(), solver.changes(), scale)) return;
  const Row& hardest = *std::ranges::max_element(rows, {}, [](const Row& row) { return std::abs(row.push); });
  out.failure = {ContactFailure::crushed,
                 geometry_.mobility().moves(hardest.particle) ? hardest.particle : hardest.other};
}

void SpeculativeContacts::confine(Points x, ContactReport& out) {
  for (const std::uint32_t i : particles_) {
    Vec3 to = x[i];
    const Vec3 aside = to - moves[i].to;
    if (!moves[i].by_wall && glm::dot(aside, aside) <= std::pow(tolerance::wall_margin * model_.radius(i), 2))
      continue;
    if (!projection_.confine(i, moves[i].from, moves[i].start, to))
      out.failure = {ContactFailure::crushed, i};
    out.disturbed = out.disturbed || to != x[i];
    x.set(i, to);
  }
}

HWY_FLATTEN void SpeculativeContacts::keep(std::vector<Pile::Load>& loads) const {
  // A blow that a very short step absorbed is no huge force, so such a step changes the loads only a little.
  const double rate = 1 / std::max(h_, usual_h_);
  for (const Row& row : rows_) {
    if (row.push * row.push == 0) continue;
    Pile::Load& load = loads.emplace_back();
    static_cast<RowId&>(load) = row;
    load.force = rate * row.push;
    load.friction = rate * row.friction_push;
    if (const Pile::Load* const old = h_ < usual_h_ ? last_load(row) : nullptr) {
      load.force += (1 - rate * h_) * old->force;
      load.friction += (1 - rate * h_) * old->friction;
    }
  }
}

HWY_FLATTEN double SpeculativeContacts::deepest_overlap(ConstPoints x) const {
  double deepest = 0;
  for (const Row& row : rows_) {
    if (!row.is_collision()) continue;
    const Vec3 d = x[row.particle] - x[row.other];
    const double reach = model_.radius(row.particle) + model_.radius(row.other);
    const double nearest = std::max(reach - deepest * size_, 0.0);
    if (glm::dot(d, d) < nearest * nearest)
      deepest = std::max(deepest, (reach - glm::length(d)) / geometry_.size(row));
  }
  return deepest;
}

}  // namespace phasebox::physics
