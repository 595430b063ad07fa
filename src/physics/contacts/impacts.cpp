#include "physics/contacts/impacts.hpp"

#include <algorithm>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

double restitution_at(const Contact& contact, double closing) {
  return contact.restitution * closing <= contact.rest_speed ? 0 : contact.restitution;
}

bool is_a_blow(const Contact& contact, double closing, double rounding) {
  return !contact.two_sided && closing > std::max(contact.rest_speed, 1e3 * rounding);
}

/// What all the rounds come to for one contact, which is nearly every hit of a gas. Friction slows the slip
/// by up to μ times the push, and never reverses it.
void resolve_alone(const Contact& contact, Points v, Aftermath& out) {
  const Vec3 velocity = contact.velocity(v);
  const double closing = -glm::dot(contact.normal, velocity);
  const double push = (1 + restitution_at(contact, closing)) * closing / contact.response();
  Vec3 impulse = push * contact.normal;
  if (const Vec3 slip = tangential(velocity, contact.normal);
      contact.friction > 0 && push > 0 && slip != Vec3(0))
    impulse -= std::min(1 / contact.response(), contact.friction * push / glm::length(slip)) * slip;
  contact.give(impulse, v);
  out.work += glm::dot(impulse, contact.drive(v));
  if (contact.loses_energy()) out.taken -= glm::dot(impulse, velocity + contact.response() / 2 * impulse);
}

}  // namespace

void Impacts::find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold,
                               double lateness) {
  const auto curve = [&](const Contact& c) {
    return (c.shape == Contact::Shape::hollow && !c.loses_energy() ? tolerance::billiard_curve : 1) *
           c.centripetal(v);
  };
  const auto forces = solver_.solve(
      island, [&](const Contact& c) { return glm::dot(c.normal, c.acceleration(a)) + curve(c); });
  // The rest speed depends on how fast an opened gap would close again. Force over mass overstates that
  // under a heavy load, so it is capped by the largest free acceleration in the island.
  double fastest = 0;
  for (const Contact& c : island)
    fastest = std::max(
        {fastest, glm::length(c.acceleration(a)) - std::min(curve(c), 0.0), glm::length(a[c.particle])});
  for (std::size_t i = 0; i < island.size(); ++i) {
    const double pressing =
        island[i].two_sided ? 0 : std::min(forces[i].push * island[i].response(), fastest);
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
    contacts[i].give(rows[i].whole_push(), v);
    work_ += glm::dot(rows[i].whole_push(), contacts[i].drive(v));
    fastest_drive_ = std::max(fastest_drive_, glm::length(contacts[i].drive(v)));
  }
}

/// By all the impulses so far: friction wedges a particle through many rounds, of which each has an answer.
bool Impacts::is_wedged(ConstPoints v) const {
  CrushTest::Sums sums{.wanted = work_};
  for (std::size_t k = 0; work_ > 0 && k < particles_.size(); ++k)
    sums.add(mobility_, particles_[k], mobility_.mass[particles_[k]] * (v[particles_[k]] - velocities_[k]));
  return sums.wedged(fastest_drive_);
}

/// The impulses that would leave none of them closing.
std::span<const Row> Impacts::close(std::span<const Contact> contacts, ConstPoints v) {
  return solver_.solve(contacts, [&](const Contact& contact) { return contact.parting_speed(v); });
}

bool Impacts::resolve(Island island, Points v, double t, Aftermath& out) {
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
    return !contact.two_sided && (speed < -rounding || (speed > rounding && speed <= contact.rest_speed));
  };
  if (std::ranges::none_of(island, unsettled)) return false;
  out.disturbed = true;
  if (island.size() == 1) {
    if (is_a_blow(island[0], -island[0].parting_speed(v), rounding))
      out.impacts.push_back(Impact::of(island[0], t));
    resolve_alone(island[0], v, out);
    return true;
  }

  list_particles(island, particles_);
  const double before = kinetic_energy(v);
  velocities_.clear();
  for (const std::uint32_t i : particles_) velocities_.push_back(v[i]);
  work_ = fastest_drive_ = 0;
  const std::size_t logged = out.impacts.size();
  rebound(island, v, t, rounding, out);
  if (!is_wedged(v)) come_to_rest(island, v);
  if (is_wedged(v)) {
    for (std::size_t k = 0; k < particles_.size(); ++k) v.set(particles_[k], velocities_[k]);
    out.impacts.resize(logged);
    out.impasse = {.particle = island.front().mover()};
    return true;
  }
  out.work += work_;
  if (std::ranges::any_of(island, &Contact::loses_energy)) out.taken += before + work_ - kinetic_energy(v);
  return true;
}

