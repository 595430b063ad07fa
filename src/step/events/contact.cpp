// Walls, ropes and colliding particles: within a trial, and between steps.

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/particles.hpp"
#include "step/present.hpp"

namespace phasebox::step {
namespace {

std::string name_of(const physics::Impact& impact, const scene::Scene& scene) {
  if (impact.obstacle == physics::Obstacle::wall) return scene.walls[impact.index].name;
  if (impact.obstacle == physics::Obstacle::rope) return "the end of its rope";
  return scene::particle_name(scene, impact.particle) + ", " + scene::particle_name(scene, impact.other);
}

class ContactEvents final : public EventSource {
 public:
  explicit ContactEvents(Present& present)
      : EventSource(present),
        contacts_(now.contacts.emplace(now.dynamics, now.settings.contacts, now.settings.dt)) {
    if (!now.method.position_based) return;
    now.dynamics.set_contact_sweep(
        [this](const ode::Sweep& sweep, physics::ConstPoints before, physics::Points x) {
          contacts_.position_based().relax(sweep, now.state.support.pile, before, x);
        });
  }

  /// Moves the particles out of the walls and each other.
  void enter(bool /*fresh*/) override {
    const scene::Scene& scene = now.model.scene();
    ode::Vector cleared = now.state.u;
    contacts_.clear_overlaps(cleared, now.state.t, false);
    for (std::uint32_t i = 0; i < now.model.size() && !now.has_had(Mishap::displaced); ++i) {
      const double distance =
          glm::distance(now.model.positions(now.state.u)[i], now.model.positions(cleared)[i]);
      if (!(distance > 4 * now.model.radius(i) + 100 * scene.contacts.threshold)) continue;
      now.warn(
          Mishap::displaced,
          {fmt::format("{} was deep inside a wall, or outside a hollow ball, so it has been moved by {:.3g}.",
                       base::in_quotes(scene::particle_name(scene, i)), distance)});
    }
    contacts_.clear_overlaps(now.state.u, now.state.t, scene.contacts.particles);
  }

  Verdict judge(Trial& trial) override {
    const physics::Motion motion{now.state.u, trial.u, now.state.t, trial.h};
    const physics::Support& support = now.state.support;
    const bool piled = !support.pile.particles.empty();
    next_pile_.clear();
    bool sweeps = false;
    if (now.method.position_based) {
      contacts_.position_based().report(motion, next_pile_, trial.contacts);
    } else {
      contacts_.resting().project(motion, support, trial.u, trial.contacts);
      if (trial.contacts.failure) return give_up(trial.contacts);
      const bool cautious = now.settings.contacts == scene::ContactMode::caution;
      // Something in a pile is always about to hit something, so beside one, impacts are swept in every mode.
      // So are those that halving has failed to catch: they still may not pass through.
      sweeps = piled || now.settings.contacts == scene::ContactMode::swept ||
               (cautious && (trial.last_chance || halves_too_often()));
      std::optional<physics::Contact> reason;
      if (cautious && !sweeps) reason = contacts_.sweep().first_hit(motion, support);
      if (cautious && !reason && !trial.last_chance)
        reason = contacts_.resting().find_change(motion, support, !halves_too_often());
      if (reason) {
        ++now.state.contact_halvings.trials;
        now.note_rejection(trial, {.cause = Rejection::contact, .value = reason->gap}, reason->particle);
        return {Verdict::halve};
      }
    }
    trial.exchange = now.system.exchanges_energy() && !piled ? now.ledger.over(now.curve(trial)) : Exchange{};
    if (sweeps) sweep(trial, motion);
    if (trial.contacts.failure) return give_up(trial.contacts);
    // A method can make friction push a particle on. That is its error, and no negative loss.
    if (support.rubs()) trial.exchange->dissipated = std::max(trial.exchange->dissipated, 0.0);
    return {};
  }

  Verdict excuse(const Trial& trial) override {
    if (trial.failure == nullptr || !now.state.support.pile_up_curved()) return {};
    now.disturb();
    return {Verdict::again};
  }

  void respond(const Trial& trial) override {
    if (trial.contacts.disturbed) now.state.memory.forget();
    std::swap(now.state.support.pile, next_pile_);
    book(trial.contacts);
  }

