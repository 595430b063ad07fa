#include "physics/contacts/impacts.hpp"

#include <algorithm>

#include "physics/rows/energy.hpp"

namespace phasebox::physics {
namespace {

double restitution_at(const Contact& contact, double closing) {
  return contact.restitution * closing <= contact.rest_speed ? 0 : contact.restitution;
}

/// Unless it only settles, or is what a solve leaves of zero beside speeds of this scale.
void log_impact(const Contact& contact, double closing, double scale, double t, ContactReport& out) {
  if (!contact.two_sided && closing > std::max(contact.rest_speed, tolerance::negligible * scale) &&
      out.impacts.size() < tolerance::most_logged)
    out.impacts.push_back({contact, t, contact.gap, contact.normal});
}

/// What all the rounds come to for one contact, which is nearly every hit of a gas. Friction slows the slip
/// by up to μ times the push, and never reverses it.
void resolve_alone(const Contact& contact, Points v, ContactReport& out) {
  const Vec3 velocity = contact.velocity(v);
  const double closing = -glm::dot(contact.normal, velocity);
  const double push = (1 + restitution_at(contact, closing)) * closing / contact.response();
  Vec3 impulse = push * contact.normal;
  if (const Vec3 slip = tangential(velocity, contact.normal);
      contact.friction > 0 && push > 0 && slip != Vec3(0))
    impulse -= std::min(1 / contact.response(), contact.friction * push / glm::length(slip)) * slip;
  contact.give(impulse, v);
  out.work += glm::dot(impulse, contact.drive(v));
  if (contact.loses_energy())
    out.dissipated -= glm::dot(impulse, velocity + contact.response() / 2 * impulse);
}

}  // namespace

void Impacts::find_rest_speeds(Island& island, ConstPoints v, ConstPoints a, double threshold,
                               double lateness) {
  const auto curve = [&](const Contact& c) {
    return (c.shape == Contact::Shape::hollow && !c.loses_energy() ? tolerance::billiard_curve : 1) *
           c.centripetal(v);
  };
  const auto forces = solver_.solve(
      island.contacts, [&](const Contact& c) { return glm::dot(c.normal, c.acceleration(a)) + curve(c); });
  // The rest speed depends on how fast an opened gap would close again. Force over mass overstates that
  // under a heavy load, so it is capped by the largest free acceleration in the island.
  double fastest = 0;
  for (const Contact& c : island.contacts)
    fastest = std::max(
        {fastest, glm::length(c.acceleration(a)) - std::min(curve(c), 0.0), glm::length(a[c.particle])});
  for (auto force = forces.begin(); Contact& c : island.contacts) {
    const double pressing = std::min(force++->push * c.response(), fastest);
    if (!c.two_sided) c.rest_speed = std::max(std::sqrt(2 * pressing * threshold), pressing * lateness);
  }
}

void Impacts::give(std::span<const Contact> contacts, std::span<const Row> rows, Points v) {
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    for (const Points values : {v, Points(changes_)}) contacts[i].give(rows[i].whole_push(), values);
    work_ += glm::dot(rows[i].whole_push(), contacts[i].drive(v));
    fastest_drive_ = std::max(fastest_drive_, glm::length(contacts[i].drive(v)));
  }
}

/// By all the impulses so far: friction wedges a particle through many rounds, of which each has an answer.
bool Impacts::is_wedged(const Island& island) const {
  return work_ > 0 && is_crushed(work_, island.particles, mobility_, ConstPoints(changes_), fastest_drive_);
}

bool Impacts::resolve(const Island& island, Points v, double t, ContactReport& out) {
  scale_ = 0;
  for (const Contact& c : island.contacts)
    scale_ = std::max(
        {scale_, glm::length(v[c.particle]), glm::length(c.velocity(v)), c.rest_speed / tolerance::still});
  const auto unsettled = [&](const Contact& contact) {
    const double speed = contact.parting_speed(v);
    return !contact.two_sided && std::abs(speed) > tolerance::speed_rounding * scale_ &&
           speed <= contact.rest_speed;
  };
  if (std::ranges::none_of(island.contacts, unsettled)) return false;
  out.disturbed = true;
  if (const Contact& first = island.contacts.front(); island.contacts.size() == 1) {
    log_impact(first, -first.parting_speed(v), scale_, t, out);
    resolve_alone(first, v, out);
    return true;
  }

  const double before = kinetic_energy(island.particles, mobility_, v);
  changes_.resize(3 * v.size());
  for (const std::uint32_t i : island.particles) Points(changes_).set(i, Vec3(0));
  work_ = fastest_drive_ = 0;
  const std::size_t logged = out.impacts.size();
  rebound(island, v, t, out);
  if (!is_wedged(island)) come_to_rest(island, v);
  if (is_wedged(island)) {
    for (const std::uint32_t i : island.particles) v.add(i, -Points(changes_)[i]);
    out.impacts.resize(logged);
    out.failure = {ContactFailure::crushed, island.particles.front()};
    return true;
  }
  out.work += work_;
  if (std::ranges::any_of(island.contacts, &Contact::loses_energy))
    out.dissipated += before + work_ - kinetic_energy(island.particles, mobility_, v);
  return true;
}

