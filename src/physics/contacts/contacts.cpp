#include "physics/contacts/contacts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/rows/energy.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {
namespace {

bool can_be_pressed(Dynamics& dynamics) {
  const Model& model = dynamics.model();
  return model.scene().world != scene::World() || model.contents().has_springs ||
         !dynamics.forces().empty() || !dynamics.prescribed().empty() || dynamics.constraints() != nullptr ||
         !model.contents().ropes.empty() || std::ranges::any_of(model.scene().walls, &scene::Wall::inside);
}

}  // namespace

Contacts::Contacts(Dynamics& dynamics, scene::ContactMode mode, double usual_h)
    : dynamics_(dynamics),
      mode_(mode),
      usual_h_(usual_h),
      pressed_(can_be_pressed(dynamics)),
      accelerations_(3 * model_.size()) {}

std::string Contacts::explain(const ContactFailure& failure) const {
  const scene::Scene& scene = model_.scene();
  if (failure.cause == ContactFailure::wall_undefined)
    return fmt::format("the motion of \"{}\" is not a finite number", scene.walls[failure.wall].name);
  const std::string particle = scene::particle_name(scene, failure.particle);
  if (failure.cause == ContactFailure::wall_jumps) {
    return fmt::format(
        "\"{}\" jumps into \"{}\" in no time. A wall can hit a particle only if its motion is continuous",
        scene.walls[failure.wall].name, particle);
  }
  return fmt::format("\"{}\" is being crushed: what closes in on it leaves it no room", particle);
}

void Contacts::move(Points x, double t, std::uint32_t particle, const Vec3& to) {
  geometry_.set_time(t);
  geometry_.move(particle, to, x);
}

void Contacts::clear_overlaps(ode::Vector& u, double t, bool pairs) {
  const Points x = model_.positions(u);
  geometry_.set_time(t);
  piled_.assign(x.size(), false);
  bool again = true;
  double least = HUGE_VAL;
  for (int idle = 0; std::exchange(again, false) && idle < tolerance::clearing_rounds; ++idle) {
    geometry_.touching(x, piled_, pairs, touching_, tolerance::shift_room);
    // What is deeper than a pile allows would be undone by the steps, and charged to the method.
    double excess = 0;
    for (const Contact& c : touching_)
      excess += std::max(-c.gap / geometry_.size(c) - tolerance::undone_overlap, 0.0);
    if (excess < (1 - tolerance::least_gain) * least) std::tie(least, idle) = std::pair(excess, 0);
    for (Island& island : islands_.find(touching_, dynamics_.mobility())) {
      if (projection_.positions(island, x) == 0) continue;
      projection_.velocities(island, model_.velocities(u));
      again = true;
    }
  }
}

/// Any other island joins the pile: one that is too large to solve exactly, or that touches the pile.
void Contacts::find_small_islands(ConstPoints x, Pile& pile) {
  geometry_.touching(x, piled_, true, touching_, 0);
  small_.clear();
  for (Island& island : islands_.find(touching_, dynamics_.mobility())) {
    if (std::ranges::all_of(island.contacts, &Contact::two_sided)) continue;
    if (island.contacts.size() <= tolerance::most_exact_rows &&
        std::ranges::none_of(island.particles, [&](std::uint32_t i) { return piled_[i]; })) {
      small_.push_back(&island);
      continue;
    }
    for (const std::uint32_t i : island.particles) {
      if (!piled_[i]) pile.particles.push_back(i);
      piled_[i] = true;
    }
  }
}

/// As if the forces were uniform.
double Contacts::potential(const Island& island, ConstPoints x) const {
  const ConstPoints a(accelerations_);
  double sum = 0;
  for (const std::uint32_t i : island.particles) sum -= model_.mass(i) * glm::dot(a[i], x[i]);
  return sum;
}

