#include "physics/contacts/impacts.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

/// Coulomb's law for an impulse: it slows the slip by up to friction x push, and never reverses it.
Vec3 friction_impulse(const Contact& contact, double push, const Vec3& slip) {
  if (contact.friction == 0 || slip == Vec3(0)) return Vec3(0);
  return -std::min(1 / contact.response(), contact.friction * push / glm::length(slip)) * slip;
}

double restitution_at(const Contact& contact, double closing) {
  return contact.restitution * closing <= contact.rest_speed ? 0 : contact.restitution;
}

}  // namespace

Vec3 lone_impulse(const Contact& contact, const Vec3& velocity) {
  const double closing = std::max(-glm::dot(contact.normal, velocity), 0.0);
  const double push = (1 + restitution_at(contact, closing)) * closing / contact.response();
  return push * contact.normal + friction_impulse(contact, push, tangential(velocity, contact.normal));
}

void Impacts::find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold,
                               double lateness) {
  // In a round billiard a glancing ball goes on bouncing, however low. Its own curve counts for so little
  // there that coming to rest changes its energy only in the eighth digit.
  const auto curve = [&](const Contact& c) {
    return (c.shape == Contact::Shape::hollow && !c.loses_energy() ? 1e-4 : 1) * c.centripetal(v);
  };
  const auto forces = solver_.solve(island, [&](const Contact& c) {
    return c.link ? 0 : glm::dot(c.normal, c.acceleration(a)) + curve(c);
  });
  // The rest speed depends on how fast an opened gap would close again. Force over mass overstates that
  // under a heavy load, so it is capped by the largest free acceleration in the island.
  double fastest = 0;
  for (const Contact& c : island)
    fastest = std::max(
        {fastest, glm::length(c.acceleration(a)) - std::min(curve(c), 0.0), glm::length(a[c.particle])});
  for (std::size_t i = 0; i < island.size(); ++i) {
    const double pressing = island[i].link ? 0 : std::min(forces[i].push * island[i].response(), fastest);
    island[i].rest_speed = std::max(std::sqrt(2 * pressing * threshold), pressing * lateness);
  }
}

double Impacts::kinetic_energy(ConstPoints v) const {
  double sum = 0;
  for (const std::uint32_t i : particles_) sum += mobility_.mass[i] / 2 * glm::dot(v[i], v[i]);
  return sum;
}

void Impacts::give(std::span<const Contact> contacts, std::span<const Row> rows, Points v) {
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    contacts[i].push(rows[i].whole_push(), v);
    work_ += glm::dot(rows[i].whole_push(), contacts[i].drive(v));
  }
}

void Impacts::resolve(Island island, Points v, double t, Aftermath& out) {
  double fastest = 0;
  double slowest_bounce = 0;
  for (const Contact& contact : island) {
    fastest = std::max({fastest, glm::length(v[contact.particle]), glm::length(contact.velocity(v))});
    slowest_bounce = std::max(slowest_bounce, contact.rest_speed);
  }
  // Speeds below this are what rounding leaves of zero.
  const double rounding = std::max(1e-12 * fastest, 1e-10 * slowest_bounce);
  const auto unsettled = [&](const Contact& contact) {
    const double speed = contact.parting_speed(v);
    return speed < -rounding || (speed > rounding && speed <= contact.rest_speed);
  };
  if (std::ranges::none_of(island, unsettled) || is_crushed(island, v, out)) return;

  list_particles(island, particles_);
  const double before = kinetic_energy(v);
  work_ = 0;
  rebound(island, v, t, rounding, out);
  come_to_rest(island, v);
  out.work += work_;
  if (std::ranges::any_of(island, &Contact::loses_energy)) out.taken += before + work_ - kinetic_energy(v);
  out.disturbed = true;
}

void Impacts::take_back(Island island, Points v, double energy) {
  const auto rows =
      solver_.solve(island, [&](const Contact& c) { return std::max(c.parting_speed(v), 0.0); }, true);
  double available = 0;
  for (const Row& row : rows) available -= row.push * row.rate / 2;
  const auto is_driven = [&](const Contact& c) { return c.drive(v) != Vec3(0); };
  // Redundant contacts may have no way to stop together, and then the pushes mean nothing.
  list_particles(island, particles_);
  if (available <= 0 || available > (1 + 1e-9) * kinetic_energy(v) || std::ranges::any_of(island, is_driven))
    return;
  const double share = 1 - std::sqrt(std::max(1 - energy / available, 0.0));
  for (std::size_t i = 0; i < island.size(); ++i) island[i].push(share * rows[i].whole_push(), v);
}

