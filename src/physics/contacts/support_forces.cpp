#include "physics/contacts/support_forces.hpp"

#include <algorithm>

#include "physics/contacts/linkages.hpp"
#include "physics/prescribed.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

/// The force of a contact that is not stuck, for each unit of normal force.
Vec3 sliding_force(const RestingContact& rest, const Contact& now, ConstPoints v) {
  if (rest.heading == Vec3(0)) return now.normal;
  const Vec3 along = rest.steers ? now.sliding(v) : tangential(rest.heading, now.normal);
  if (along == Vec3(0)) return now.normal;
  return now.normal - now.friction * glm::length(rest.heading) / glm::length(along) * along;
}

/// The relative acceleration that a contact's force must cancel.
Vec3 unwanted(const RestingContact& rest, const Contact& now, ConstPoints v, ConstPoints a) {
  return now.parting_acceleration(v, a) * now.normal +
         tangential(now.acceleration(a) - rest.braking, now.normal);
}

}  // namespace

std::array<Vec3, 3> directions_of(const Vec3& normal, const Vec3& normal_when_chosen) {
  const Vec3 aside = std::abs(normal_when_chosen.z) < 0.7 ? Vec3(0, 0, 1) : Vec3(1, 0, 0);
  const Vec3 tangent = glm::normalize(glm::cross(aside, normal));
  return {normal, tangent, glm::cross(normal, tangent)};
}

void SupportForces::measure(const Cluster& cluster, ConstPoints x, double t) {
  measured_.clear();
  for (const RestingContact& rest : cluster.contacts) {
    Contact& contact = measured_.emplace_back(rest.contact);
    if (rest.motion) contact.wall = prescribed_.at(*rest.motion, t);
    if (contact.two_sided) measure_link(*constraints_, x, {}, contact);
    contact.measure(contact.relative(x));
  }
}

void SupportForces::hold(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a) {
  measure(cluster, x, t);
  if (measured_.size() == 1) {
    const RestingContact& rest = cluster.contacts.front();
    const Contact& now = measured_.front();
    const Vec3 cancel =
        rest.stuck ? unwanted(rest, now, v, a) : now.parting_acceleration(v, a) * sliding_force(rest, now, v);
    forces_.assign(1, -cancel / now.response());
    return;
  }
  rows_.clear();
  unknowns_.clear();
  directions_.clear();
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const auto directions =
        rest.stuck ? directions_of(now.normal, rest.contact.normal) : std::array<Vec3, 3>{now.normal};
    for (std::size_t k = 0; k < rest.directions(); ++k) {
      Row& row = rows_.emplace_back(
          now.at_rate(k == 0 ? now.unsupported(v, a) : glm::dot(directions[k], unwanted(rest, now, v, a))));
      row.normal = directions[k];
      row.push = glm::dot(rest.force, k == 0 ? rest.contact.normal : directions[k]);
      directions_.push_back(rest.stuck ? directions[k] : sliding_force(rest, now, v));
      unknowns_.push_back({i, !rest.redundant[k]});
    }
  }
  matrix_.assemble(rows_, directions_);
  solve_unknowns();
}

void SupportForces::solve_unknowns() {
  pushes_.clear();
  rates_.clear();
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    pushes_.push_back(unknowns_[k].solved ? 0 : rows_[k].push);
    rates_.push_back(rows_[k].rate);
  }
  matrix_.add_product(pushes_, rates_);
  matrix_.factor([&](std::size_t k, double pivot) { return unknowns_[k].solved ? pivot : 0; });
  matrix_.solve(rates_);
  // If a method has run wild and made the system singular, the chosen forces must do.
  const bool found = std::ranges::all_of(rates_, [](double push) { return std::isfinite(push); });
  forces_.assign(measured_.size(), Vec3(0));
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    if (found && unknowns_[k].solved) rows_[k].push = -rates_[k];
    forces_[unknowns_[k].contact] += rows_[k].push * directions_[k];
  }
}

void SupportForces::let_go_of_pulls(const Cluster& cluster) {
  while (true) {
    std::optional<std::size_t> hardest;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (rows_[k].two_sided || cluster.contacts[unknowns_[k].contact].stuck) continue;
      if (rows_[k].push < (hardest ? rows_[*hardest].push : 0)) hardest = k;
    }
    if (!hardest) return;
    unknowns_[*hardest].solved = false;
    rows_[*hardest].push = 0;
    solve_unknowns();
  }
}

