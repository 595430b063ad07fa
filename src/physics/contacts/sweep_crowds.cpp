// What a sweep does about a blow in a crowd, where not all that touches can rebound together.

#include <algorithm>

#include "physics/contacts/sweep.hpp"

namespace phasebox::physics {
namespace {

/// A linkage takes time as the square of its size to bounce. This keeps one step within about a second.
constexpr std::size_t most_linkage_work = 2'000'000;

}  // namespace

/// On its way here a crowded particle has ignored the walls that it only leans on.
void Sweep::lift_out_of_walls(std::uint32_t particle, const Contact& met, Aftermath& out) {
  if (!flights_.status(particle).crowded) return;
  const Points x(x_);
  const Flights::Leg leg = flights_.leg(particle);
  Vec3 to = x[particle];
  if (!overlaps_.confine(particle, leg.path.points[0], leg.start, to)) out.impasse = {.particle = particle};
  // A linked particle's acceleration is mostly that of its rods, which hold no energy.
  const Vec3 pull = flights_.status(particle).linked ? model_.scene().world.gravity : leg.free_acceleration;
  if (met.loses_energy()) out.taken += mobility_.mass[particle] * glm::dot(pull, to - x[particle]);
  x.set(particle, to);
}

void Sweep::bounce_in_crowd(const Hit& hit, Aftermath& out) {
  const Points x(x_);
  const Points v(v_);
  const double s = hit.fraction;
  const std::uint32_t other = hit.is_pair ? hit.other : hit.particle;
  for (const std::uint32_t i : {hit.particle, other}) load(i, s);
  const Contact met = hit.is_pair ? geometry_.pair_contact(hit.particle, other, x[hit.particle] - x[other])
                                  : geometry_.wall_contact(hit.particle, hit.other, x[hit.particle]);
  if (-met.parting_speed(v) <= slowest_bounce(hit.particle, hit.is_pair ? nullptr : &met, other)) return;
  if (flights_.status(hit.particle).linked || flights_.status(other).linked)
    return bounce_linkage(met, s, out);

  lift_out_of_walls(hit.particle, met, out);
  if (hit.is_pair) {
    lift_out_of_walls(other, met, out);
    bounce_pair(met, s, {loaded(hit.particle), loaded(other)}, false, out);
    return;
  }
  island_.assign(1, met);
  const std::size_t logged = out.impacts.size();
  impacts_.resolve(island_, v, step_->motion.t + s * flights_.h(), out);
  if (out.impacts.size() > logged) out.impacts[logged].turn = x[hit.particle];
  launch(hit.particle, s, Points(a_)[hit.particle]);
}

/// Lists the contact, the rods and wires that feel it, and the walls that their particles hit at the same
/// moment. False if that is more than this step can afford.
bool Sweep::gather_linkage(const Contact& met, double s) {
  const Points v(v_);
  island_.assign(1, met);
  list_particles(island_, members_);
  for (std::size_t k = 0; k < members_.size(); ++k) {
    const std::uint32_t i = members_[k];
    const auto first = static_cast<std::ptrdiff_t>(island_.size());
    geometry_.touching_walls(i, Points(x_)[i], island_);
    const auto is_no_new_blow = [&](const Contact& wall) {
      return wall.joins_same_bodies(met) || -wall.parting_speed(v) <= slowest_bounce(i, &wall, i);
    };
    island_.erase(std::remove_if(island_.begin() + first, island_.end(), is_no_new_blow), island_.end());
    gather_links(k, s);
    if (linkage_work_ + members_.size() * members_.size() > most_linkage_work) return false;
  }
  linkage_work_ += members_.size() * members_.size();
  return true;
}

/// A lone bounce would stretch a rod, so all that is joined to the particles rebounds with them.
void Sweep::bounce_linkage(const Contact& met, double s, Aftermath& out) {
  if (out.absorbed_a_blow || !gather_linkage(met, s)) {
    out.absorbed_a_blow = true;
    return;
  }
  const Points v(v_);
  impacts_.resolve(island_, v, step_->motion.t + s * flights_.h(), out);
  for (const std::uint32_t i : members_) {
    if (v[i] == flights_.velocity(flights_.leg(i), s)) continue;
    lift_out_of_walls(i, met, out);
    launch(i, s, Points(a_)[i]);
  }
}

}  // namespace phasebox::physics
