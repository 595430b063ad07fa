#include "physics/contacts/contacts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/rows/tolerances.hpp"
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
      geometry_(model(), dynamics.mobility(), dynamics.prescribed()),
      overlaps_(geometry_, dynamics.mobility()),
      linkages_(model(), dynamics.mobility(), dynamics.constraints(), geometry_),
      impacts_(dynamics.mobility()),
      rest_(model(), dynamics.mobility(), dynamics.prescribed(), dynamics.constraints()),
      support_forces_(dynamics.mobility(), dynamics.prescribed()),
      sweep_(model(), dynamics.mobility(), geometry_, overlaps_, linkages_),
      position_based_(model(), dynamics.mobility(), geometry_, overlaps_),
      accelerations_(3 * model().size()) {
  support_forces_.set_constraints(dynamics.constraints());
}

/// Lets `change` move the particles, and then mends the linkages. Returns the work of that.
template <class Change>
double Contacts::keeping_linkages(ode::Vector& u, const Change& change) {
  if (!linkages_.all().empty()) unchanged_ = u;
  change();
  if (linkages_.all().empty()) return 0;
  return linkages_.restore(model().positions(unchanged_), model().positions(u), model().velocities(u));
}

std::string Contacts::explain(const Impasse& impasse) const {
  const scene::Scene& scene = model().scene();
  if (impasse.cause == Impasse::Cause::wall_undefined)
    return fmt::format("the motion of \"{}\" is not a finite number", scene.walls[impasse.wall].name);
  const std::string particle = scene::particle_name(scene, impasse.particle);
  if (impasse.cause == Impasse::Cause::wall_jumps) {
    return fmt::format(
        "\"{}\" jumps into \"{}\" in no time. A wall can hit a particle only if its motion is continuous",
        scene.walls[impasse.wall].name, particle);
  }
  return fmt::format("\"{}\" is being crushed: what closes in on it leaves it no room", particle);
}

void Contacts::move(Points x, double t, std::uint32_t particle, const Vec3& to) {
  geometry_.set_time(t);
  x.set(particle, geometry_.stop_at_walls(particle, x[particle], to));
}

void Contacts::clear_overlaps(ode::Vector& u, double t, bool pairs) {
  const Points x = model().positions(u);
  geometry_.set_time(t);
  piled_.assign(x.size(), false);
  constexpr int most_rounds = 16;  // Parting two particles may push one of them into a third.
  keeping_linkages(u, [&] {
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      if (dynamics_.mobility().moves(i)) overlaps_.leave_walls(i, x);
    }
    bool again = pairs || geometry_.rope_count() > 0;
    for (int round = 0; std::exchange(again, false) && round < most_rounds; ++round) {
      geometry_.touching(x, piled_, touching_);
      if (!pairs) std::erase_if(touching_, [](const Contact& c) { return c.obstacle == Obstacle::particle; });
      for (const Island island : islands_.find(touching_, x.size()))
        again = overlaps_.separate(island, x) > 0 || again;
    }
  });
}

void Contacts::project(const Motion& motion, const Support& support, ode::Vector& to, Aftermath& out) {
  out.impasse = geometry_.follow_walls(motion.t, motion.h);
  jolted_.reset();
  if (out.impasse) return;
  for (const Cluster& cluster : support.clusters) {
    const double jolt = support_forces_.project(cluster, motion.t + motion.h, motion.h, geometry_.threshold(),
                                                model().positions(to), model().velocities(to), out);
    if (jolt * motion.h > geometry_.threshold()) jolted_ = cluster.contacts.front().contact;
  }
}

RestChooser::Step Contacts::rest_step(double h, bool halves) const {
  return {h, geometry_.threshold(),
          halves ? std::optional(tolerance::creep * geometry_.threshold() / usual_h_) : std::nullopt};
}