/// Returns true if it moved particles apart by enough to make new contacts.
bool Contacts::collide(Island& island, ode::Vector& u, double t, double h, ContactReport& out) {
  const Points x = model_.positions(u);
  const Points v = model_.velocities(u);
  const ConstPoints a(accelerations_);
  const bool late = mode_ == scene::ContactMode::naive;
  geometry_.measure(island.contacts, x, v);
  if (pressed_) impacts_.find_rest_speeds(island, v, a, geometry_.threshold(), late ? h : 0);
  impacts_.resolve(island, v, t, out);
  // Particles that have left a pile keep the slight overlaps that it allows. Lifting them would add energy.
  const auto is_slight = [&](const Contact& c) {
    return c.two_sided || -c.gap <= (c.is_collision() ? tolerance::deepest_overlap * geometry_.size(c)
                                                      : geometry_.sink(c) / 2);
  };
  if (!late && std::ranges::all_of(island.contacts, is_slight)) return false;

  const double before = potential(island, x);
  const double overlap = projection_.positions(island, x);
  if (overlap == 0) return false;
  // Lifting a late ball gives it energy, which is the naive mode's error. Where there are enough to pile up,
  // that would keep them boiling for ever, so there the rebound pays for the lift.
  if (late && model_.scene().contacts.particles && model_.size() > tolerance::most_cluster_contacts) {
    take_energy(
        potential(island, x) - before, island.contacts, [&](const Contact& c) { return c.drive(v); },
        island.particles, dynamics_.mobility(), v);
  }
  out.work += projection_.velocities(island, v);
  out.disturbed = true;
  return overlap > geometry_.threshold() && island.particles.size() > 1;
}

/// An impact leaves up to the threshold of room. What has come to rest sinks that far, so that it does touch.
void Contacts::seat(Cluster& cluster, const Support& before, Points x, ContactReport& out) {
  const auto hovers = [&](const RestingContact& c) {
    return !c.two_sided && c.gap > 0 && !before.any([&](const RowId& old) { return old == c; });
  };
  if (!cluster.watched || std::ranges::none_of(cluster.contacts, hovers) ||
      std::ranges::any_of(cluster.contacts, [](const RestingContact& c) { return c.redundant[0]; }))
    return;
  Island seated{{cluster.contacts.begin(), cluster.contacts.end()}, cluster.particles};
  for (Contact& contact : seated.contacts) contact.two_sided = true;
  const double hovering = potential(seated, x);
  projection_.positions(seated, x);
  // That leaves the slop, which a lone particle can be rid of.
  if (Contact& lone = seated.contacts.front(); seated.contacts.size() == 1 && lone.is_wall())
    x.add(lone.particle, -std::exchange(lone.gap, 0) * lone.normal);
  out.dissipated += hovering - potential(seated, x);
  out.disturbed = true;
  for (std::size_t k = 0; k < cluster.contacts.size(); ++k) cluster.contacts[k].gap = seated.contacts[k].gap;
}

void Contacts::settle(ode::Vector& u, double t, double h, Support& support, ContactReport& out) {
  const Points x = model_.positions(u);
  const Points a(accelerations_);
  geometry_.set_time(t);
  piled_.assign(x.size(), false);
  std::erase_if(support.pile.particles, [&](std::uint32_t i) { return !dynamics_.mobility().moves(i); });
  for (const std::uint32_t i : support.pile.particles) piled_[i] = true;

  find_small_islands(x, support.pile);
  if (small_.empty() && support.empty()) return;
  if (pressed_) dynamics_.free_acceleration(u, t, a);
  // Removing overlaps makes new contacts. A stack would sink through any that it did not know of, so it
  // looks again, a few times. A gas has no weight, and can leave them to the next step.
  for (int round = 1;; ++round) {
    bool moved = false;
    for (Island* const island : small_) moved = collide(*island, u, t, h, out) || moved;
    if (!moved || !pressed_ || round == tolerance::settling_rounds) break;
    find_small_islands(x, support.pile);
  }

  std::vector<Cluster> clusters;
  if (pressed_) {
    if (out.disturbed) dynamics_.free_acceleration(u, t, a);
    // Those that come and go beside a pile are not worth watching.
    const bool few = mode_ == scene::ContactMode::caution && small_.size() <= tolerance::most_watched;
    const bool beside_pile = !support.pile.particles.empty();
    for (Island* const island : small_) {
      const bool watched = few && !(beside_pile && island->contacts.front().is_collision());
      geometry_.measure(island->contacts, x, model_.velocities(u));
      resting_.choose(*island, model_.velocities(u), a, h, watched, clusters, support);
    }
  }
  for (Cluster& cluster : clusters) seat(cluster, support, x, out);
  out.disturbed = out.disturbed || !support.acts_like(clusters);
  support.clusters = std::move(clusters);
}

}  // namespace phasebox::physics
