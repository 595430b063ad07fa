#include "physics/contacts/resting.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

/// The direction that friction opposes, averaged over a step of length h in which it cannot hold the contact.
/// `drive` is the acceleration along the surface without friction, and `limit` the most friction can take.
Vec3 mean_heading(const Vec3& slip, const Vec3& drive, double limit, double h) {
  const Vec3 from_rest = drive / std::max(glm::length(drive), limit);
  const double speed = glm::length(slip);
  if (speed <= tolerance::negligible * h * limit) return from_rest;
  const Vec3 forward = slip / speed;
  const double slowing = limit - glm::dot(drive, forward);
  if (speed > h * slowing) return glm::normalize(slip + h / 2 * (drive - limit * forward));
  const double until_stop = speed / (h * slowing);
  return until_stop * forward + (1 - until_stop) * from_rest;
}

}  // namespace

RestingContacts::RestingContacts(Dynamics& dynamics, Geometry& geometry, double usual_h)
    : dynamics_(dynamics),
      geometry_(geometry),
      creep_(tolerance::creep * geometry.threshold() / usual_h),
      unit_masses_(dynamics.model().size()),
      supported_(3 * dynamics.model().size()),
      free_(supported_.size()) {}

/// The forces of the closed contacts, and the accelerations that they leave. False if there are none to be
/// found: friction can wedge a sliding particle so that more force only calls for more.
bool RestingContacts::solve(std::span<const std::uint32_t> particles, ConstPoints v, ConstPoints a) {
  const Points supported(supported_);
  rows_.clear();
  scale_ = 0;
  for (const Contact& contact : closed_) {
    // The links' own forces are in `a` already.
    rows_.push_back(contact.at_rate(contact.two_sided ? 0 : contact.parting_acceleration(v, a)));
    scale_ = std::max({scale_, std::abs(rows_.back().rate), glm::length(contact.acceleration(a))});
    for (const std::uint32_t i : {contact.particle, contact.second()}) supported.set(i, a[i]);
  }
  bool found = true;
  if (std::ranges::none_of(closed_, [](const Contact& contact) { return contact.friction > 0; })) {
    solver_.solve(rows_);
  } else {
    for (std::size_t i = 0; i < closed_.size(); ++i) {
      const Vec3 slip = closed_[i].sliding(v);
      rows_[i].friction = closed_[i].friction;
      rows_[i].slip = slip / h_ + tangential(closed_[i].acceleration(a), closed_[i].normal);
      // No force stops a slip in no time: asking for that makes friction oppose it with all that it has.
      if (closed_[i].slides && slip != Vec3(0))
        rows_[i].slip = tolerance::unstoppable * scale_ * glm::normalize(slip);
    }
    const double residual = tolerance::rest_residual * scale_;
    found =
        sweeps_.relax(rows_, particles,
                      {residual, tolerance::rest_sweeps, residual, tolerance::most_rest_sweeps}) <= residual;
  }
  give_pushes(rows_, dynamics_.mobility(), supported);
  return found;
}

RestingContact RestingContacts::describe(const Contact& contact, const Row& row, ConstPoints v) const {
  const Model& model = dynamics_.model();
  RestingContact rest{contact};
  rest.force = row.whole_push();
  rest.slip = rest.sliding(v);
  if (rest.is_wall()) rest.motion = dynamics_.prescribed().motion_of_wall(rest.index);
  rest.driven = rest.motion || model.carried(rest.particle) || model.carried(rest.second());
  rest.rest_speed =
      std::sqrt(2 * std::min(std::abs(row.push) * rest.response(), scale_) * geometry_.threshold());
  const Vec3 along = tangential(rest.acceleration(ConstPoints(supported_)), rest.normal);
  rest.stuck =
      rest.friction > 0 && !rest.slides && glm::length(along + rest.slip / h_) <= tolerance::stuck * scale_;
  if (rest.stuck) rest.braking = -rest.slip / h_;
  return rest;
}

/// For a contact that slides. False if its slip turns too much within the step for that to be foreseen.
bool RestingContacts::choose_heading(RestingContact& rest, const Cluster& cluster) const {
  const Vec3 along = tangential(rest.acceleration(ConstPoints(supported_)), rest.normal);
  const Vec3 braking = rest.response() * tangential(rest.force, rest.normal);
  const double limit = glm::length(braking);
  if (limit == 0) return true;
  const double speed = glm::length(rest.slip);
  const Vec3 forward = speed > 0 ? rest.slip / speed : Vec3(0);
  const Vec3 sideways = tangential(along, forward);
  // Friction that follows the slip is smooth only while the slip stays well away from 0. Where nothing turns
  // the slip, as in a plane, there is nothing to follow.
  rest.steers = speed > 2 * h_ * std::max(glm::length(along), limit) &&
                (glm::length(sideways) > tolerance::negligible * scale_ || rest.shape == Contact::Shape::end);
  if (rest.steers) {
    rest.heading = forward;
  } else if (cluster.contacts.size() == 1) {
    rest.heading = rest.slides ? glm::normalize(rest.slip + h_ / 2 * sideways)
                               : mean_heading(rest.slip, along - braking, limit, h_);
  } else {
    // Any other heading than the solver's would change the forces of the other contacts.
    rest.heading = -braking / limit;
    const double turn =
        rest.slides ? h_ * glm::length(sideways) / speed : glm::distance(forward, rest.heading);
    return turn < tolerance::most_turn ||
           speed <= std::max(cluster.watched ? creep_ : 0, tolerance::still * h_ * glm::length(along));
  }
  return true;
}

