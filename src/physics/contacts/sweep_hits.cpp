// What a sweep does at the moment of one hit: it gathers what takes part, bounces that, and launches it anew.

#include <algorithm>
#include <utility>

#include "physics/contacts/sweep.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

/// With the free acceleration.
void Sweep::load(std::uint32_t particle, double s) {
  const Flights::Leg leg = flights_.leg(particle);
  Points(x_).set(particle, Flights::position(leg, s));
  // Rods and paths turn a velocity too fast for a straight line between its ends.
  const bool turns =
      !mobility_.moves(particle) || (flights_.status(particle).linked && flights_.status(particle).leg == 0);
  Points(v_).set(particle, turns ? velocity_between(leg.velocity, flights_.velocity(leg, 1),
                                                    flights_.mean_velocity(particle, geometry_.slop()), s)
                                 : flights_.velocity(leg, s));
  // The rods' forces are found anew after a blow. But to fly on with the forces of the step's start is an
  // explicit step, which stiff springs would blow up.
  Points(a_).set(particle,
                 model_.contents().has_springs ? leg.free_acceleration : flights_.pull(particle, leg));
}

void Sweep::launch(std::uint32_t particle, double s, const Vec3& acceleration, const Vec3& turning) {
  flights_.launch(particle, s, Points(x_)[particle], Points(v_)[particle], acceleration, turning);
  launched_.push_back(particle);
}

void Sweep::return_to_links(std::span<const Contact> links, Points v) {
  give_pushes(solver_.solve(links, [&](const Contact& link) { return link.parting_speed(v); }), mobility_, v);
}

void Sweep::park(std::uint32_t particle, double s) {
  if (!mobility_.moves(particle) || flights_.status(particle).parked) return;
  load(particle, s);
  Vec3 x = Points(x_)[particle];
  const Flights::Leg leg = flights_.leg(particle);
  if (flights_.status(particle).crowded && overlaps_.confine(particle, leg.path.points[0], leg.start, x))
    Points(x_).set(particle, x);
  flights_.change_status(particle).parked = true;
  launch(particle, s, Vec3(0), Vec3(0));
}

void Sweep::respond(const Hit& hit, Aftermath& out) {
  if (hit.jump) {
    out.impasse = {Impasse::Cause::wall_jumps, hit.particle, hit.index};
    return;
  }
  geometry_.set_fraction(hit.fraction);
  const Flights::Status& first = flights_.status(hit.particle);
  const Flights::Status& second = flights_.status(hit.other);
  // The total keeps one step within about a second.
  const bool exhausted = std::max(first.hits, second.hits) >= tolerance::most_hits ||
                         ++responses_ > 500'000 + 10 * model_.size();
  if (exhausted || first.parked || second.parked) {
    park(hit.particle, hit.fraction);
    park(hit.other, hit.fraction);
    return;
  }
  if (!first.crowded && !second.crowded) {
    const double s = hit.obstacle == Obstacle::wall ? back_to_surface(hit) : hit.fraction;
    if (gather_island(hit, s)) return bounce(hit, s, false, out);
    for (const std::uint32_t i : members_) crowd(i);
    geometry_.set_fraction(hit.fraction);
  }
  if (gather_blow(hit, hit.fraction)) bounce(hit, hit.fraction, true, out);
}

/// The search stops a hair inside the wall. Going back to the surface along the path costs no energy.
/// Returns the fraction of the step there.
double Sweep::back_to_surface(const Hit& hit) {
  const std::uint32_t i = hit.particle;
  load(i, hit.fraction);
  const Contact wall = geometry_.wall_contact(i, hit.index, Points(x_)[i]);
  const double overshoot = wall.gap / wall.parting_speed(Points(v_)) / flights_.h();
  const bool slight =
      wall.gap < 0 && overshoot > 0 && overshoot < 1e-3 * (hit.fraction - flights_.leg(i).start);
  return slight ? hit.fraction - overshoot : hit.fraction;
}