/// Where walls close in and no velocity gets the particles out of their way, there is no solution, and the
/// solver's pushes come out some 1e13 times too large. Those of any real mass ratio stay far below that.
bool Impacts::is_crushed(Island island, ConstPoints v, Aftermath& out) {
  if (island.size() < 2 ||
      std::ranges::all_of(island, [&](const Contact& c) { return c.drive(v) == Vec3(0); }))
    return false;
  const auto rows = solver_.solve(island, [&](const Contact& c) { return c.parting_speed(v); });
  const double closing = -std::ranges::min(rows, {}, &Row::rate).rate;
  for (std::size_t i = 0; i < island.size(); ++i) {
    if (closing <= 0 || rows[i].push * island[i].response() <= 1e10 * closing) continue;
    // Rounding alone can make walls that move as one seem to close.
    if (closing <= 1e-9 * glm::length(island[i].drive(v))) return true;
    out.impasse = {.particle = island[i].inverse_mass > 0 ? island[i].particle : island[i].other};
    return true;
  }
  return false;
}

void Impacts::rebound(Island island, Points v, double t, double rounding, Aftermath& out) {
  // A light ball between a heavy one and a wall really does bounce thousands of times. With losses, the
  // rounds may never end, and what they tend to is rest. So do those of an elastic row that is jammed
  // between walls. Either limit bounds the work for one instant: some tens of milliseconds, or about one.
  const bool elastic = std::ranges::all_of(island, [](const Contact& c) { return c.restitution >= 1; });
  const std::size_t size = island.size();
  const std::size_t most_rounds = elastic ? 200 + 3'000'000 / (size * size * size) : 16 + 2000 / size;
  constexpr std::size_t most_logged = 100'000;  // Bounds the memory that one instant can take.

  for (std::size_t round = 0; round < most_rounds; ++round) {
    chosen_.clear();
    rows_.clear();
    // A contact that hardly closes waits its turn. To join in, it would pass for a rigid joint, and the blow
    // would meet two balls as one.
    double waiting = rounding;
    for (const Contact& contact : island) waiting = std::max(waiting, -contact.parting_speed(v) / 20);
    bool bounces = false;
    for (const Contact& contact : island) {
      const double closing = -contact.parting_speed(v);
      if (closing <= waiting && !contact.link) continue;
      if (closing > contact.rest_speed && closing > 1e3 * rounding && out.impacts.size() < most_logged)
        out.impacts.push_back({t, contact.particle, contact.other, contact.is_pair(), contact.gap});
      const double restitution = restitution_at(contact, closing);
      bounces = bounces || restitution > 0;
      chosen_.push_back(contact);
      rows_.push_back(Row::of(contact, -(1 + restitution) * closing));
    }
    const bool finished = solver_.solve(rows_);
    give(chosen_, rows_, v);
    if (std::ranges::any_of(chosen_, [](const Contact& c) { return c.friction > 0; })) add_friction(v);
    if (bounces && !finished) out.absorbed_a_blow = true;
    if (!bounces || !finished) return;
  }
}

/// Contact by contact, so that each impulse sees the slip that it acts on, and can only take energy.
void Impacts::add_friction(Points v) {
  for (std::size_t i = 0; i < chosen_.size(); ++i) {
    rows_[i].friction_push = friction_impulse(chosen_[i], rows_[i].push, chosen_[i].slip(v));
    rows_[i].push = 0;
    give({&chosen_[i], 1}, {&rows_[i], 1}, v);
  }
  // That knew nothing of rods and wires, so what it added along them is taken back.
  std::erase_if(chosen_, [](const Contact& contact) { return !contact.link; });
  const auto inverse_mass = [&](std::uint32_t i) { return mobility_.inverse_mass[i]; };
  const auto added = [&](const Contact& link) {
    double sum = 0;
    for (const Row& row : rows_)
      sum += coupling(Row::of(link, 0), row, inverse_mass) * glm::dot(link.normal, row.friction_push);
    return sum;
  };
  give(chosen_, solver_.solve(chosen_, added), v);
}

void Impacts::come_to_rest(Island island, Points v) {
  const auto speed = [&](const Contact& contact) { return contact.parting_speed(v); };

  // A contact that opens too slowly to get beyond the threshold is closed. That should cost next to no
  // energy. If it costs more, it is left open: closing both sides of a shallow V would stop a fast ball dead.
  chosen_.clear();
  double affordable = 0;
  for (const Contact& contact : island) {
    if (!contact.link && (contact.rest_speed == 0 || std::abs(speed(contact)) > contact.rest_speed)) continue;
    chosen_.push_back(contact);
    const double mass = std::max(mobility_.moving_mass[contact.particle],
                                 contact.is_pair() ? mobility_.moving_mass[contact.other] : 0);
    affordable += 2 * mass * contact.rest_speed * contact.rest_speed;
  }
  const auto rows = solver_.solve(chosen_, speed, true);
  double cost = 0;
  for (const Row& row : rows) cost -= row.push * row.rate / 2;
  if (cost <= affordable) give(chosen_, rows, v);

  give(island, solver_.solve(island, speed), v);
}

}  // namespace phasebox::physics
