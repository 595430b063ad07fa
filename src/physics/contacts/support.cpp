#include "physics/contacts/support.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

using Kind = PushSolver::Kind;

void add_friction(const Contact& contact, double force, Points a) {
  const Vec3 along =
      contact.friction_per_force - glm::dot(contact.friction_per_force, contact.normal) * contact.normal;
  a.add(contact.particle, force * contact.inverse_mass * along);
}

void press(const Contact& contact, double force, Points a) {
  contact.push(force, a);
  add_friction(contact, force, a);
}

}  // namespace

bool Cluster::curved() const {
  return solved_in_step() && std::ranges::any_of(contacts, [](const Contact& contact) {
           return contact.shape != Contact::Shape::face;
         });
}

bool Support::curved() const { return std::ranges::any_of(clusters, &Cluster::curved); }

bool Support::rubs() const { return std::ranges::any_of(clusters, &Cluster::rubs); }

bool Support::freeze_curved() {
  const bool any = curved();
  for (Cluster& cluster : clusters) cluster.frozen = cluster.frozen || cluster.curved();
  return any;
}

bool Support::acts_like(const Support& other) const {
  const auto same_contact = [](const Contact& a, const Contact& b) {
    return a.key() == b.key() && a.shape == b.shape &&
           glm::distance(a.friction_per_force, b.friction_per_force) < 1e-12;
  };
  const auto same_stuck = [](const Stuck& a, const Stuck& b) {
    return a.particle == b.particle && a.braking == b.braking;
  };
  return std::ranges::equal(clusters, other.clusters, [&](const Cluster& a, const Cluster& b) {
    return a.solved_in_step() && b.solved_in_step() && a.redundant.empty() && b.redundant.empty() &&
           std::ranges::equal(a.contacts, b.contacts, same_contact) &&
           std::ranges::equal(a.stuck, b.stuck, same_stuck);
  });
}

void SupportForces::measure(const Cluster& cluster, ConstPoints x) {
  measured_ = cluster.contacts;
  for (Contact& contact : measured_) contact.measure(contact.relative(x));
}

void SupportForces::apply(const Cluster& cluster, Kind kind, ConstPoints x, ConstPoints v, Points a) {
  for (const Stuck& stuck : cluster.stuck) a.set(stuck.particle, stuck.braking);
  for (const Contact& contact : cluster.redundant) press(contact, contact.force, a);
  if (!cluster.solved_in_step()) {
    for (const Contact& contact : cluster.contacts) press(contact, contact.force, a);
    return;
  }
  measure(cluster, x);
  // Friction follows the normal forces, and changes them in turn where it acts through a pair.
  const int passes = cluster.rubs && measured_.size() > 1 ? 2 : 1;
  for (const Contact& contact : measured_) add_friction(contact, contact.force, a);
  for (int pass = 0; pass < passes; ++pass) {
    const auto forces = solver_.solve(
        measured_, kind, [&](const Contact& c) { return c.along_normal(a) + c.centripetal(v); }, true);
    for (std::size_t i = 0; i < measured_.size(); ++i) {
      add_friction(measured_[i], forces[i] - measured_[i].force, a);
      measured_[i].force = forces[i];
    }
  }
  for (const Contact& contact : measured_) contact.push(contact.force, a);
}

double SupportForces::apply(const Support& support, ConstPoints x, ConstPoints v, const Mobility& mobility,
                            Points a) {
  double dissipation = 0;
  for (const Cluster& cluster : support.clusters) {
    // Normal forces do no work, so all the power that the contacts take is friction's.
    const auto power = [&] {
      double sum = 0;
      for (const std::uint32_t i : cluster.particles) sum += mobility.mass[i] * glm::dot(a[i], v[i]);
      return sum;
    };
    const double before = cluster.rubs ? power() : 0;
    // Holding a contact shut through the step keeps f smooth. But several balls held together are a
    // linkage, whose forces grow without bound as it straightens, so those may only push.
    apply(cluster, cluster.contacts.size() > 1 && cluster.curved() ? Kind::unilateral : Kind::bilateral, x, v,
          a);
    if (cluster.rubs) dissipation += before - power();
  }
  return dissipation;
}

void SupportForces::project(const Support& support, double h, Points x, Points v) {
  for (const Cluster& cluster : support.clusters) {
    for (const auto& [particle, braking] : cluster.stuck) {
      if (glm::length(v[particle]) <= 1e-9 * h * glm::length(braking)) v.set(particle, Vec3(0));
    }
    if (!cluster.small()) continue;
    for (int pass = 0; pass < (cluster.curved() || cluster.frozen ? 2 : 1); ++pass) {
      measure(cluster, x);
      for (std::size_t i = 0; i < measured_.size(); ++i) measured_[i].gap -= cluster.contacts[i].gap;
      solver_.apply(measured_, Kind::bilateral, [](const Contact& drifted) { return drifted.gap; }, x);
    }
    measure(cluster, x);
    solver_.apply(
        measured_, Kind::bilateral, [&](const Contact& contact) { return contact.along_normal(v); }, v);
  }
}

}  // namespace phasebox::physics
