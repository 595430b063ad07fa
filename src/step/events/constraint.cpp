// Rods and wires, besides the forces that are part of the equation: each trial is put back on them.

#include <fmt/format.h>

#include "step/present.hpp"

namespace phasebox::step {
namespace {

class ConstraintEvents final : public EventSource {
 public:
  using EventSource::EventSource;

  void enter(bool fresh) override {
    now.set_taut({});
    // Drift is the lesson of the other ways, so they keep theirs.
    if (fresh ? now.dynamics.carries() : now.dynamics.projects() || now.method.keeps_constraints)
      now.return_to_constraints();
  }

  /// It looks a little past the step, which may be thrown back before it gets to a cusp. Steps close in on a
  /// corner.
  double next_stop(double end) override {
    const double h = std::min(end - now.state.t, now.settings.dt);
    const auto found = now.dynamics.constraints()->find_kink(
        now.model.positions(now.state.u), now.model.velocities(now.state.u), look_ahead * h);
    if (!found) return end;
    const auto& [source, kink] = *found;
    if (kink.is_cusp) {
      now.stop(Status::stalled, source.name + " comes to a cusp or an end, and the bead has no way on");
    } else if (kink.time > at_corner * now.settings.dt && !now.reached(now.state.t + kink.time)) {
      return std::min(end, now.state.t + tolerances::approach * kink.time);
    } else {
      turn(source, kink);
    }
    return end;
  }

  Verdict judge(Trial& trial) override {
    if (!now.running()) return {Verdict::stop};
    if (now.method.position_based) return {};
    const bool projects = now.dynamics.projects();
    const std::optional<physics::Breach> breach =
        projects ? now.dynamics.project(trial.u)
                 : now.dynamics.constraints()->find_degenerate(now.model.positions(trial.u));
    // A slope kept for the next step is from before the projection. A two-step method cannot do without its
    // own.
    if (projects && !now.method.remembers()) now.state.memory.forget();
    if (!breach) return {};
    if (now.method.adaptive() && !trial.last_chance) return {Verdict::halve};
    return now.stop(Status::stalled, breach->why + (projects ? "; if they can, the step is too long" : ""));
  }

  /// Blows leave a chain in a zigzag, and each time that pulls straight it snaps, almost in no time. So once
  /// something has been hit, a step that has no solution gets a few halvings.
  Verdict excuse(const Trial& trial) override {
    const bool struck = now.contacts && now.state.counts.events > 0 && trial.failure != nullptr;
    const bool may_halve = trial.h > physics::tolerance::shortest_held * now.settings.dt;
    return {struck && may_halve ? Verdict::halve : Verdict::clear};
  }

 private:
  static constexpr double look_ahead = 1.5;  ///< In steps.
  static constexpr double at_corner =
      1e-6;  ///< Of dt. A bead is set a few times that far along the next arm.

  void turn(const physics::ConstraintSource& source, const physics::Kink& kink) {
    const double kinetic = now.slope().tally.kinetic;
    now.jump({Cause::motion, true}, [&] {
      now.model.positions(now.state.u)
          .set(kink.particle, kink.place + 4 * at_corner * now.settings.dt * kink.velocity);
      now.model.set_velocity(now.state.u, kink.particle, kink.velocity);
    });
    if (now.slope().tally.kinetic > (1 - 100 * at_corner) * kinetic) return;
    now.warn(Mishap::corner,
             {fmt::format(
                 "At t = {:.4g} {} has a corner, which jerks the bead's rods and so takes energy. Round it "
                 "off, as sqrt(x^2 + 0.001) does abs(x).",
                 now.state.t, source.name)});
  }
};

}  // namespace

std::unique_ptr<EventSource> constraint_events(Present& now) {
  return now.dynamics.constraints() != nullptr ? std::make_unique<ConstraintEvents>(now) : nullptr;
}

}  // namespace phasebox::step