/// Loads a particle and makes it a member, if it is not one yet. Its linkage comes with it.
void Sweep::enrol(std::uint32_t particle, double s) {
  if (std::ranges::find(members_, particle) != members_.end()) return;
  const Linkages::Linkage* const linkage = linkages_.of(particle);
  for (const std::uint32_t i :
       linkage != nullptr ? std::span(linkage->particles) : std::span(&std::as_const(particle), 1)) {
    load(i, s);
    if (mobility_.moves(i)) members_.push_back(i);
  }
  if (linkage == nullptr || !mobility_.moves(particle)) return;
  const std::size_t first = island_.size();
  linkages_.append_links(*linkage, Points(x_), island_);
  return_to_links(std::span(island_).subspan(first), Points(v_));
  linkages_.append_taut_ropes(*linkage, Points(x_), island_);
  responses_ += linkage->particles.size();
}

/// Lists all that touches the hit's particles at this moment, directly or through others, since it all
/// rebounds together. False if that is too much, or is part of a crowd.
bool Sweep::gather_island(const Hit& hit, double s) {
  const Points x(x_);
  geometry_.set_fraction(s);
  island_.clear();
  members_.clear();
  enrol(hit.particle, s);
  enrol(hit.other, s);
  if (hit.obstacle == Obstacle::wall) overlaps_.leave_walls(hit.particle, x);
  for (std::size_t k = 0; k < members_.size(); ++k) {
    const std::uint32_t i = members_[k];
    const Flights::Status& status = flights_.status(i);
    if (status.crowded || status.parked || island_.size() > tolerance::most_exact_rows) return false;
    near_.clear();
    if (model_.scene().contacts.particles)
      grid_.near({x[i], model_.radius(i) + geometry_.threshold(), i}, near_);
    for (const std::uint32_t j : near_) {
      const auto place = static_cast<std::size_t>(std::ranges::find(members_, j) - members_.begin());
      if (place < k || !geometry_.can_collide(i, j)) continue;
      const Vec3 d = x[i] - (place < members_.size() ? x[j] : Flights::position(flights_.leg(j), s));
      if (glm::length(d) >= model_.radius(i) + model_.radius(j) + geometry_.threshold()) continue;
      enrol(j, s);
      island_.push_back(i < j ? geometry_.pair_contact(i, j, d) : geometry_.pair_contact(j, i, -d));
    }
    geometry_.touching_walls(i, x[i], island_);
  }
  return island_.size() <= tolerance::most_exact_rows;
}

/// In a crowd not all that touches can rebound together. This lists only the contact that was hit, and the
/// linkages that feel it. False if it is too slow to bounce.
///
/// A chain that lands is hit at one bead after another, and to pass each blow along it would cost the square
/// of its length. So all its beads that are about to hit a wall in this step bounce now.
bool Sweep::gather_blow(const Hit& hit, double s) {
  const Points x(x_);
  const Points v(v_);
  const auto is_fast = [&](const Contact& contact) {
    return -contact.parting_speed(v) > slowest_bounce(contact);
  };
  island_.clear();
  if (hit.obstacle != Obstacle::link) {
    if (hit.obstacle == Obstacle::rope) return false;
    load(hit.particle, s);
    load(hit.other, s);
    island_.push_back(hit.obstacle == Obstacle::wall
                          ? geometry_.wall_contact(hit.particle, hit.index, x[hit.particle])
                          : geometry_.pair_contact(hit.particle, hit.other, x[hit.particle] - x[hit.other]));
    if (!is_fast(island_.front())) return false;
  }
  members_.clear();
  enrol(hit.particle, s);
  enrol(hit.other, s);
  for (const std::uint32_t i : members_) {
    if (!flights_.status(i).linked) continue;
    const Path path = flights_.path(i, s);
    geometry_.walls_along(i, path, 0, [&](std::uint32_t wall) {
      Contact ahead = geometry_.wall_contact(i, wall, x[i]);
      if (ahead.joins_same_bodies(island_.front()) || ahead.parting_speed(v) >= 0) return;
      if (!is_fast(ahead)) ahead.rest_speed = -ahead.parting_speed(v);
      if (ahead.gap <= 0 || (is_fast(ahead) && geometry_.wall_hit(i, wall, path, s, 1, false)))
        island_.push_back(ahead);
    });
  }
  return true;
}

/// On its way here a crowded particle has ignored the walls that it only leans on.
void Sweep::lift_out_of_walls(std::uint32_t particle, bool lossy, Aftermath& out) {
  const Points x(x_);
  const Flights::Leg leg = flights_.leg(particle);
  Vec3 to = x[particle];
  if (!overlaps_.confine(particle, leg.path.points[0], leg.start, to)) out.impasse = {.particle = particle};
  if (lossy) out.taken += mobility_.mass[particle] * glm::dot(flights_.pull(particle, leg), to - x[particle]);
  x.set(particle, to);
}