void Impacts::take_back(Island island, Points v, double energy) {
  rows_.clear();
  for (const Contact& c : island)
    rows_.emplace_back(c.at_rate(std::max(c.parting_speed(v), 0.0))).two_sided = true;
  solver_.solve(rows_);
  double available = 0;
  for (const Row& row : rows_) available -= row.push * row.rate / 2;
  const auto is_driven = [&](const Contact& c) { return c.drive(v) != Vec3(0); };
  // Redundant contacts may have no way to stop together, and then the pushes mean nothing.
  list_particles(island, particles_);
  if (available <= 0 || available > (1 + tolerance::negligible) * kinetic_energy(v) ||
      std::ranges::any_of(island, is_driven))
    return;
  const double share = 1 - std::sqrt(std::max(1 - energy / available, 0.0));
  for (std::size_t i = 0; i < island.size(); ++i) island[i].give(share * rows_[i].whole_push(), v);
}

void Impacts::rebound(Island island, Points v, double t, double rounding, Aftermath& out) {
  // A light ball between a heavy one and a wall really does bounce thousands of times. With losses, the
  // rounds may never end, and what they tend to is rest. So do those of an elastic row that is jammed
  // between walls. Either limit bounds the work for one instant: some tens of milliseconds, or about one.
  const bool elastic =
      std::ranges::all_of(island, [](const Contact& c) { return c.two_sided || c.restitution >= 1; });
  const std::size_t size = island.size();
  const std::size_t most_rounds = elastic ? 200 + 3'000'000 / (size * size * size) : 16 + 2000 / size;
  constexpr std::size_t most_logged = 100'000;  // Bounds the memory that one instant can take.

  for (std::size_t round = 0; round < most_rounds; ++round) {
    chosen_.clear();
    rows_.clear();
    double waiting = rounding;
    for (const Contact& contact : island) {
      if (!contact.two_sided) waiting = std::max(waiting, -contact.parting_speed(v) / tolerance::together);
    }
    bool bounces = false;
    for (const Contact& contact : island) {
      const double closing = -contact.parting_speed(v);
      if (closing <= waiting && !contact.two_sided) continue;
      if (is_a_blow(contact, closing, rounding) && out.impacts.size() < most_logged)
        out.impacts.push_back(Impact::of(contact, t));
      const double restitution = restitution_at(contact, closing);
      bounces = bounces || restitution > 0;
      chosen_.push_back(contact);
      rows_.push_back(contact.at_rate(-(1 + restitution) * closing));
    }
    if (std::ranges::all_of(chosen_, &Contact::two_sided)) return;
    solver_.solve(rows_);
    give(chosen_, rows_, v);
    if (std::ranges::any_of(chosen_, [](const Contact& c) { return c.friction > 0; })) add_friction(v);
    if (!bounces || is_wedged(v)) return;
  }
}

/// It comes after the blow, and takes as much energy as μ times that allows. At the same time as the blow it
/// could add some, where rods turn the slip round (Kane's paradox).
void Impacts::add_friction(Points v) {
  double fastest = 0;
  for (std::size_t i = 0; i < chosen_.size(); ++i) {
    rows_[i].friction = chosen_[i].friction;
    rows_[i].slip = chosen_[i].sliding(v);
    fastest = std::max(fastest, glm::length(rows_[i].slip));
    if (rows_[i].two_sided) rows_[i].rate = rows_[i].push = 0;
  }
  sweeps_.relax(rows_, {.tolerance = tolerance::negligible * fastest,
                        .sweeps = tolerance::friction_sweeps,
                        .serious = HUGE_VAL,
                        .only_friction = true});
  give(chosen_, rows_, v);
}

void Impacts::come_to_rest(Island island, Points v) {
  // A contact that opens too slowly to get beyond the threshold is closed. That should cost next to no
  // energy. If it costs more, it is left open: closing both sides of a shallow V would stop a fast ball dead.
  chosen_.clear();
  double affordable = 0;
  for (const Contact& contact : island) {
    const bool slow = contact.rest_speed > 0 && std::abs(contact.parting_speed(v)) <= contact.rest_speed;
    if (!contact.two_sided && !slow) continue;
    chosen_.emplace_back(contact).two_sided = true;
    const double mass = std::max(mobility_.moving_mass[contact.particle],
                                 contact.is_pair() ? mobility_.moving_mass[contact.other] : 0);
    affordable += 2 * mass * contact.rest_speed * contact.rest_speed;
  }
  if (affordable > 0) {
    const auto rows = close(chosen_, v);
    double cost = 0;
    for (const Row& row : rows) cost -= row.push * row.rate / 2;
    if (cost <= affordable) give(chosen_, rows, v);
  }
  give(island, close(island, v), v);
}

}  // namespace phasebox::physics
