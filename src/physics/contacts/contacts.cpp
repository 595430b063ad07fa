#include "physics/contacts/contacts.hpp"

#include <algorithm>

namespace phasebox::physics {

using Kind = PushSolver::Kind;

Contacts::Contacts(Dynamics& dynamics, scene::ContactMode mode)
    : dynamics_(dynamics),
      mode_(mode),
      geometry_(dynamics.model(), dynamics.mobility()),
      impacts_(dynamics.mobility()),
      accelerations_(3 * dynamics.model().size()),
      shifts_(3 * dynamics.model().size()) {}

void Contacts::move(Points x, std::uint32_t particle, const Vec3& to) const {
  const auto hit = geometry_.first_wall_hit(particle, Path::line(x[particle], to));
  x.set(particle, hit ? hit->breach.position : to);
}

/// Leaves the particle's contacts in own_walls_.
void Contacts::leave_walls(Points x, std::uint32_t particle) {
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    own_walls_.clear();
    geometry_.touching_walls(particle, x[particle], own_walls_);
    if (!separate(own_walls_, x)) return;
  }
}

/// The smallest shifts, weighted by mass, that undo an island's overlaps. Returns false if it has none.
bool Contacts::separate(Island island, Points x) {
  double deepest = 0;
  for (const Contact& contact : island) deepest = std::max(deepest, -contact.gap);
  if (deepest <= geometry_.slop() / 4) return false;

  const Points shifts(shifts_);
  solver_.apply(island, Kind::push_only, [](const Contact& contact) { return contact.gap; }, shifts);
  // Squeezed between nearly parallel surfaces, the way out would seem to be miles off.
  const double furthest = 8 * deepest * static_cast<double>(island.size());
  list_particles(island, particles_);
  for (const std::uint32_t i : particles_) {
    const double distance = glm::length(shifts[i]);
    if (distance > 0) move(x, i, x[i] + std::min(1.0, furthest / distance) * shifts[i]);
    shifts.set(i, Vec3(0));
  }
  for (Contact& contact : island) contact.measure(contact.relative(x));
  return true;
}

void Contacts::clear_overlaps(ode::Vector& u, bool pairs) {
  const Points x = positions(u);
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    if (dynamics_.mobility().moves(i)) leave_walls(x, i);
  }
  constexpr int most_rounds = 16;
  for (int round = 0; pairs && round < most_rounds; ++round) {
    geometry_.touching(x, touching_);
    pairs = false;
    for (const Island island : islands_.find(touching_, x.size())) pairs = separate(island, x) || pairs;
  }
}

void Contacts::project(const Support& support, double h, ode::Vector& u) {
  support_forces_.project(support, h, positions(u), velocities(u));
}

std::optional<Contact> Contacts::objection(const Motion& motion, const Support& support) {
  for (const Cluster& cluster : support.clusters) {
    for (const Contact& rest : cluster.contacts) {
      if (geometry_.ran_off(rest, positions(motion.to)[rest.particle])) return rest;
    }
  }
  return geometry_.any_breach(motion);
}

/// A crowd's forces are found by relaxation, which goes on from where the last step left it.
void Contacts::recall_forces(const Support& support) {
  std::vector<std::pair<std::uint64_t, double>> forces;
  for (const Cluster& cluster : support.clusters) {
    if (cluster.followed()) continue;
    for (const Contact& contact : cluster.contacts) forces.emplace_back(contact.key(), contact.force);
  }
  if (forces.empty()) return;
  std::ranges::sort(forces);
  for (Contact& contact : touching_) {
    const auto found = std::ranges::lower_bound(forces, std::pair(contact.key(), 0.0));
    if (found != forces.end() && found->first == contact.key()) contact.force = found->second;
  }
}

void Contacts::settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out) {
  const Points x = positions(u);
  const Points v = velocities(u);
  const Points a(accelerations_);
  geometry_.touching(x, touching_);
  if (touching_.empty() && support.empty()) return;
  recall_forces(support);
  const std::vector<Island>& islands = islands_.find(touching_, x.size());

  dynamics_.free_acceleration(x, v, t, a);
  const bool forced = ode::max_norm(accelerations_) > 0;
  for (const Island island : islands) {
    const bool found_late = mode_ == scene::ContactMode::naive ||
                            (mode_ == scene::ContactMode::swept && island.front().is_pair());
    if (forced) impacts_.weigh(island, v, a, geometry_.band(), found_late ? h : 0);
    impacts_.resolve(island, v, t, out);
    out.disturbed = separate(island, x) || out.disturbed;
  }

  Support next;
  if (forced) {
    if (out.disturbed) dynamics_.free_acceleration(x, v, t, a);
    for (const Island island : islands) {
      Cluster cluster = rest_.choose(island, v, a, h);
      if (!cluster.particles.empty()) next.clusters.push_back(std::move(cluster));
    }
  }
  out.disturbed = out.disturbed || !next.acts_like(support);
  support = std::move(next);
}

}  // namespace phasebox::physics