std::optional<Contact> Contacts::change_of_rest(const Motion& motion, const Support& support, bool precise) {
  for (const Cluster& cluster : support.clusters) {
    if (motion.h > cluster.longest_step) return cluster.contacts.front().contact;
  }
  if (!precise) return std::nullopt;
  if (jolted_ || support.empty()) return jolted_;
  const ConstPoints x = model().positions(motion.to);
  const ConstPoints v = model().velocities(motion.to);
  const double creep = rest_step(motion.h, true).creep.value_or(0);
  geometry_.set_time(motion.t + motion.h);
  for (const Cluster& cluster : support.clusters) {
    for (const RestingContact& rest : cluster.contacts) {
      if (geometry_.ran_off(rest.contact, x[rest.contact.particle])) return rest.contact;
      if (!cluster.watched || rest.stuck || rest.heading == Vec3(0)) continue;
      // It should have stuck, or turned round, and has been driven backwards by friction instead.
      Contact now = rest.contact;
      if (rest.motion) now.wall = geometry_.wall_pose(now.index);
      now.measure(now.relative(x));
      const double before = glm::dot(rest.slip, rest.heading);
      if (glm::dot(now.sliding(v), rest.heading) < std::min(before, 0.0) - creep) return now;
    }
  }
  if (std::ranges::none_of(support.clusters, &Cluster::watched)) return std::nullopt;
  // A driving force can rise past the limit and fall again within the step, so it is sampled, as a caution
  // is.
  const int samples = dynamics_.is_driven() ? 4 : 1;
  for (int sample = samples; sample > 0; --sample) {
    if (auto contact = strained(motion, support, static_cast<double>(sample) / samples)) return contact;
  }
  return std::nullopt;
}

std::optional<Contact> Contacts::strained(const Motion& motion, const Support& support, double fraction) {
  const double t = motion.t + fraction * motion.h;
  between_ = (1 - fraction) * motion.from + fraction * motion.to;
  const Points x = model().positions(between_);
  const Points v = model().velocities(between_);
  for (std::uint32_t i = 0; fraction < 1 && i < x.size(); ++i) x.set(i, motion.path(i).at(fraction));
  dynamics_.prescribed().carry(t, x, v);
  const Points a(accelerations_);
  dynamics_.free_acceleration(between_, t, a);
  const RestChooser::Step step = rest_step(motion.h, true);
  for (const Cluster& cluster : support.clusters) {
    if (cluster.watched && rest_.strain(cluster, x, v, t, a, step) * motion.h > step.creep)
      return cluster.contacts.front().contact;
  }
  return std::nullopt;
}

void Contacts::sweep(const Motion& motion, const Support& support, ode::Vector& to, Pile& next,
                     Aftermath& out) {
  const Points a(accelerations_);
  // What a resting particle would have done unsupported. The forces at the start will not do for that: to fly
  // on with them is an explicit step, which stiff springs blow up.
  for (const Cluster& cluster : support.clusters) {
    for (const std::uint32_t i : cluster.particles)
      a.set(i, (model().velocity(motion.to, i) - model().velocity(motion.from, i)) / motion.h);
    for (const RestingContact& rest : cluster.contacts) rest.contact.give(-rest.force, a);
  }
  if (!linkages_.all().empty()) {
    applied_.resize(accelerations_.size());
    dynamics_.applied_acceleration(motion.from, motion.t, Points(applied_));
  }
  const double work = keeping_linkages(to, [&] {
    sweep_.run({motion, support, a, ConstPoints(applied_), usual_h_, mode_ == scene::ContactMode::naive}, to,
               next, out);
  });
  out.work += work;
}

/// Any other island joins the pile: one that is too large to solve exactly, or that touches the pile.
void Contacts::find_small_islands(const ode::Vector& u, Pile& pile) {
  geometry_.touching(model().positions(u), piled_, touching_);
  for (const Linkages::Linkage& linkage : linkages_.all()) {
    if (!touching_.empty()) linkages_.append_links(linkage, model().positions(u), touching_);
  }
  small_.clear();
  for (const Island island : islands_.find(touching_, model().size())) {
    const auto in_pile = [&](const Contact& c) {
      return piled_[c.particle] || (c.is_pair() && piled_[c.other]);
    };
    if (island.size() <= tolerance::most_exact_rows && std::ranges::none_of(island, in_pile)) {
      small_.push_back(island);
      continue;
    }
    for (const Contact& contact : island) {
      for (const std::uint32_t i : {contact.particle, contact.second()}) {
        if (piled_[i] || !dynamics_.mobility().moves(i)) continue;
        piled_[i] = true;
        pile.particles.push_back(i);
      }
    }
  }
}