/// For the island's links: finds the part of the members' accelerations that takes them round. Returns how
/// fast the fastest link turns.
double Sweep::find_turning() {
  const Points v(v_);
  for (const std::uint32_t i : members_) Points(turning_).set(i, Vec3(0));
  give_pushes(solver_.solve(island_, [&](const Contact& link) { return link.centripetal(v); }), mobility_,
              Points(turning_));
  double fastest = 0;
  for (const Contact& link : island_) {
    if (link.centripetal(v) != 0)
      fastest = std::max(fastest, std::abs(link.centripetal(v)) / glm::length(link.sliding(v)));
  }
  return fastest;
}

void Sweep::bounce(const Hit& hit, double s, bool in_crowd, Aftermath& out) {
  const Points x(x_);
  const Points v(v_);
  const Points a(a_);
  const bool lossy = std::ranges::any_of(island_, &Contact::loses_energy);
  for (const std::uint32_t i : members_) {
    if (flights_.status(i).crowded) lift_out_of_walls(i, lossy, out);
  }
  linkages_.measure(island_, x, v);
  if (!in_crowd) impacts_.find_rest_speeds(island_, v, a, geometry_.threshold(), 0);
  const std::size_t logged = out.impacts.size();
  const bool answered = impacts_.resolve(island_, v, step_->motion.t + s * flights_.h(), out);
  if (hit.obstacle == Obstacle::wall && out.impacts.size() > logged &&
      out.impacts[logged].particle == hit.particle)
    out.impacts[logged].turn = x[hit.particle];

  // One particle slides on along what it has come to rest on. Several that stay pressed together are left to
  // the pile solver, and fly on with only the forces of their rods, which the blow has changed.
  std::erase_if(island_, [&](const Contact& c) {
    return !c.two_sided && (in_crowd || c.parting_speed(v) > tolerance::still * c.rest_speed);
  });
  const bool slides = members_.size() == 1 && !in_crowd && hit.obstacle != Obstacle::particle &&
                      std::ranges::count(island_, Obstacle::particle, &Contact::obstacle) == 0;
  const bool stays = std::ranges::any_of(island_, [](const Contact& c) { return c.rest_speed > 0; });
  if (!slides) std::erase_if(island_, [](const Contact& c) { return !c.two_sided; });
  linkages_.measure(island_, x, v);
  give_pushes(solver_.solve(island_, [&](const Contact& c) { return c.parting_acceleration(v, a); }),
              mobility_, a);
  std::erase_if(island_, [](const Contact& c) { return !c.two_sided; });
  const double turning = linkages_.all().empty() ? 0 : find_turning();
  for (const std::uint32_t i : members_) {
    const bool linked = flights_.status(i).linked;
    if (!slides && !in_crowd && !linked && v[i] == flights_.velocity(flights_.leg(i), s)) continue;
    if (answered) ++flights_.change_status(i).blows;
    // The ledger has taken its support to last through the step.
    if (!slides && flights_.status(i).supported)
      out.work -= (1 - s) * flights_.h() * std::exchange(support_powers_[i], 0);
    launch(i, s, a[i], linked ? Points(turning_)[i] : Vec3(0));
  }
  // A parabola follows a rod only through a small angle, and then the linkage has to be launched again.
  const double next = s + std::max(tolerance::leg_turn / (turning * flights_.h()), tolerance::shortest_leg);
  for (const Contact& link : island_) {
    const Linkages::Linkage& linkage = *linkages_.of(link.mover());
    if (next < 1 && link.index == linkage.links.front())
      schedule({next, link.mover(), link.mover(), link.index, Obstacle::link});
  }
  const bool lossy_pair = hit.obstacle == Obstacle::particle ? model_.scene().contacts.restitution < 1
                                                             : hit.obstacle == Obstacle::rope;
  const bool collapses =
      lossy_pair && std::min(flights_.status(hit.particle).blows, flights_.status(hit.other).blows) >=
                        tolerance::hits_of_a_collapse;
  if (in_crowd || slides || ((answered || hit.obstacle == Obstacle::link) && !stays && !collapses)) return;
  for (const std::uint32_t i : members_) crowd(i);
}

}  // namespace phasebox::physics
