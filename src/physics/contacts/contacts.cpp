#include "physics/contacts/contacts.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

namespace phasebox::physics {

namespace {

using Kind = PushSolver::Kind;

/// A particle can rest on something only if a force presses it there.
bool has_forces(const scene::Scene& scene) {
  return scene.world != scene::World() || !scene.springs.empty() || !scene.grids.empty() ||
         !scene.forces.empty();
}

/// In a large gas, the particles that meet are scattered over more memory than a core's cache holds.
void prefetch(const Contact& contact, std::initializer_list<ConstPoints> arrays) {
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
  x.set(particle, hit ? hit->entry.position : to);
}

/// Leaves the particle's contacts in own_walls_.
void Contacts::leave_walls(Points x, std::uint32_t particle) {
  // Leaving one wall may enter another. Only a particle too big for its corner needs many rounds.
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
  solver_.apply(island, Kind::unilateral, [](const Contact& contact) { return contact.gap; }, shifts);
  list_particles(island, particles_);
  // Between nearly parallel surfaces that answer is huge, and the real surfaces curve or end long before.
  // So it is trusted only if it is about the size of the overlaps, and turns no normal by over 0.1 rad.
  const double furthest = (island.front().is_pair() ? 2 : 100) * total;
  const bool linear_enough =
      std::ranges::all_of(particles_, [&](auto i) { return glm::length(shifts[i]) <= furthest; }) &&
      std::ranges::all_of(island, [&](const Contact& contact) {
        const Vec3 shift = contact.relative(shifts);
        return contact.shape == Contact::Shape::face ||
               glm::length(glm::cross(shift, contact.normal)) <= contact.reach / 10;
      });
  if (!linear_enough) separate_one_by_one(island, x);

  for (const std::uint32_t i : particles_) {
    move(x, i, x[i] + shifts[i]);
    shifts.set(i, Vec3(0));
  }
  for (Contact& contact : island) contact.measure(contact.relative(x));
  return deepest;
}

/// Finds the shifts one contact at a time, following the surfaces as they curve. Slower to finish, but it
/// never goes far wrong.
void Contacts::separate_one_by_one(Island island, ConstPoints x) {
  constexpr int sweeps = 30;  // What is left after these is taken up by the next step.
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
  constexpr int most_rounds = 16;  // Parting two particles may push one of them into a third.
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
  return geometry_.any_penetration(motion);
}

/// Warm starting: the solver begins from the forces of the last step, which in a pile are nearly right.
void Contacts::recall_forces(const Support& support) {
  std::vector<std::pair<std::uint64_t, double>> forces;
  for (const Cluster& cluster : support.clusters) {
    if (cluster.solved_in_step()) continue;
    for (const Contact& contact : cluster.contacts) forces.emplace_back(contact.key(), contact.force);
  }
  if (forces.empty()) return;
  std::ranges::sort(forces);
  for (Contact& contact : touching_) {
    const auto found = std::ranges::lower_bound(forces, std::pair(contact.key(), 0.0));
    if (found != forces.end() && found->first == contact.key()) contact.force = found->second;
  }
}

/// Returns true if it moved particles apart by enough to make new contacts.
bool Contacts::collide(ode::Vector& u, double t, double h, bool forced, Aftermath& out) {
  const Points v = velocities(u);
  bool made_contacts = false;
  const std::vector<Island>& islands = islands_.islands();
  for (std::size_t i = 0; i < islands.size(); ++i) {
    constexpr std::size_t ahead = 4;  // Solving this many takes about as long as a load from memory.
    if (i + ahead < islands.size()) prefetch(islands[i + ahead].front(), {positions(u), v, Points(shifts_)});
    const Island island = islands[i];
    const bool found_late = mode_ == scene::ContactMode::naive ||
                            (mode_ == scene::ContactMode::swept && island.front().is_pair());
    if (forced)
      impacts_.find_rest_speeds(island, v, Points(accelerations_), geometry_.threshold(), found_late ? h : 0);
    impacts_.resolve(island, v, t, out);
    const double overlap = separate(island, positions(u));
    out.disturbed = out.disturbed || overlap > 0;
    made_contacts =
        made_contacts || (overlap > geometry_.threshold() && island.size() > 1 && island.front().is_pair());
  }
  return made_contacts;
}

void Contacts::settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out) {
  const Points x = positions(u);
  const Points v = velocities(u);
  const Points a(accelerations_);
  geometry_.touching(x, touching_);
  if (touching_.empty() && support.empty()) return;
  const bool forced = has_forces(dynamics_.model().scene());
  if (forced) dynamics_.free_acceleration(x, v, t, a);

  // Removing overlaps makes new contacts. A pile would sink through any that it did not know of, so it
  // looks again, a few times. A gas has no weight, and can leave them to the next step.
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
