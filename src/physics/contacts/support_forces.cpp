#include "physics/contacts/support_forces.hpp"

#include <algorithm>

#include "physics/prescribed.hpp"

namespace phasebox::physics {
namespace {

/// The force of a contact that is not stuck, for each unit of normal force.
Vec3 sliding_force(const RestingContact& rest, const Contact& now, ConstPoints v) {
  if (rest.heading == Vec3(0)) return now.normal;
  const Vec3 along = rest.steers ? now.slip(v) : tangential(rest.heading, now.normal);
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
  unknowns_.clear();
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const auto directions =
        rest.stuck ? directions_of(now.normal, rest.contact.normal) : std::array<Vec3, 3>{now.normal};
    for (std::size_t k = 0; k < rest.directions(); ++k) {
      Row row = Row::of(
          now, k == 0 ? now.parting_acceleration(v, a) : glm::dot(directions[k], unwanted(rest, now, v, a)));
      row.normal = directions[k];
      row.push = glm::dot(rest.force, k == 0 ? rest.contact.normal : directions[k]);
      unknowns_.push_back(
          {i, row, rest.stuck ? directions[k] : sliding_force(rest, now, v), !rest.redundant[k]});
    }
  }
  solve_unknowns();
}

void SupportForces::solve_unknowns() {
  const auto effect = [&](const Unknown& on, const Unknown& of) {
    return coupling(on.row, of.row, [&](std::uint32_t i) { return mobility_.inverse_mass[i]; }) *
           glm::dot(on.row.normal, of.force_per_push);
  };
  solved_.clear();
  for (Unknown& unknown : unknowns_) {
    if (unknown.solved) solved_.push_back(&unknown);
  }
  matrix_.resize(solved_.size());
  pushes_.resize(solved_.size());
  for (std::size_t i = 0; i < solved_.size(); ++i) {
    pushes_[i] = -solved_[i]->row.rate;
    for (const Unknown& given : unknowns_) {
      if (!given.solved) pushes_[i] -= effect(*solved_[i], given) * given.row.push;
    }
    for (std::size_t j = 0; j < solved_.size(); ++j) matrix_(i, j) = effect(*solved_[i], *solved_[j]);
  }
  matrix_.solve(pushes_);
  // If a method has run wild and made the system singular, the chosen forces must do.
  if (std::ranges::all_of(pushes_, [](double push) { return std::isfinite(push); })) {
    for (std::size_t i = 0; i < solved_.size(); ++i) solved_[i]->row.push = pushes_[i];
  }
  forces_.assign(measured_.size(), Vec3(0));
  for (const Unknown& unknown : unknowns_)
    forces_[unknown.contact] += unknown.row.push * unknown.force_per_push;
}

void SupportForces::let_go_of_pulls(const Cluster& cluster) {
  while (true) {
    Unknown* hardest = nullptr;
    for (Unknown& unknown : unknowns_) {
      if (unknown.row.two_sided || cluster.contacts[unknown.contact].stuck) continue;
      if (unknown.row.push < (hardest != nullptr ? hardest->row.push : 0)) hardest = &unknown;
    }
    if (hardest == nullptr) return;
    hardest->solved = false;
    hardest->row.push = 0;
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
      measured_[i].push(forces_[i], a);
      if (cluster.contacts[i].rubs()) powers.dissipation -= glm::dot(forces_[i], measured_[i].slip(v));
      if (cluster.contacts[i].driven) powers.power += glm::dot(forces_[i], measured_[i].drive(v));
    }
  }
  return powers;
}

/// drift(rest, now) is how far a contact is from where it should be, as a vector.
template <class Drift>
void SupportForces::find_drift(const Cluster& cluster, bool with_tangents, const Drift& drift) {
  rows_.clear();
  row_contacts_.clear();
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const std::size_t count = with_tangents ? rest.directions() : 1;
    const auto directions =
        count > 1 ? directions_of(now.normal, rest.contact.normal) : std::array<Vec3, 3>{now.normal};
    for (std::size_t k = 0; k < count; ++k) {
      if (rest.redundant[k]) continue;
      Row& row = rows_.emplace_back(Row::of(now, now.link ? 0 : glm::dot(directions[k], drift(rest, now))));
      row.normal = directions[k];
      row.two_sided = true;
      row_contacts_.push_back(i);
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
    measured_[row_contacts_[k]].push(rows_[k].whole_push(), values);
}

double SupportForces::project(const Cluster& cluster, double t, double h, double threshold, Points x,
                              Points v, Aftermath& out) {
  const auto in_position = [](const RestingContact& rest, const Contact& now) {
    return (now.gap - rest.contact.gap) * now.normal;
  };
  const auto in_velocity = [&](const RestingContact& rest, const Contact& now) {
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
      if (rest.driven && (speed > rest.contact.rest_speed || shift > threshold))
        jolt = std::max({jolt, speed, shift / h});
    }
    if (jolt > 0) return jolt;
  }

  for (int pass = 0; pass < (cluster.curved() ? 2 : 1); ++pass) {
    measure(cluster, x, t);
    find_drift(cluster, false, in_position);
    undo_drift(x);
  }
  measure(cluster, x, t);
  find_drift(cluster, true, in_velocity);
  undo_drift(v);
  for (std::size_t k = 0; k < rows_.size(); ++k)
    out.work += glm::dot(rows_[k].whole_push(), measured_[row_contacts_[k]].drive(v));
  // What friction has stopped on a wall is exactly still.
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Contact& now = measured_[i];
    const double rounding = 1e-9 * (glm::length(rest.slip) + h * glm::length(rest.force) * now.response());
    if (rest.stuck && !now.is_pair() && glm::length(now.velocity(v)) <= rounding)
      v.set(now.particle, now.wall.velocity);
  }
  return 0;
}

}  // namespace phasebox::physics
