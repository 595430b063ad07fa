#include "physics/contacts/impacts.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

using Kind = PushSolver::Kind;

/// Coulomb's law for an impulse: it slows the sliding by up to friction x push, and never reverses it.
void add_friction_impulse(const Contact& contact, double push, Points v) {
  if (contact.friction == 0) return;
  const Vec3 sliding = v[contact.particle] - contact.along_normal(v) * contact.normal;
  const double speed = glm::length(sliding);
  if (speed == 0) return;
  v.add(contact.particle, -std::min(1.0, contact.friction * push * contact.inverse_mass / speed) * sliding);
}

}  // namespace

void Impacts::find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold,
                               double lateness) {
  const auto forces = solver_.solve(
      island, Kind::unilateral, [&](const Contact& c) { return c.along_normal(a) + c.centripetal(v); }, true);
  // The rest speed depends on how fast an opened gap would close again. Force over mass overstates that
  // under a heavy load, so it is capped by the largest free acceleration in the island.
  double fastest = 0;
  for (const Contact& contact : island) {
    fastest = std::max({fastest, glm::length(contact.relative(a)), glm::length(a[contact.particle])});
  }
  for (std::size_t i = 0; i < island.size(); ++i) {
    const double pressing = std::min(forces[i] * island[i].response(), fastest);
    island[i].force = forces[i];
    island[i].rest_speed = std::max(std::sqrt(2 * pressing * threshold), pressing * lateness);
  }
}

double Impacts::kinetic_energy(ConstPoints v) const {
  double sum = 0;
  for (const std::uint32_t i : particles_) sum += mobility_.mass[i] / 2 * glm::dot(v[i], v[i]);
  return sum;
}

void Impacts::resolve(Island island, Points v, double t, Aftermath& out) {
  list_particles(island, particles_);
  double fastest = 0;
  for (const std::uint32_t i : particles_) fastest = std::max(fastest, glm::length(v[i]));
  const double slowest_bounce = std::ranges::max(island, {}, &Contact::rest_speed).rest_speed;
  // Speeds below this are what rounding leaves of zero.
  const double rounding = std::max(1e-12 * fastest, 1e-10 * slowest_bounce);
  const auto unsettled = [&](const Contact& contact) {
    const double speed = contact.along_normal(v);
    return speed < -rounding || (speed > rounding && speed <= contact.rest_speed);
  };
  if (std::ranges::none_of(island, unsettled)) return;

  const double before = kinetic_energy(v);
  rebound(island, v, t, rounding, out);
  come_to_rest(island, v);
  out.dissipated += before - kinetic_energy(v);
  out.disturbed = true;
}

void Impacts::rebound(Island island, Points v, double t, double rounding, Aftermath& out) {
  // A light ball between a heavy one and a wall really does bounce thousands of times. With losses, the
  // rounds may never end, and what they tend to is rest.
  const bool elastic = std::ranges::all_of(island, [](const Contact& c) { return c.restitution >= 1; });
  const bool pressed = std::ranges::any_of(island, [](const Contact& c) { return c.rest_speed > 0; });
  const bool must_finish = elastic && (!pressed || island.size() <= PushSolver::most_exact);
  // Either limit bounds the work for one instant: about a second, or about a millisecond.
  const std::size_t most_rounds = must_finish ? 4'000'000 / island.size() : 16 + 2000 / island.size();

  constexpr std::size_t most_logged = 100'000;  // Bounds the memory that one instant can take.
  for (std::size_t round = 0; round < most_rounds; ++round) {
    chosen_.clear();
    bool bounces = false;
    for (const Contact& candidate : island) {
      const double closing = -candidate.along_normal(v);
      if (closing <= rounding) continue;
      Contact& contact = chosen_.emplace_back(candidate);
      if (closing > contact.rest_speed && closing > 1e3 * rounding && out.impacts.size() < most_logged) {
        out.impacts.push_back({t, contact.particle, contact.other, contact.is_pair(), contact.gap});
      }
      if (contact.restitution * closing <= contact.rest_speed) contact.restitution = 0;
      bounces = bounces || contact.restitution > 0;
    }
    const auto pushes = solver_.apply(
        chosen_, Kind::unilateral, [&](const Contact& c) { return (1 + c.restitution) * c.along_normal(v); },
        v);
    for (std::size_t i = 0; i < chosen_.size(); ++i) add_friction_impulse(chosen_[i], pushes[i], v);
    if (!bounces) return;
  }
}

void Impacts::come_to_rest(Island island, Points v) {
  const auto speed = [&](const Contact& contact) { return contact.along_normal(v); };

  // A contact that opens too slowly to get beyond the threshold is closed. That should cost next to no
  // energy. If it costs more, it is left open: closing both sides of a shallow V would stop a fast ball dead.
  chosen_.clear();
  double affordable = 0;
  for (const Contact& contact : island) {
    if (contact.rest_speed == 0 || std::abs(speed(contact)) > contact.rest_speed) continue;
    chosen_.push_back(contact);
    const double mass = std::max(mobility_.moving_mass[contact.particle],
                                 contact.is_pair() ? mobility_.moving_mass[contact.other] : 0);
    affordable += 2 * mass * contact.rest_speed * contact.rest_speed;
  }
  const auto pushes = solver_.solve(chosen_, Kind::bilateral, speed);
  double cost = 0;
  for (std::size_t i = 0; i < chosen_.size(); ++i) cost -= pushes[i] * speed(chosen_[i]) / 2;
  if (cost <= affordable) {
    for (std::size_t i = 0; i < chosen_.size(); ++i) chosen_[i].push(pushes[i], v);
  }

  solver_.apply(island, Kind::unilateral, speed, v);
}

}  // namespace phasebox::physics
