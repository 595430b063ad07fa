#include "physics/contacts/resting.hpp"

#include <algorithm>

namespace phasebox::physics {
namespace {

using Kind = PushSolver::Kind;

/// The direction that friction opposes, averaged over a step of length h in which it cannot hold the
/// particle. `drive` is the acceleration along the surface without friction, and `limit` the most friction
/// can take.
Vec3 mean_sliding_direction(const Vec3& v, const Vec3& drive, double limit, double h) {
  const Vec3 from_rest = drive / std::max(glm::length(drive), limit);
  const double speed = glm::length(v);
  if (speed <= 1e-9 * h * limit) return from_rest;
  const Vec3 forward = v / speed;
  const double slowing = limit - glm::dot(drive, forward);
  if (speed > h * slowing) return glm::normalize(v + h / 2 * (drive - limit * forward));
  const double until_stop = speed / (h * slowing);
  return until_stop * forward + (1 - until_stop) * from_rest;
}

}  // namespace

Cluster RestChooser::choose(Island island, ConstPoints v, ConstPoints a, double h) {
  closed_.clear();
  const bool large = island.size() > PushSolver::most_exact;
  for (const Contact& contact : island) {
    // Gauss-Seidel leaves the contacts of a large island only nearly still.
    const double still = (large ? 1 : 1e-3) * contact.rest_speed +
                         1e-9 * (glm::length(v[contact.particle]) + h * glm::length(a[contact.particle]));
    if (contact.along_normal(v) <= still) closed_.push_back(contact);
  }
  list_particles(closed_, particles_);
  loads_.resize(3 * a.size());
  find_rough_contacts();
  solve_forces(v, a, h);
  if (!rough_.empty()) settle_friction(v, a, h);

  Cluster cluster;
  for (const Contact& contact : closed_) {
    const Contact movable = with_stuck_immovable(contact);
    if (contact.force <= 0 || movable.response() == 0) continue;
    cluster.contacts.push_back(movable);
    cluster.rubs = cluster.rubs || contact.friction_per_force != Vec3(0);
  }
  list_particles(cluster.contacts, cluster.particles);
  if (cluster.small() && cluster.contacts.size() > 1) cluster.redundant = take_redundant(cluster.contacts);
  for (const RoughContacts& rough : rough_) {
    if (!rough.stuck) continue;
    cluster.stuck.push_back({rough.particle, -v[rough.particle] / h});
    cluster.particles.push_back(rough.particle);
    cluster.rubs = cluster.rubs || v[rough.particle] != Vec3(0);
  }
  return cluster;
}

/// An island lists its wall contacts last, particle by particle.
void RestChooser::find_rough_contacts() {
  rough_.clear();
  for (auto first = std::ranges::find_if_not(closed_, &Contact::is_pair); first != closed_.end();) {
    const auto end = std::find_if(
        first, closed_.end(), [&](const Contact& contact) { return contact.particle != first->particle; });
    if (std::any_of(first, end, [](const Contact& contact) { return contact.friction > 0; })) {
      rough_.push_back({{first, end}, first->particle});
    }
    first = end;
  }
}

Contact RestChooser::with_stuck_immovable(Contact contact) const {
  const auto is_stuck = [&](std::uint32_t particle) {
    const auto found = std::ranges::lower_bound(rough_, particle, {}, &RoughContacts::particle);
    return found != rough_.end() && found->particle == particle && found->stuck;
  };
  if (is_stuck(contact.particle)) contact.inverse_mass = 0;
  if (contact.is_pair() && is_stuck(contact.other)) contact.other_inverse_mass = 0;
  return contact;
}

void RestChooser::start_loads(ConstPoints a) {
  for (const std::uint32_t i : particles_) Points(loads_).set(i, a[i]);
  for (const Contact& contact : closed_) {
    if (contact.inverse_mass == 0) Points(loads_).set(contact.particle, Vec3(0));
    if (contact.is_pair() && contact.other_inverse_mass == 0) Points(loads_).set(contact.other, Vec3(0));
  }
}

/// The normal forces, given who is stuck and how hard the others rub.
void RestChooser::solve_forces(ConstPoints v, ConstPoints a, double h) {
  const Points loads(loads_);
  start_loads(a);
  movable_.clear();
  for (const Contact& contact : closed_) {
    loads.add(contact.particle, contact.force * contact.inverse_mass * contact.friction_per_force);
    if (const Contact movable = with_stuck_immovable(contact); movable.response() > 0)
      movable_.push_back(movable);
  }
  for (const RoughContacts& rough : rough_) {
    if (rough.stuck) loads.set(rough.particle, -v[rough.particle] / h);
  }
  const auto forces = solver_.solve(
      movable_, Kind::unilateral, [&](const Contact& c) { return c.along_normal(loads) + c.centripetal(v); },
      true);
  std::size_t next = 0;
  for (Contact& contact : closed_) {
    contact.force = with_stuck_immovable(contact).response() > 0 ? forces[next++] : 0;
  }
}

/// Supposes that every slow particle sticks, then lets go of those whose load is more than friction can hold.
void RestChooser::settle_friction(ConstPoints v, ConstPoints a, double h) {
  const bool alone = !closed_.front().is_pair();
  for (RoughContacts& rough : rough_) {
    double most_slowing = glm::length(a[rough.particle]);
    for (const Contact& wall : rough.walls) most_slowing += wall.friction * wall.force * wall.inverse_mass;
    rough.stuck = glm::length(v[rough.particle]) <= h * most_slowing;
  }
  if (alone) {
    decide_all(v, a, h);
    return;
  }

  // Friction depends on the normal forces and they on it, so each is found from the other until they agree.
  // A large island's forces are approximate in any case, so it gets fewer rounds.
  const bool large = closed_.size() > PushSolver::most_exact;
  const int most_rounds = large ? 8 : 24;
  solve_forces(v, a, h);
  for (int round = 0; round < most_rounds; ++round) {
    last_forces_.clear();
    for (const Contact& contact : closed_) last_forces_.push_back(contact.force);
    const bool let_go = decide_all(v, a, h);
    // Supposing that a particle sticks when it cannot gives huge normal forces. They must not become
    // friction.
    if (let_go && !large) forget_forces();
    solve_forces(v, a, h);
    if (!let_go && (large ? round > 0 : forces_have_settled())) return;
  }
  if (large) return;
  // The rounds did not agree: more friction gives more normal force, and so more friction. Use the friction
  // that goes with the frictionless normal forces.
  forget_forces();
  for (RoughContacts& rough : rough_) rough.stuck = false;
  solve_forces(v, a, h);
  decide_all(v, a, h);
  solve_forces(v, a, h);
}

/// Decides whether each particle sticks, under the present forces of the pairs. True if one that was stuck
/// lets go.
bool RestChooser::decide_all(ConstPoints v, ConstPoints a, double h) {
  start_loads(a);
  for (const Contact& contact : closed_) {
    if (contact.is_pair()) contact.push(contact.force, Points(loads_));
  }
  bool let_go = false;
  for (RoughContacts& rough : rough_) {
    const bool was_stuck = rough.stuck;
    decide(rough, Points(loads_)[rough.particle], v, h);
    let_go = let_go || was_stuck != rough.stuck;
  }
  return let_go;
}

void RestChooser::forget_forces() {
  for (Contact& contact : closed_) contact.force = 0;
}

bool RestChooser::forces_have_settled() const {
  const double close = 1e-3 * std::ranges::max(closed_, {}, &Contact::force).force;
  return std::ranges::equal(closed_, last_forces_, [&](const Contact& contact, double last) {
    return std::abs(contact.force - last) <= close;
  });
}

/// `load` is the particle's acceleration from everything but its walls.
void RestChooser::decide(RoughContacts& rough, const Vec3& load, ConstPoints v, double h) {
  const auto forces = solver_.solve(rough.walls, Kind::unilateral, [&](const Contact& wall) {
    return glm::dot(wall.normal, load) + wall.centripetal(v);
  });
  Vec3 drive = load;
  double limit = 0;
  for (std::size_t i = 0; i < rough.walls.size(); ++i) {
    Contact& wall = rough.walls[i];
    wall.force = forces[i];
    drive += wall.force * wall.inverse_mass * wall.normal;
    limit += wall.friction * wall.force * wall.inverse_mass;
  }
  const Vec3 velocity = v[rough.particle];
  const double most = limit * (1 + 1e-12);
  rough.stuck =
      rough.stuck && limit > 0 && glm::length(drive) <= most && glm::length(drive + velocity / h) <= most;
  const bool slides = !rough.stuck && limit > 0;
  const Vec3 direction = slides ? mean_sliding_direction(velocity, drive, limit, h) : Vec3(0);
  for (Contact& wall : rough.walls) wall.friction_per_force = -wall.friction * direction;
}

}  // namespace phasebox::physics