  /// Resolves impacts, and chooses the resting contacts.
  void settle() override {
    LaneState& state = now.state;
    if (!now.jumped && (contacts_.sweeps_suffice() || now.method.position_based)) return;
    if (now.method.position_based) {
      // Its sweeps would turn an overlap that came from outside into speed.
      contacts_.clear_overlaps(state.u, state.t, now.model.scene().contacts.particles);
      return now.disturb();
    }
    between_.clear();
    const bool is_watched = !now.model.scene().cautions.empty();
    ode::Vector& u = is_watched ? settled_ = state.u : state.u;
    state.work += declared_energy_change(
        u, state.t, [&] { contacts_.settle(u, state.t, now.next_h(), state.support, between_); });
    if (is_watched && !between_.impacts.empty()) now.announce(Cause::arrival, [&] { return close_gaps(); });
    now.announce(Cause::motion, [&] {
      if (is_watched) state.u.swap(settled_);
      if (between_.disturbed) now.disturb();
      book(between_);
      return between_.disturbed;
    });
    if (between_.failure) give_up(between_);
  }

 private:
  Verdict give_up(const physics::ContactReport& report) {
    return now.stop(Status::stalled, contacts_.explain(*report.failure));
  }

  /// An impact is resolved just short of the surface, but `y <= 0` must see it touch.
  bool close_gaps() {
    for (const physics::Impact& impact : between_.impacts)
      now.model.positions(now.state.u).add(impact.particle, -std::max(impact.gap, 0.0) * impact.normal);
    return true;
  }

  /// Each impact costs the caution mode some twenty trials of the whole scene. In a rattling heap that would
  /// hold the clock still, so beyond this much work for half a dt, the step is swept instead.
  bool halves_too_often() {
    return now.state.contact_halvings.at(now.state.t, now.settings.dt / 2) >
           std::max<std::size_t>(300, 100'000 / std::max<std::size_t>(now.model.size(), 1));
  }

  template <class Change>
  double declared_energy_change(ode::Vector& u, double t, const Change& change) {
    const double before = now.dynamics.declared_energy(u, t);
    change();
    return now.dynamics.declared_energy(u, t) - before;
  }

  /// The method's own path may run through a wall, so the powers along it are not those of the real one.
  void sweep(Trial& trial, const physics::Motion& motion) {
    const bool piled = !now.state.support.pile.particles.empty();
    const bool mends_work = now.dynamics.is_driven() && !piled;
    if (mends_work) unswept_ = trial.u;
    const double declared = declared_energy_change(trial.u, trial.end, [&] {
      contacts_.sweep().run(motion, now.state.support, trial.u, next_pile_, trial.contacts);
    });
    trial.slope_known = trial.slope_known && !trial.contacts.disturbed;
    const auto up_to = [&](const ode::Vector& end) {
      return now.ledger.by_mean_velocity(now.state.u, end, now.state.t, trial.h);
    };
    if (piled && now.system.exchanges_energy()) trial.exchange = up_to(trial.u);
    if (mends_work && trial.contacts.disturbed)
      trial.exchange->work += up_to(trial.u).work - up_to(unswept_).work;
    trial.exchange->work += declared;
  }

  void book(const physics::ContactReport& report) {
    if (report.overlap > 0.2 && !now.has_had(Mishap::overlap)) {
      now.warn(Mishap::overlap,
               {fmt::format(
                   "At t = {:.4g} the sweeps left particles overlapping by {:.0f} % of a radius, so some may "
                   "pass through others. Take smaller steps.",
                   now.state.t, 100 * report.overlap)});
    }
    // A real contact never gives energy. If a solver did, that stays in plain view as the method's error.
    now.state.dissipated += std::max(report.dissipated, 0.0);
    now.state.work += report.work;
    for (const physics::Impact& impact : report.impacts) {
      const bool collision = impact.obstacle == physics::Obstacle::particle;
      Event event{impact.t, collision ? EventKind::collision : EventKind::wall, "", impact.gap,
                  impact.particle};
      event.turn = impact.turn;
      if (now.events.size() < Present::most_events) event.name = name_of(impact, now.model.scene());
      now.log(std::move(event));
    }
  }

  physics::Contacts& contacts_;
  physics::ContactReport between_;
  physics::Pile next_pile_;
  ode::Vector unswept_, settled_;
};

}  // namespace

std::unique_ptr<EventSource> contact_events(Present& now) {
  return now.model.has_contacts() ? std::make_unique<ContactEvents>(now) : nullptr;
}

}  // namespace phasebox::step