Tally SupportForces::apply(const Support& support, ConstPoints x, ConstPoints v, double t, Points a) {
  Tally powers;
  for (const Cluster& cluster : support.clusters) {
    hold(cluster, x, v, t, a);
    // Holding a contact closed through the step keeps f smooth. But several balls held together are a
    // linkage, whose forces grow without bound as it straightens, so those may only push.
    if (measured_.size() > 1 && cluster.curved()) let_go_of_pulls(cluster);
    for (std::size_t i = 0; i < measured_.size(); ++i) {
      measured_[i].give(forces_[i], a);
      if (cluster.contacts[i].rubs()) powers.dissipation -= glm::dot(forces_[i], measured_[i].sliding(v));
      if (cluster.contacts[i].driven) powers.power += glm::dot(forces_[i], measured_[i].drive(v));
    }
  }
  return powers;
}

/// drift(rest, now) is how far a contact is from where it should be, as a vector.
template <class Drift>
void SupportForces::find_drift(const Cluster& cluster, bool with_tangents, const Drift& drift) {
  rows_.clear();
  unknowns_.clear();
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const std::size_t count = with_tangents ? rest.directions() : 1;
    const auto directions =
        count > 1 ? directions_of(now.normal, rest.contact.normal) : std::array<Vec3, 3>{now.normal};
    for (std::size_t k = 0; k < count; ++k) {
      if (rest.redundant[k]) continue;
      Row& row = rows_.emplace_back(now.at_rate(glm::dot(directions[k], drift(rest, now))));
      row.normal = directions[k];
      row.two_sided = true;
      unknowns_.push_back({i, true});
    }
  }
}

void SupportForces::undo_drift(Points values) {
  if (measured_.size() == 1) {
    // One contact's directions are at right angles, and do not affect each other.
    for (Row& row : rows_) row.push = -row.rate / measured_.front().response();
  } else {
    solver_.solve(rows_);
  }
  for (std::size_t k = 0; k < rows_.size(); ++k)
    measured_[unknowns_[k].contact].give(rows_[k].whole_push(), values);
}

double SupportForces::project(const Cluster& cluster, double t, double h, double threshold, Points x,
                              Points v, Aftermath& out) {
  // The rods are left as the method has left them, drift and all.
  std::vector<Row> links;
  for (const RestingContact& rest : cluster.contacts) {
    if (!rest.contact.two_sided) continue;
    links.resize(cluster.contacts.size());
    Row& link = links[&rest - cluster.contacts.data()] = constraints_->row(rest.contact.index, x);
    link.rate = glm::dot(link.normal, link.relative(v));
  }
  const auto link_of = [&](const RestingContact& rest) { return links[&rest - cluster.contacts.data()]; };
  const auto in_position = [&](const RestingContact& rest, const Contact& now) {
    if (now.two_sided) return (constraints_->row(now.index, x).gap - link_of(rest).gap) * now.normal;
    return (now.gap - rest.contact.gap) * now.normal;
  };
  const auto in_velocity = [&](const RestingContact& rest, const Contact& now) {
    if (now.two_sided) return now.velocity(v) - link_of(rest).rate * now.normal;
    return now.velocity(v) - (rest.stuck ? tangential(rest.slip + h * rest.braking, now.normal) : Vec3(0));
  };
  if (std::ranges::any_of(cluster.contacts, &RestingContact::driven)) {
    measure(cluster, x, t);
    double jolt = 0;
    for (std::size_t i = 0; i < measured_.size(); ++i) {
      const RestingContact& rest = cluster.contacts[i];
      const Contact& now = measured_[i];
      const double speed = rest.stuck ? glm::length(in_velocity(rest, now)) : std::abs(now.parting_speed(v));
      const double shift = std::abs(now.gap - rest.contact.gap);
      if (rest.driven && !now.two_sided && (speed > rest.contact.rest_speed || shift > threshold))
        jolt = std::max({jolt, speed, shift / h});
    }
    if (jolt > 0) return jolt;
  }

  for (int pass = 0; pass < (!links.empty() ? 3 : cluster.curved() ? 2 : 1); ++pass) {
    measure(cluster, x, t);
    find_drift(cluster, false, in_position);
    undo_drift(x);
  }
  measure(cluster, x, t);
  find_drift(cluster, true, in_velocity);
  undo_drift(v);
  for (std::size_t k = 0; k < rows_.size(); ++k)
    out.work += glm::dot(rows_[k].whole_push(), measured_[unknowns_[k].contact].drive(v));
  // What friction has stopped on a wall is exactly still.
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const double rounding =
        tolerance::negligible * (glm::length(rest.slip) + h * glm::length(rest.force) * now.response());
    if (rest.stuck && now.is_wall() && glm::length(now.velocity(v)) <= rounding)
      v.set(now.particle, now.wall.velocity);
  }
  return 0;
}

}  // namespace phasebox::physics
