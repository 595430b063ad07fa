// The swept mode. A step is never taken back. Where a particle's path meets a wall, the particle bounces and
// flies on for the time that is left, with the mean acceleration that the method gave it over the step.

#include <algorithm>
#include <utility>

#include "physics/contacts/contacts.hpp"

namespace phasebox::physics {

void Contacts::sweep(const ode::Vector& from, ode::Vector& to, double t, double h, const Support& support,
                     Aftermath& out) {
  const Model& model = dynamics_.model();
  const Motion motion{model, from, to, h};
  std::vector<std::uint32_t> supported;
  const ConstPoints x0 = positions(from);
  const ConstPoints x1 = positions(to);
  const double detour =
      h * std::max(ode::max_norm(split(from, model.layout()).v), ode::max_norm(split(to, model.layout()).v));
  for (std::uint32_t i = 0; i < model.size(); ++i) {
    // Most particles are nowhere near a wall, and a rough bound on the path shows it.
    const Vec3 d = x1[i] - x0[i];
    const double range = std::abs(d.x) + std::abs(d.y) + std::abs(d.z) + detour + geometry_.threshold();
    if (!model.walls().any_near(x0[i], model.radius(i) + range) || !dynamics_.mobility().moves(i)) continue;
    const auto hit = geometry_.first_wall_hit(i, motion.path(i));
    if (!hit) continue;
    if (supported.empty() && !support.empty()) {
      for (const Cluster& cluster : support.clusters) {
        supported.insert(supported.end(), cluster.particles.begin(), cluster.particles.end());
      }
      dynamics_.free_acceleration(positions(from), velocities(from), t, Points(accelerations_));
    }
    // The mean acceleration of a resting particle includes its contact forces, which may end with the bounce.
    const bool was_supported = std::ranges::count(supported, i) > 0;
    const Vec3 mean = (velocities(to)[i] - velocities(from)[i]) / h;
    sweep_particle({i, *hit, mean, was_supported ? Points(accelerations_)[i] : mean}, motion, to, t, out);
  }
  std::ranges::stable_sort(out.impacts, {}, &Impact::t);
}

void Contacts::sweep_particle(Flight start, const Motion& motion, ode::Vector& to, double t, Aftermath& out) {
  const std::uint32_t i = start.particle;
  WallHit& hit = start.hit;
  const Points x = positions(to);
  const Points v = velocities(to);
  const Points a(accelerations_);
  v.set(i, velocities(motion.from)[i]);
  a.set(i, start.acceleration_before);
  out.disturbed = true;

  // A particle in a narrowing wedge can bounce without end. After this many it waits for the next step.
  constexpr int most_bounces = 5000;
  double left = motion.h;
  for (int bounce = 0; bounce < most_bounces; ++bounce) {
    double flight = hit.entry.fraction * left;
    x.set(i, hit.entry.position);
    v.add(i, flight * a[i]);

    // The search stops a hair inside the wall. Go back to the surface along the path, which costs no energy.
    const Contact wall = geometry_.wall_contact(i, hit.wall, x[i]);
    const double overshoot = wall.gap / wall.along_normal(v);
    if (wall.gap < 0 && overshoot > 0 && overshoot < 1e-3 * flight) {
      move(x, i, x[i] - overshoot * v[i]);
      v.add(i, -overshoot * a[i]);
      flight -= overshoot;
    }
    left -= flight;
    leave_walls(x, i);

    a.set(i, start.acceleration_after);
    impacts_.find_rest_speeds(own_walls_, v, a, geometry_.threshold(), 0);
    const std::size_t logged = out.impacts.size();
    impacts_.resolve(own_walls_, v, t + motion.h - left, out);
    if (out.impacts.size() > logged) out.impacts[logged].turn = x[i];
    std::erase_if(own_walls_, [&](const Contact& c) { return c.along_normal(v) > 1e-3 * c.rest_speed; });
    solver_.apply(
        own_walls_, PushSolver::Kind::unilateral, [&](const Contact& c) { return c.along_normal(a); }, a);

    const Vec3 end_x = x[i] + left * v[i] + left * left / 2 * a[i];
    const Vec3 end_v = v[i] + left * a[i];
    const auto next = geometry_.first_wall_hit(i, Path::hermite(x[i], v[i], end_x, end_v, left));
    if (!next) {
      x.set(i, end_x);
      v.set(i, end_v);
      return;
    }
    hit = *next;
  }
}

}  // namespace phasebox::physics
