// What a sweep does at the moment of one hit: it gathers what takes part, bounces that, and launches it anew.

#include <algorithm>
#include <utility>

#include "physics/contacts/sweep.hpp"

namespace phasebox::physics {

void SweptStep::respond(const Hit& hit, ContactReport& out) {
  if (hit.is_wall() && geometry_.track(hit.index).piece_at(hit.fraction).jump) {
    out.failure = {ContactFailure::wall_jumps, hit.particle, hit.index};
    return;
  }
  geometry_.set_fraction(hit.fraction);
  const Flight& a = flights_[hit.particle];
  const Flight& b = flights_[hit.second()];
  const bool exhausted = std::max(a.legs, b.legs) >= tolerance::most_hits ||
                         ++responses_ > tolerance::most_responses(model_.size());
  if (exhausted || a.parked || b.parked) {
    for (const std::uint32_t i : {hit.particle, hit.second()}) park(i, hit.fraction);
    return;
  }
  if (!a.piled && !b.piled) {
    if (gather_island(hit)) return bounce(hit, false, out);
    for (const std::uint32_t i : island_.particles) add_to_pile(i);
  }
  if (gather_blow(hit)) bounce(hit, true, out);
}

/// Copies a particle's state at the fraction s of the step to where a hit is worked out.
void SweptStep::load(std::uint32_t particle, double s) {
  const Flight& flight = flights_[particle];
  // Except along a parabola, rods and paths turn a velocity too fast for a straight line between its ends.
  const bool turns = !mobility_.moves(particle) || (flight.linked && !flight.off_rods);
  const Vec3 v = turns ? velocity_between(flight.v0, flight.v1, flight.mean_velocity(h_, geometry_.slop()),
                                          flight.share(s))
                       : flight.velocity(s);
  Points(x_).set(particle, flight.position(s, h_));
  Points(v_).set(particle, v);
  Points(a_).set(particle, flight.pull);
}

/// And back: along a parabola, or else with what the blow has changed added to the method's own flight.
void SweptStep::launch(std::uint32_t particle, double s, bool adds) {
  Flight& flight = flights_[particle];
  if (flight.legs++ == 0) bounced_.push_back(particle);
  launched_.push_back(particle);
  const Vec3 shift = Points(x_)[particle] - flight.position(s, h_);
  flight.start = s;
  flight.off_rods = flight.linked && !adds;
  flight.x0 = Points(x_)[particle];
  flight.v0 = Points(v_)[particle];
  const double left = flight.duration(h_);
  if (adds) {
    const Vec3 change = flight.v0 - Points(unstruck_)[particle];
    flight.x1 += shift + left * change;
    flight.v1 += change;
  } else {
    flight.x1 = flight.x0 + left * flight.v0 + left * left / 2 * Points(a_)[particle];
    flight.v1 = flight.v0 + left * Points(a_)[particle];
  }
}

void SweptStep::park(std::uint32_t particle, double s) {
  if (!mobility_.moves(particle) || flights_[particle].parked) return;
  load(particle, s);
  if (ContactReport ignored; flights_[particle].piled) lift_out_of_walls(particle, ignored);
  flights_[particle].parked = true;
  launch(particle, s, false);
}

/// Loads a particle and adds it to the island, if it is not there yet. Its linkage comes with it.
void SweptStep::enrol(std::uint32_t particle, double s) {
  if (std::ranges::find(island_.particles, particle) != island_.particles.end()) return;
  if (!flights_[particle].linked) {
    load(particle, s);
    if (mobility_.moves(particle)) island_.particles.push_back(particle);
    return;
  }
  const Linkage& linkage = *geometry_.linkages().of(particle);
  linkage_.clear();
  for (const std::uint32_t i : linkage.particles) {
    load(i, s);
    if (mobility_.moves(i)) linkage_.particles.push_back(i);
  }
  for (const RowId& tie : linkage.contacts) {
    for (const std::uint32_t i : {tie.particle, tie.second()}) {
      if (model_.fixed(i)) load(i, s);
    }
  }
  geometry_.append_ties(linkage, Points(x_), geometry_.threshold(), linkage_.contacts);
  projection_.velocities(linkage_, Points(v_));
  for (const std::uint32_t i : linkage_.particles) Points(unstruck_).set(i, Points(v_)[i]);
  island_.particles.insert(island_.particles.end(), linkage_.particles.begin(), linkage_.particles.end());
  island_.contacts.insert(island_.contacts.end(), linkage_.contacts.begin(), linkage_.contacts.end());
  responses_ += linkage.particles.size();
}

/// Lists all that touches the hit's particles at this moment, directly or through others, since it all
/// rebounds together. False if that is too much, or is part of a pile.
bool SweptStep::gather_island(const Hit& hit) {
  const Points x(x_);
  const std::vector<std::uint32_t>& members = island_.particles;
  island_.clear();
  for (const std::uint32_t i : {hit.particle, hit.second()}) enrol(i, hit.fraction);
  if (hit.is_wall()) projection_.leave_walls(hit.particle, x, island_.contacts);
  for (std::size_t k = 0; k < members.size(); ++k) {
    const std::uint32_t i = members[k];
    if (flights_[i].piled || flights_[i].parked || island_.contacts.size() > tolerance::most_exact_rows)
      return false;
    geometry_.grid().near({x[i], model_.radius(i) + geometry_.threshold(), i}, near_);
    for (const std::uint32_t j : near_) {
      const auto place = static_cast<std::size_t>(std::ranges::find(members, j) - members.begin());
      if (place < k || !geometry_.can_collide(i, j)) continue;
      const Vec3 there = place < members.size() ? x[j] : flights_[j].position(hit.fraction, h_);
      if (glm::distance(x[i], there) >= model_.radius(i) + model_.radius(j) + geometry_.threshold()) continue;
      enrol(j, hit.fraction);
      island_.contacts.push_back(geometry_.contact(RowId::pair(i, j), x));
    }
    if (!hit.is_wall() || i != hit.particle) geometry_.touching_walls(i, x[i], island_.contacts);
  }
  return island_.contacts.size() <= tolerance::most_exact_rows;
}

/// In a pile not all that touches can rebound together. This lists only the contact that was hit, and the
/// linkages that feel it. False if it is too slow to bounce.
///
/// A chain that lands is hit at one bead after another, and to pass each blow along it would cost the square
/// of its length. So all its beads that are about to hit a wall in this step bounce now.
bool SweptStep::gather_blow(const Hit& hit) {
  const Points x(x_);
  const Points v(v_);
  const double s = hit.fraction;
  const auto is_fast = [&](const Contact& c) {
    return -c.parting_speed(v) > slowest_bounce(c, c.restitution, c.loses_energy());
  };
  island_.clear();
  for (const std::uint32_t i : {hit.particle, hit.second()}) load(i, s);
  if (!is_fast(island_.contacts.emplace_back(geometry_.contact(hit, x)))) return false;
  for (const std::uint32_t i : {hit.particle, hit.second()}) enrol(i, s);
  for (const std::uint32_t i : island_.particles) {
    if (!flights_[i].linked) continue;
    const Path path = flights_[i].path_from(s, h_);
    geometry_.walls_along(i, path, 0, [&](std::uint32_t wall) {
      Contact ahead = geometry_.contact(on_wall(i, wall), x);
      if (on_wall(i, wall) == hit || ahead.parting_speed(v) >= 0) return;
      if (!is_fast(ahead)) ahead.rest_speed = -ahead.parting_speed(v);
      if (ahead.gap <= 0 || (is_fast(ahead) && geometry_.wall_hit(ahead, path, s)))
        island_.contacts.push_back(ahead);
    });
  }
  return true;
}

/// On its way here a piled particle has ignored the walls that it only leans on. Returns how far it is moved.
Vec3 SweptStep::lift_out_of_walls(std::uint32_t particle, ContactReport& out) {
  const Vec3 sunk = Points(x_)[particle];
  Vec3 to = sunk;
  if (!projection_.confine(particle, flights_[particle].x0, flights_[particle].start, to))
    out.failure = {ContactFailure::crushed, particle};
  Points(x_).set(particle, to);
  return to - sunk;
}

void SweptStep::bounce(const Hit& hit, bool in_pile, ContactReport& out) {
  const Points x(x_);
  const Points v(v_);
  const Points a(a_);
  const double s = hit.fraction;
  std::vector<Contact>& contacts = island_.contacts;
  const bool lossy = std::ranges::any_of(contacts, &Contact::loses_energy);
  for (const std::uint32_t i : island_.particles) {
    const Vec3 lift = flights_[i].piled ? lift_out_of_walls(i, out) : Vec3(0);
    if (lossy) out.dissipated += mobility_.mass[i] * glm::dot(flights_[i].pull, lift);
  }
  const bool has_links = std::ranges::any_of(contacts, &Contact::two_sided);
  if (has_links) geometry_.measure(contacts, x, v);
  if (!in_pile) impacts_.find_rest_speeds(island_, v, a, geometry_.threshold(), 0);
  const std::size_t logged = out.impacts.size();
  const bool answered = impacts_.resolve(island_, v, t_ + s * h_, out);
  if (hit.is_wall() && out.impacts.size() > logged && out.impacts[logged].particle == hit.particle) {
    Impact& impact = out.impacts[logged];
    impact.turn = x[hit.particle] - impact.gap * impact.normal;
  }

  // One particle slides on along what it has come to rest on. Several that stay pressed together, or one on
  // rods, are left to the pile solver.
  std::erase_if(contacts, [&](const Contact& c) {
    return !c.two_sided && c.parting_speed(v) > tolerance::still * c.rest_speed;
  });
  const bool slides = island_.particles.size() == 1 && !in_pile && !has_links && !hit.is_collision() &&
                      std::ranges::none_of(contacts, &RowId::is_collision);
  const bool stays = std::ranges::any_of(contacts, [](const Contact& c) { return c.rest_speed > 0; });
  if (!slides) std::erase_if(contacts, [](const Contact& c) { return !c.two_sided; });
  // A parabola follows rods only through a small angle, and in a long chain their tension would blow it up.
  if (has_links) geometry_.measure(contacts, x, v);
  const bool whips = has_links && (in_pile || std::ranges::any_of(contacts, [&](const Contact& c) {
                                     return c.turning(v) * (1 - s) * h_ > tolerance::most_turn;
                                   }));
  const auto sinking = [&](const Contact& c) { return c.parting_acceleration(v, a); };
  const auto forces = whips ? std::span<const Row>() : solver_.solve(contacts, sinking);
  give_pushes(forces, mobility_, a);
  double power = 0;
  for (std::size_t k = 0; slides && k < forces.size(); ++k)
    power += glm::dot(forces[k].whole_push(), contacts[k].drive(v));
  for (const std::uint32_t i : island_.particles) {
    Flight& flight = flights_[i];
    if (!slides && !in_pile && !flight.linked && v[i] == flight.velocity(s)) continue;
    if (answered) ++flight.blows;
    const bool adds = whips && flight.linked;
    // The ledger has taken its support to last through the step.
    if (!adds) out.work += (1 - s) * h_ * (power - std::exchange(flight.power, power));
    // In a pile that loses energy, all that the contacts do to the method's step counts: also the work of the
    // rods' later forces on the change.
    if (adds && in_pile && lossy) {
      const Vec3 by_rods = flight.v1 - Points(unstruck_)[i] - (1 - s) * h_ * flight.pull;
      out.dissipated -= mobility_.mass[i] * glm::dot(v[i] - Points(unstruck_)[i], by_rods);
    }
    launch(i, s, adds);
  }
  if (has_links && !whips) halve_tension(s);

  const bool lossy_pair =
      hit.is_collision() ? model_.scene().contacts.restitution < 1 : hit.obstacle == Obstacle::rope;
  const bool collapses = lossy_pair && std::min(flights_[hit.particle].blows, flights_[hit.second()].blows) >=
                                           tolerance::hits_of_a_collapse;
  if (in_pile || slides || (answered && !stays && !collapses)) return;
  for (const std::uint32_t i : island_.particles) add_to_pile(i);
}

/// To keep up the rods' forces along a parabola would add energy. So, as in RATTLE, the velocity gets half of
/// them, and the rest as it is put back on the rods. Beside springs only the part that turns it is known.
void SweptStep::halve_tension(double s) {
  for (const std::uint32_t i : island_.particles)
    Points(a_).set(i, model_.contents().has_springs ? Vec3(0) : flights_[i].pull);
  const auto unheld = [&](const Contact& link) { return link.parting_acceleration(Points(v_), Points(a_)); };
  for (const Row& link : solver_.solve(island_.contacts, unheld)) {
    const Vec3 impulse = (1 - s) * h_ / 2 * link.whole_push();
    flights_[link.particle].v1 -= mobility_.inverse_mass[link.particle] * impulse;
    if (link.is_pair()) flights_[link.other].v1 += mobility_.inverse_mass[link.other] * impulse;
  }
}

}  // namespace phasebox::physics