void RestingContacts::choose(const Island& island, ConstPoints v, ConstPoints a, double h, bool watched,
                             std::vector<Cluster>& clusters, Support& support) {
  h_ = h;
  closed_.clear();
  for (const Contact& contact : island.contacts) {
    const double still =
        tolerance::still * contact.rest_speed +
        tolerance::negligible * (glm::length(v[contact.particle]) + h * glm::length(a[contact.particle]));
    if (!contact.two_sided && contact.parting_speed(v) > still) continue;
    const Vec3 slip = contact.sliding(v);
    const auto slid = [&](const auto& c) { return RowId(c) == contact && glm::dot(c.heading, slip) > 0; };
    closed_.emplace_back(contact).slides = watched && (glm::length(slip) > creep_ || support.any(slid));
  }
  if (!solve(island.particles, v, a)) return support.pile.add(island.particles);

  // Contacts that bear nothing are left out, and the island may fall into several clusters.
  bearing_.clear();
  for (std::size_t i = 0; i < closed_.size(); ++i) {
    if (closed_[i].two_sided || rows_[i].push * closed_[i].response() > tolerance::negligible * scale_)
      bearing_.push_back(describe(closed_[i], rows_[i], v));
  }
  for (const IslandOf<RestingContact>& part : islands_.find(bearing_, dynamics_.mobility())) {
    if (std::ranges::all_of(part.contacts, &Row::two_sided)) continue;
    Cluster cluster{part, watched};
    cluster.longest_step = longest_step(cluster, v, a);
    bool exact = cluster.longest_step >= (watched ? tolerance::shortest_held * h : h);
    std::size_t contacts = 0;
    std::size_t unknowns = 0;
    for (RestingContact& rest : cluster.contacts) {
      contacts += rest.is_tie() ? 0 : 1;
      unknowns += rest.directions();
      if (rest.friction > 0 && !rest.stuck) exact = exact && choose_heading(rest, cluster);
    }
    if (exact && contacts <= tolerance::most_cluster_contacts && unknowns <= tolerance::most_exact_rows) {
      find_redundant(clusters.emplace_back(std::move(cluster)));
    } else {
      support.pile.add(part.particles);
    }
  }
}

/// With every mass 1, so that only the geometry counts. Normals are looked at before tangents.
void RestingContacts::find_redundant(Cluster& cluster) {
  if (cluster.contacts.size() == 1) return;
  std::vector<Row> rows;
  std::vector<bool*> flags;
  for (std::size_t k = 0; k < 3; ++k) {
    for (RestingContact& rest : cluster.contacts) {
      if (k >= rest.directions()) continue;
      rows.push_back({rest, true, rest.direction(k, rest.normal)});
      flags.push_back(&rest.redundant[k]);
    }
  }
  for (const std::uint32_t i : cluster.particles) unit_masses_[i] = 1;
  unit_matrix_.assemble(rows, {}, true);
  for (const std::uint32_t i : cluster.particles) unit_masses_[i] = 0;
  // A pivot is the squared sine of the angle between a row and the span of those kept before it.
  unit_matrix_.factor([&](std::size_t i, double pivot) {
    *flags[i] = pivot <= tolerance::parallel_pivot;
    return *flags[i] ? 0 : pivot;
  });
}

/// Balls that slide on each other form a linkage. Where its forces are many times the load, it is close to
/// locking, and a small turn of a normal changes them a lot. And a ball under the force N swings about its
/// place at ω² = N / (m r), which the step must resolve.
double RestingContacts::longest_step(const Cluster& cluster, ConstPoints v, ConstPoints a) const {
  double longest = HUGE_VAL;
  if (cluster.contacts.size() == 1) return longest;
  double load = 0;
  for (const std::uint32_t i : cluster.particles)
    load += dynamics_.mobility().mass[i] * std::max(glm::length(a[i]), scale_);
  double leverage = 1;
  for (const RestingContact& rest : cluster.contacts)
    leverage = std::max(leverage, glm::length(rest.force) / load);
  for (const RestingContact& rest : cluster.contacts) {
    if (rest.shape == Contact::Shape::face || rest.stuck) continue;
    const double swinging =
        rest.two_sided ? 0 : std::sqrt(glm::length(rest.force) * rest.response() / rest.reach);
    longest = std::min(
        {longest, tolerance::most_turn / (leverage * rest.turning(v)), tolerance::most_swing / swinging});
  }
  return longest;
}