/// A light ball between a heavy one and a wall really does bounce thousands of times. With losses, the rounds
/// may never end, and what they tend to is rest. So do those of an elastic row that is jammed between walls.
void Impacts::rebound(const Island& island, Points v, double t, ContactReport& out) {
  const bool elastic = std::ranges::all_of(
      island.contacts, [](const Contact& c) { return c.two_sided || c.restitution >= 1; });
  const std::size_t most_rounds = tolerance::most_rounds(island.contacts.size(), elastic);
  const auto bounces = [&](const Contact& c) { return restitution_at(c, -c.parting_speed(v)) > 0; };
  for (std::size_t round = 0; round < most_rounds; ++round) {
    chosen_.clear();
    double waiting = tolerance::speed_rounding * scale_;
    for (const Contact& contact : island.contacts) {
      if (!contact.two_sided) waiting = std::max(waiting, -contact.parting_speed(v) / tolerance::together);
    }
    for (const Contact& contact : island.contacts) {
      const double closing = -contact.parting_speed(v);
      if (closing <= waiting && !contact.two_sided) continue;
      log_impact(contact, closing, scale_, t, out);
      chosen_.emplace_back(contact).restitution = restitution_at(contact, closing);
    }
    if (std::ranges::all_of(chosen_, &Contact::two_sided)) return;
    const bool dead = std::ranges::none_of(chosen_, bounces);
    strike(island, v);
    if ((dead && std::ranges::none_of(island.contacts, bounces)) || is_wedged(island)) return;
  }
}

/// Poisson's law, for the chosen contacts: a push stops them closing, and e times that push parts them. Each
/// has its own friction, which through rods changes the push. To ask instead for e times the closing speed
/// could add energy (Kane's paradox).
void Impacts::strike(const Island& island, Points v) {
  // Of the stopping, only the friction is given, and then what the rods make of it. The pushes follow
  // exactly.
  rows_.assign(chosen_.size(), {});
  for (const bool only_friction : {false, true}) rub(island, v, only_friction);
  for (std::size_t i = 0; i < rows_.size(); ++i)
    rows_[i] = chosen_[i].at_rate((1 + chosen_[i].restitution) * chosen_[i].parting_speed(v));
  solver_.solve(rows_);
  give(chosen_, rows_, v);
  for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].push *= 1 - 1 / (1 + chosen_[i].restitution);
  rub(island, v, true);
}

/// Gives the friction that goes with stopping the chosen contacts, or else with the pushes in their rows.
void Impacts::rub(const Island& island, Points v, bool only_friction) {
  if (std::ranges::none_of(chosen_, [](const Contact& c) { return c.friction > 0; })) return;
  for (std::size_t i = 0; const Contact& c : chosen_) {
    Row& row = rows_[i++];
    row = {c, c.two_sided, c.normal, 0, c.parting_speed(v), row.push, c.friction, c.sliding(v)};
  }
  const double residual = tolerance::negligible * scale_;
  sweeps_.relax(
      rows_, island.particles,
      {.tolerance = residual, .sweeps = tolerance::friction_sweeps, .only_friction = only_friction});
  for (Row& row : rows_) row.push = only_friction ? row.push : 0;
  give(chosen_, rows_, v);
}

void Impacts::come_to_rest(const Island& island, Points v) {
  // A contact that opens too slowly to get beyond the threshold is closed. That should cost next to no
  // energy. If it costs more, it is left open: closing both sides of a shallow V would stop a fast ball dead.
  chosen_.clear();
  double affordable = 0;
  for (const Contact& contact : island.contacts) {
    const bool slow = contact.rest_speed > 0 && std::abs(contact.parting_speed(v)) <= contact.rest_speed;
    if (!contact.two_sided && !slow) continue;
    chosen_.emplace_back(contact).two_sided = true;
    const double mass =
        std::max(mobility_.moving_mass[contact.particle], mobility_.moving_mass[contact.second()]);
    affordable += 2 * mass * contact.rest_speed * contact.rest_speed;
  }
  if (affordable > 0) {
    const auto rows = solver_.solve(chosen_, [&](const Contact& c) { return c.parting_speed(v); });
    if (work_against(rows) / 2 <= affordable) give(chosen_, rows, v);
  }
  chosen_ = island.contacts;
  for (Contact& contact : chosen_) contact.restitution = 0;
  strike(island, v);
}

}  // namespace phasebox::physics
