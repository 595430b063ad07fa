#include "physics/contacts/contacts.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

namespace phasebox::physics {

namespace {

using Kind = PushSolver::Kind;

/// Without any, nothing can rest.
bool has_forces(const scene::Scene& scene) {
  return scene.world != scene::World() || !scene.springs.empty() || !scene.grids.empty() ||
         !scene.forces.empty();
}

/// In a large gas, the particles that meet are scattered over more memory than a core's cache holds.
void fetch_early(const Contact& contact, std::initializer_list<ConstPoints> arrays) {
  for (const ConstPoints values : arrays) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      hwy::Prefetch(values.axis(axis) + contact.particle);
      if (contact.is_pair()) hwy::Prefetch(values.axis(axis) + contact.other);
    }
  }
}

}  // namespace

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
    if (separate(own_walls_, x) == 0) return;
  }
}

/// Undoes an island's overlaps, and returns the depth of the deepest.
double Contacts::separate(Island island, Points x) {
  double deepest = 0;
  double total = 0;
  for (const Contact& contact : island) {
    deepest = std::max(deepest, -contact.gap);
    total += std::max(0.0, -contact.gap);
  }
  if (deepest <= geometry_.slop() / 4) return 0;

  // The smallest shifts that do it, weighted by mass, if the surfaces were flat.
  const Points shifts(shifts_);
  solver_.apply(island, Kind::push_only, [](const Contact& contact) { return contact.gap; }, shifts);
  list_particles(island, particles_);
  // Squeezed between nearly parallel surfaces, the way out would seem to be miles off.
  const double furthest = (island.front().is_pair() ? 2 : 100) * total;
  const bool believable =
      std::ranges::all_of(particles_, [&](auto i) { return glm::length(shifts[i]) <= furthest; }) &&
      std::ranges::all_of(island, [&](const Contact& contact) {
        const Vec3 shift = contact.relative(shifts);
        return contact.shape == Contact::Shape::face ||
               glm::length(glm::cross(shift, contact.normal)) <= contact.reach / 10;
      });
  if (!believable) nudge_apart(island, x);

  for (const std::uint32_t i : particles_) {
    move(x, i, x[i] + shifts[i]);
    shifts.set(i, Vec3(0));
  }
  for (Contact& contact : island) contact.measure(contact.relative(x));
  return deepest;
}

/// Finds the shifts one contact at a time, following the surfaces as they curve. Slower to finish, but it
/// never goes far wrong.
void Contacts::nudge_apart(Island island, ConstPoints x) {
  constexpr int sweeps = 30;
  const Points shifts(shifts_);
  for (const std::uint32_t i : particles_) shifts.set(i, Vec3(0));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Contact& contact : island) {
      contact.measure(contact.relative(x) + contact.relative(shifts));
      if (contact.gap < 0) contact.push(-contact.gap / contact.response(), shifts);
    }
  }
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
    for (const Island island : islands_.find(touching_, x.size())) pairs = separate(island, x) > 0 || pairs;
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

/// The search for a pile's forces goes on from where the last step left it.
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

/// Returns true if it pushed a crowd apart by enough to make new contacts.
bool Contacts::collide(ode::Vector& u, double t, double h, bool forced, Aftermath& out) {
  const Points v = velocities(u);
  bool jostled = false;
  const std::vector<Island>& islands = islands_.islands();
  for (std::size_t i = 0; i < islands.size(); ++i) {
    constexpr std::size_t ahead = 4;
    if (i + ahead < islands.size())
      fetch_early(islands[i + ahead].front(), {positions(u), v, Points(shifts_)});
    const Island island = islands[i];
    const bool found_late = mode_ == scene::ContactMode::naive ||
                            (mode_ == scene::ContactMode::swept && island.front().is_pair());
    if (forced) impacts_.weigh(island, v, Points(accelerations_), geometry_.band(), found_late ? h : 0);
    impacts_.resolve(island, v, t, out);
    const double overlap = separate(island, positions(u));
    out.disturbed = out.disturbed || overlap > 0;
    jostled = jostled || (overlap > geometry_.band() && island.size() > 1 && island.front().is_pair());
  }
  return jostled;
}

void Contacts::settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out) {
  const Points x = positions(u);
  const Points v = velocities(u);
  const Points a(accelerations_);
  geometry_.touching(x, touching_);
  if (touching_.empty() && support.empty()) return;
  const bool forced = has_forces(dynamics_.model().scene());
  if (forced) dynamics_.free_acceleration(x, v, t, a);

  // A pile must know all its contacts to bear its weight. A gas can leave new ones to the next step.
  constexpr int most_rounds = 6;
  for (int round = 1;; ++round) {
    recall_forces(support);
    islands_.find(touching_, x.size());
    if (!collide(u, t, h, forced, out) || !forced || round == most_rounds) break;
    geometry_.touching(x, touching_);
  }

  Support next;
  if (forced) {
    if (out.disturbed) dynamics_.free_acceleration(x, v, t, a);
    for (const Island island : islands_.islands()) {
      Cluster cluster = rest_.choose(island, v, a, h);
      if (!cluster.particles.empty()) next.clusters.push_back(std::move(cluster));
    }
  }
  out.disturbed = out.disturbed || !next.acts_like(support);
  support = std::move(next);
}

}  // namespace phasebox::physics