void RestingContacts::project(const Motion& motion, const Support& support, ode::Vector& to,
                              ContactReport& out) {
  out.failure = geometry_.follow_walls(motion.t, motion.h);
  struck_.reset();
  if (out.failure) return;
  const Points x = dynamics_.model().positions(to);
  const Points v = dynamics_.model().velocities(to);
  const double t = motion.t + motion.h;
  for (const Cluster& cluster : support.clusters) {
    const double jump =
        dynamics_.support_forces().speed_jump(cluster, t, motion.h, geometry_.threshold(), x, v);
    if (jump == 0) out.work += dynamics_.support_forces().project(cluster, t, motion.h, x, v);
    if (jump * motion.h > geometry_.threshold()) struck_ = cluster.contacts.front();
  }
}

std::optional<Contact> RestingContacts::find_change(const Motion& motion, const Support& support,
                                                    bool precise) {
  for (const Cluster& cluster : support.clusters) {
    if (motion.h > cluster.longest_step) return cluster.contacts.front();
  }
  if (!precise || struck_ || support.empty()) return precise ? struck_ : std::nullopt;
  const Model& model = dynamics_.model();
  geometry_.set_time(motion.t + motion.h);
  for (const Cluster& cluster : support.clusters) {
    for (const RestingContact& rest : cluster.contacts) {
      if (geometry_.ran_off(rest, model.positions(motion.to)[rest.particle])) return rest;
      if (!cluster.watched || rest.stuck || rest.heading == Vec3(0)) continue;
      // It should have stuck, or turned round, and has been driven backwards by friction instead.
      Contact now = rest;
      if (rest.motion) now.wall = geometry_.pose(now.index);
      now.measure(now.relative(model.positions(motion.to)));
      const double before = std::min(glm::dot(rest.slip, rest.heading), 0.0);
      if (glm::dot(now.sliding(model.velocities(motion.to)), rest.heading) < before - creep_) return now;
    }
  }
  if (std::ranges::none_of(support.clusters, &Cluster::watched)) return std::nullopt;
  h_ = motion.h;
  const int samples = dynamics_.is_driven() ? tolerance::strain_samples : 1;
  for (int sample = samples; sample > 0; --sample) {
    const double s = static_cast<double>(sample) / samples;
    const double t = motion.t + s * h_;
    between_ = (1 - s) * motion.from + s * motion.to;
    const Points x = model.positions(between_);
    const Points v = model.velocities(between_);
    for (std::uint32_t i = 0; s < 1 && i < x.size(); ++i) {
      x.set(i, Path::hermite(model.positions(motion.from)[i], model.velocity(motion.from, i),
                             model.positions(motion.to)[i], model.velocity(motion.to, i), h_)
                   .at(s));
    }
    dynamics_.prescribed().carry(t, x, v);
    dynamics_.free_acceleration(between_, t, Points(free_));
    for (const Cluster& cluster : support.clusters) {
      if (cluster.watched && is_strained(cluster, x, v, t, Points(free_))) return cluster.contacts.front();
    }
  }
  return std::nullopt;
}

/// True if to go on holding a cluster as it was chosen makes a difference: a contact has to pull, or needs
/// more friction than it has, and redundant ones cannot share the load in another way.
bool RestingContacts::is_strained(const Cluster& cluster, ConstPoints x, ConstPoints v, double t,
                                  ConstPoints a) {
  SupportForces& held = dynamics_.support_forces();
  held.hold(cluster, x, v, t, a);
  double excess = 0;
  for (std::size_t i = 0; i < cluster.contacts.size(); ++i) {
    const Contact& now = held.contacts()[i];
    const double normal = glm::dot(held.forces()[i], now.normal);
    const double friction = glm::length(tangential(held.forces()[i], now.normal)) - now.friction * normal;
    if (!now.two_sided)
      excess = std::max(excess, std::max(-normal, cluster.contacts[i].stuck ? friction : 0) * now.response());
  }
  if (excess * h_ <= creep_) return false;
  closed_.assign(held.contacts().begin(), held.contacts().end());
  if (!solve(cluster.particles, v, a)) return true;
  const Points difference(supported_);
  for (std::size_t i = 0; i < closed_.size(); ++i) closed_[i].give(-held.forces()[i], difference);
  return std::ranges::any_of(
      cluster.particles, [&](std::uint32_t i) { return glm::distance(difference[i], a[i]) * h_ > creep_; });
}

}  // namespace phasebox::physics
