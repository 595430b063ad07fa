#include "physics/contacts/support_forces.hpp"

#include <algorithm>
#include <utility>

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

/// Against the velocity that it should have at the end of a step of length h.
Vec3 velocity_drift(const RestingContact& rest, const Contact& now, ConstPoints v, double h) {
  if (!rest.stuck) return now.parting_speed(v) * now.normal;
  return now.velocity(v) - tangential(rest.slip + h * rest.braking, now.normal);
}

}  // namespace

void SupportForces::measure(const Cluster& cluster, ConstPoints x, double t) {
  measured_.clear();
  for (const RestingContact& rest : cluster.contacts) {
    Contact& contact = measured_.emplace_back(rest);
    if (rest.motion) contact.wall = prescribed_.at(*rest.motion, t);
    contact.measure(x, {}, constraints_);
  }
}

/// Finds the pushes that cancel error(i), a vector for each contact.
template <class Error>
void SupportForces::cancel(const Cluster& cluster, ConstPoints v, bool is_force, const Error& error) {
  if (const Contact& now = measured_.front(); measured_.size() == 1) {
    const RestingContact& rest = cluster.contacts.front();
    const Vec3 wrong = rest.stuck ? error(0) : glm::dot(now.normal, error(0)) * sliding_force(rest, now, v);
    forces_.assign(1, -wrong / now.response());
    return;
  }
  rows_.clear();
  directions_.clear();
  given_.clear();
  rates_.clear();
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const Vec3 wrong = error(i);
    for (std::size_t k = 0; k < rest.directions(); ++k) {
      const Vec3 direction = rest.direction(k, measured_[i].normal);
      const double chosen = is_force ? glm::dot(rest.force, k == 0 ? rest.normal : direction) : 0;
      rows_.push_back({rest, !rest.redundant[k], direction, 0, 0, chosen});
      directions_.push_back(rest.stuck ? direction : sliding_force(rest, measured_[i], v));
      given_.push_back(rest.redundant[k] ? chosen : 0);
      rates_.push_back(glm::dot(direction, wrong));
    }
  }
  // The rows that are solved for may pull.
  matrix_.assemble(rows_, directions_);
  matrix_.add_product(given_, rates_);
  matrix_.factor([&](std::size_t k, double pivot) { return rows_[k].two_sided ? pivot : 0; });
  matrix_.solve(rates_);
  // If a method has run wild and made the system singular, the chosen forces must do.
  const bool found = std::ranges::all_of(rates_, [](double push) { return std::isfinite(push); });
  forces_.assign(measured_.size(), Vec3(0));
  for (std::size_t i = 0, k = 0; i < measured_.size(); ++i) {
    for (const std::size_t end = k + cluster.contacts[i].directions(); k < end; ++k)
      forces_[i] += (found ? given_[k] - rates_[k] : rows_[k].push) * directions_[k];
  }
}

/// The links' own forces are in `a` already.
void SupportForces::hold(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a) {
  measure(cluster, x, t);
  cancel(cluster, v, true, [&](std::size_t i) {
    const Contact& now = measured_[i];
    if (now.two_sided) return Vec3(0);
    return now.acceleration(a) + now.centripetal(v) * now.normal -
           tangential(cluster.contacts[i].braking, now.normal);
  });
}

void SupportForces::give(Points values) const {
  for (std::size_t i = 0; i < measured_.size(); ++i) measured_[i].give(forces_[i], values);
}

Tally SupportForces::apply(const Support& support, ConstPoints x, ConstPoints v, double t, Points a) {
  Tally powers;
  for (const Cluster& cluster : support.clusters) {
    hold(cluster, x, v, t, a);
    give(a);
    for (std::size_t i = 0; i < measured_.size(); ++i) {
      if (cluster.contacts[i].rubs()) powers.dissipation -= glm::dot(forces_[i], measured_[i].sliding(v));
      if (cluster.contacts[i].driven) powers.power += glm::dot(forces_[i], measured_[i].drive(v));
    }
  }
  return powers;
}

double SupportForces::speed_jump(const Cluster& cluster, double t, double h, double threshold, ConstPoints x,
                                 ConstPoints v) {
  if (std::ranges::none_of(cluster.contacts, &RestingContact::driven)) return 0;
  measure(cluster, x, t);
  double jump = 0;
  for (std::size_t i = 0; i < measured_.size(); ++i) {
    const RestingContact& rest = cluster.contacts[i];
    const double speed = glm::length(velocity_drift(rest, measured_[i], v, h));
    const double shift = std::abs(measured_[i].gap - rest.gap);
    if (rest.driven && !rest.two_sided && (speed > rest.rest_speed || shift > threshold))
      jump = std::max({jump, speed, shift / h});
  }
  return jump;
}

/// The rods are left as the method has left them, drift and all.
double SupportForces::project(const Cluster& cluster, double t, double h, Points x, Points v) {
  const std::vector<RestingContact>& chosen = cluster.contacts;
  measure(cluster, x, t);
  gaps_.clear();
  for (std::size_t i = 0; i < chosen.size(); ++i)
    gaps_.push_back(chosen[i].two_sided ? measured_[i].gap : chosen[i].gap);
  // Newton's method, for as long as it gains. A plane takes it once, and rods that are nearly in line often.
  for (double last = HUGE_VAL, worst = last; worst > 0 && worst <= (1 - tolerance::least_gain) * last;) {
    cancel(cluster, v, false,
           [&](std::size_t i) { return (measured_[i].gap - gaps_[i]) * measured_[i].normal; });
    give(x);
    measure(cluster, x, t);
    last = std::exchange(worst, 0);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const double rounding = tolerance::close_fit * (glm::length(x[chosen[i].particle]) + chosen[i].reach);
      if (!chosen[i].redundant[0]) worst = std::max(worst, std::abs(measured_[i].gap - gaps_[i]) - rounding);
    }
  }
  cancel(cluster, v, false, [&](std::size_t i) {
    return chosen[i].two_sided ? Vec3(0) : velocity_drift(chosen[i], measured_[i], v, h);
  });
  give(v);
  double work = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Contact& now = measured_[i];
    work += glm::dot(forces_[i], now.drive(v));
    // What friction has stopped on a wall is exactly still.
    const double scale = glm::length(now.slip) + h * glm::length(chosen[i].force) * now.response();
    if (chosen[i].stuck && now.is_wall() && glm::length(now.velocity(v)) <= tolerance::negligible * scale)
      v.set(now.particle, now.wall.velocity);
  }
  return work;
}

}  // namespace phasebox::physics