/// Of the listed particles, as if the forces on them were uniform.
double Contacts::potential(const ode::Vector& u) const {
  double sum = 0;
  for (const std::uint32_t i : particles_)
    sum -= model().mass(i) * glm::dot(ConstPoints(accelerations_)[i], model().positions(u)[i]);
  return sum;
}

/// Returns true if it moved particles apart by enough to make new contacts.
bool Contacts::collide(ode::Vector& u, double t, double h, Aftermath& out) {
  const Points v = model().velocities(u);
  const bool late = mode_ == scene::ContactMode::naive;
  bool made_contacts = false;
  for (const Island island : small_) {
    linkages_.measure(island, model().positions(u), v);
    if (pressed_)
      impacts_.find_rest_speeds(island, v, Points(accelerations_), geometry_.threshold(), late ? h : 0);
    impacts_.resolve(island, v, t, out);
    // Particles that have left a pile keep the slight overlaps that it allows. Lifting them would add energy.
    const auto is_slight = [&](const Contact& c) {
      if (c.obstacle != Obstacle::particle) return -c.gap <= geometry_.sink(c) / 2;
      return -c.gap <=
             tolerance::deepest_overlap * std::min(model().radius(c.particle), model().radius(c.other));
    };
    if (!late && std::ranges::all_of(island, is_slight)) continue;
    list_particles(island, particles_);
    const double before = potential(u);
    const double overlap = overlaps_.separate(island, model().positions(u));
    // Lifting a late ball gives it energy, which is the naive mode's error. Where there are enough to pile
    // up, that would keep them boiling for ever, so there the rebound pays for the lift.
    const double lift = potential(u) - before;
    if (late && lift > 0 && model().scene().contacts.particles &&
        model().size() > tolerance::most_cluster_contacts)
      impacts_.take_back(island, v, lift);
    out.disturbed = out.disturbed || overlap > 0;
    made_contacts =
        made_contacts || (overlap > geometry_.threshold() && island.size() > 1 && !island.front().is_wall());
  }
  return made_contacts;
}

void Contacts::settle(ode::Vector& u, double t, double h, Support& support, Aftermath& out) {
  const Points a(accelerations_);
  geometry_.set_time(t);
  piled_.assign(model().size(), false);
  std::erase_if(support.pile.particles, [&](std::uint32_t i) { return !dynamics_.mobility().moves(i); });
  for (const std::uint32_t i : support.pile.particles) piled_[i] = true;

  find_small_islands(u, support.pile);
  if (small_.empty() && support.empty()) return;
  if (pressed_) dynamics_.free_acceleration(u, t, a);
  // Removing overlaps makes new contacts. A stack would sink through any that it did not know of, so it
  // looks again, a few times. A gas has no weight, and can leave them to the next step.
  constexpr int most_rounds = 6;
  const double work = keeping_linkages(u, [&] {
    for (int round = 1; collide(u, t, h, out) && pressed_ && round < most_rounds; ++round)
      find_small_islands(u, support.pile);
  });
  out.work += work;

  std::vector<Cluster> clusters;
  if (pressed_) {
    if (out.disturbed) dynamics_.free_acceleration(u, t, a);
    // Landing on a change of rest halves everybody's step some ten times. That is worth it for a few dozen
    // groups, but not for the hundreds of a cloth, nor for those that come and go beside a pile.
    const bool few = mode_ == scene::ContactMode::caution && small_.size() <= 64;
    const bool beside_pile = !support.pile.particles.empty();
    for (const Island island : small_) {
      const bool watched = few && !(beside_pile && island.front().obstacle == Obstacle::particle);
      linkages_.measure(island, model().positions(u), model().velocities(u));
      for (Contact& contact : island) contact.measure(contact.relative(model().positions(u)));
      rest_.choose(island, model().velocities(u), a, rest_step(h, watched), clusters, support.pile.particles);
    }
  }
  out.disturbed = out.disturbed || !support.acts_like(clusters);
  support.clusters = std::move(clusters);
}

}  // namespace phasebox::physics
