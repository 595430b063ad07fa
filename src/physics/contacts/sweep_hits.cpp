// What a sweep does at the moment of one hit.

#include <hwy/base.h>

#include <algorithm>

#include "physics/contacts/sweep.hpp"

namespace phasebox::physics {
namespace {

/// A particle in a narrowing wedge can bounce without end. After this many it waits for the next step.
constexpr int most_hits = 5000;

/// Particles that lose energy to each other this often in one step are collapsing into a pile.
constexpr int hits_of_a_collapse = 32;

}  // namespace

/// With the free acceleration.
Pose Sweep::pose_at(std::uint32_t particle, double s) const {
  const Flights::Leg leg = flights_.leg(particle);
  return {Flights::position(leg, s),
          mobility_.moves(particle) ? flights_.velocity(leg, s) : leg.path.slope(s) / flights_.h(),
          leg.free_acceleration};
}

Pose Sweep::loaded(std::uint32_t particle) const {
  return {ConstPoints(x_)[particle], ConstPoints(v_)[particle], ConstPoints(a_)[particle]};
}

void Sweep::load(std::uint32_t particle, double s) {
  const Pose pose = pose_at(particle, s);
  Points(x_).set(particle, pose.position);
  Points(v_).set(particle, pose.velocity);
  Points(a_).set(particle, pose.acceleration);
}

void Sweep::launch(std::uint32_t particle, double s, const Vec3& acceleration) {
  if (!mobility_.moves(particle)) return;
  flights_.launch(particle, s, Points(x_)[particle], Points(v_)[particle], acceleration,
                  flights_.leg(particle).free_acceleration);
  launched_.push_back(particle);
}

void Sweep::park(std::uint32_t particle, double s) {
  if (!mobility_.moves(particle) || flights_.status(particle).parked) return;
  load(particle, s);
  Vec3 x = Points(x_)[particle];
  const Flights::Leg leg = flights_.leg(particle);
  if (flights_.status(particle).crowded && overlaps_.confine(particle, leg.path.points[0], leg.start, x))
    Points(x_).set(particle, x);
  flights_.change_status(particle).parked = true;
  launch(particle, s, Vec3(0));
}

void Sweep::respond(const Hit& hit, Aftermath& out) {
  if (hit.jump) {
    out.impasse = {Impasse::Cause::wall_jumps, hit.particle, hit.other};
    return;
  }
  geometry_.set_fraction(hit.fraction);
  const std::uint32_t other = hit.is_pair ? hit.other : hit.particle;
  const Flights::Status& first = flights_.status(hit.particle);
  const Flights::Status& second = flights_.status(other);
  // The total keeps one step within about a second.
  const bool exhausted =
      std::max(first.hits, second.hits) >= most_hits || ++responses_ > 500'000 + 10 * model_.size();
  if (exhausted || first.parked || second.parked) {
    park(hit.particle, hit.fraction);
    park(other, hit.fraction);
    return;
  }
  if (first.crowded || second.crowded) {
    bounce_in_crowd(hit, out);
    return;
  }

  if (!hit.is_pair || !bounce_if_alone(hit, out)) {
    load(hit.particle, hit.fraction);
    if (hit.is_pair) load(other, hit.fraction);
    const double s = hit.is_pair ? hit.fraction : back_to_surface(hit);
    if (gather(hit, s)) {
      bounce_island(hit, s, out);
    } else {
      for (const std::uint32_t i : members_) crowd(i);
      bounce_in_crowd(hit, out);
    }
  }
  const scene::Contacts& law = model_.scene().contacts;
  if (hit.is_pair && std::min(first.hits, second.hits) >= hits_of_a_collapse && law.restitution < 1) {
    crowd(hit.particle);
    crowd(other);
  }
}

/// The search stops a hair inside the wall. Going back to the surface along the path costs no energy.
/// Returns the fraction of the step there.
double Sweep::back_to_surface(const Hit& hit) {
  const Points x(x_);
  const Points v(v_);
  const std::uint32_t i = hit.particle;
  const Flights::Leg leg = flights_.leg(i);
  const Contact wall = geometry_.wall_contact(i, hit.other, x[i]);
  const double overshoot = wall.gap / wall.parting_speed(v);
  double s = hit.fraction;
  if (wall.gap < 0 && overshoot > 0 && overshoot < 1e-3 * (s - leg.start) * flights_.h()) {
    s -= overshoot / flights_.h();
    geometry_.set_fraction(s);
    x.set(i, geometry_.stop_at_walls(i, x[i], x[i] - overshoot * v[i]));
    v.add(i, -overshoot * leg.acceleration);
  }
  overlaps_.leave_walls(i, x);
  return s;
}

/// Lists all that touches the hit's particles at this moment, directly or through others, since it all
/// rebounds together. False if that is too much, or is part of a crowd.
bool Sweep::gather(const Hit& hit, double s) {
  const Points x(x_);
  island_.clear();
  members_.clear();
  if (mobility_.moves(hit.particle)) members_.push_back(hit.particle);
  if (hit.is_pair && mobility_.moves(hit.other)) members_.push_back(hit.other);
  for (std::size_t k = 0; k < members_.size(); ++k) {
    const std::uint32_t i = members_[k];
    const Flights::Status& status = flights_.status(i);
    if (status.crowded || status.parked) return false;
    near_.clear();
    if (model_.scene().contacts.particles)
      grid_.near({x[i], model_.radius(i) + geometry_.threshold(), i}, near_);
    for (const std::uint32_t j : near_) {
      const auto place = static_cast<std::size_t>(std::ranges::find(members_, j) - members_.begin());
      const bool known = place < members_.size();
      if (place < k || !geometry_.can_collide(i, j)) continue;
      const Vec3 d = x[i] - (known ? x[j] : Flights::position(flights_.leg(j), s));
      if (glm::length(d) >= model_.radius(i) + model_.radius(j) + geometry_.threshold()) continue;
      if (!known) load(j, s);
      if (!known && mobility_.moves(j)) members_.push_back(j);
      island_.push_back(i < j ? geometry_.pair_contact(i, j, d) : geometry_.pair_contact(j, i, -d));
    }
    geometry_.touching_walls(i, x[i], island_);
    if (status.linked) gather_links(k, s);
    if (island_.size() > SmallMatrix::largest) return false;
  }
  return true;
}

void Sweep::gather_links(std::size_t member, double s) {
  const std::uint32_t i = members_[member];
  for (std::size_t k = 0; k < step_->links_after.size(); ++k) {
    const Contact& after = step_->links_after[k];
    if (after.particle != i && !(after.is_pair() && after.other == i)) continue;
    if (after.is_pair()) {
      const std::uint32_t j = after.particle == i ? after.other : after.particle;
      const auto place = static_cast<std::size_t>(std::ranges::find(members_, j) - members_.begin());
      if (place < member) continue;
      if (place == members_.size()) load(j, s);
      if (place == members_.size() && mobility_.moves(j)) members_.push_back(j);
    }
    const Vec3 normal = (1 - s) * step_->links_before[k].normal + s * after.normal;
    island_.push_back(after);
    if (normal != Vec3(0)) island_.back().normal = glm::normalize(normal);
  }
}

/// Two particles that touch nothing else, which is nearly every hit of a gas.
HWY_FLATTEN bool Sweep::bounce_if_alone(const Hit& hit, Aftermath& out) {
  const std::uint32_t a = hit.particle;
  const std::uint32_t b = hit.other;
  if (flights_.status(a).linked || flights_.status(b).linked) return false;
  const std::array both{pose_at(a, hit.fraction), pose_at(b, hit.fraction)};
  const Contact contact = geometry_.pair_contact(a, b, both[0].position - both[1].position);
  const Vec3 middle = both[0].position - model_.radius(b) * contact.normal;
  const double around = contact.reach + 2 * geometry_.threshold();
  bool alone = contact.gap < geometry_.threshold();
  geometry_.walls_in_reach(middle, around, [&](std::uint32_t /*wall*/) { alone = false; });
  grid_.near({middle, around, a}, near_);
  for (const std::uint32_t j : near_) {
    if (j == b) continue;
    const Vec3 x = Flights::position(flights_.leg(j), hit.fraction);
    const double gap = std::min(glm::distance(x, both[0].position) - model_.radius(a),
                                glm::distance(x, both[1].position) - model_.radius(b));
    alone = alone && gap >= model_.radius(j) + geometry_.threshold();
  }
  if (alone) bounce_pair(contact, hit.fraction, both, true, out);
  return alone;
}

void Sweep::bounce_pair(Contact contact, double s, std::array<Pose, 2> both, bool may_rest, Aftermath& out) {
  auto& [first, second] = both;
  const Vec3 velocity = first.velocity - second.velocity;
  const double closing = -glm::dot(contact.normal, velocity);
  const double centripetal = (glm::dot(velocity, velocity) - closing * closing) / contact.reach;
  const double pressing =
      may_rest
          ? std::max(glm::dot(contact.normal, second.acceleration - first.acceleration) - centripetal, 0.0)
          : 0;
  contact.rest_speed = std::sqrt(2 * pressing * geometry_.threshold());
  const Vec3 impulse = lone_impulse(contact, velocity);
  if (closing > contact.rest_speed)
    out.impacts.push_back(
        {step_->motion.t + s * flights_.h(), contact.particle, contact.other, true, contact.gap});
  if (contact.loses_energy()) out.taken -= glm::dot(impulse, velocity + contact.response() / 2 * impulse);

  const bool stays = closing <= 0 || (pressing > 0 && contact.restitution * closing <= contact.rest_speed);
  const auto push = [&](std::uint32_t i, const Pose& pose, const Vec3& amount) {
    if (!mobility_.moves(i)) {
      out.work -= glm::dot(amount, pose.velocity);
      return;
    }
    flights_.launch(i, s, pose.position, pose.velocity + mobility_.inverse_mass[i] * amount,
                    pose.acceleration, pose.acceleration);
    launched_.push_back(i);
    if (stays) crowd(i);
  };
  push(contact.particle, first, impulse);
  push(contact.other, second, -impulse);
}

void Sweep::bounce_island(const Hit& hit, double s, Aftermath& out) {
  const Points v(v_);
  const Points a(a_);
  const std::size_t logged = out.impacts.size();
  impacts_.find_rest_speeds(island_, v, a, geometry_.threshold(), 0);
  impacts_.resolve(island_, v, step_->motion.t + s * flights_.h(), out);
  if (!hit.is_pair && out.impacts.size() > logged && out.impacts[logged].particle == hit.particle)
    out.impacts[logged].turn = Points(x_)[hit.particle];
  std::erase_if(island_, [&](const Contact& c) { return c.parting_speed(v) > 1e-3 * c.rest_speed; });

  // One particle slides on along the walls that it has come to rest on.
  if (!hit.is_pair && members_.size() == 1 && !flights_.status(hit.particle).linked &&
      std::ranges::none_of(island_, &Contact::is_pair)) {
    solver_.apply(island_, [&](const Contact& c) { return c.parting_acceleration(v, a); }, a);
    launch(hit.particle, s, a[hit.particle]);
    return;
  }
  // Several that stay pressed together are left to the pile solver, and so is a hit that was none.
  const bool stays = std::ranges::any_of(island_, [](const Contact& c) { return c.rest_speed > 0; });
  for (const std::uint32_t i : members_) {
    if (v[i] != flights_.velocity(flights_.leg(i), s)) launch(i, s, a[i]);
  }
  const bool answered = std::ranges::count(launched_, hit.particle) > 0 ||
                        (hit.is_pair && std::ranges::count(launched_, hit.other) > 0);
  if (!stays && answered) return;
  for (const std::uint32_t i : members_) crowd(i);
}

}  // namespace phasebox::physics
