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

  Verdict judge(Trial& trial) override {
    if (const Verdict verdict = look_ahead(trial); verdict.kind == Verdict::stop) return verdict;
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

  Verdict excuse(const Trial& trial) override { return look_ahead(trial); }

 private:
  /// It looks a little past the step, which may be thrown back before it gets there.
  Verdict look_ahead(const Trial& trial) {
    const auto found = now.dynamics.constraints()->find_kink(now.model.positions(now.state.u),
                                                             now.model.velocities(now.state.u),
                                                             1.5 * std::min(trial.h, now.settings.dt));
    if (!found) return {};
    const auto& [source, kink] = *found;
    if (kink == physics::Kink::cusp)
      return now.stop(Status::stalled,
                      source.name + " comes to a cusp or an end, and the bead has no way on");
    now.warn(
        Mishap::corner,
        {fmt::format("Near t = {:.4g} {} has a corner. Its force there is infinite, so what the bead does "
                     "next is the method's choice. Round it off, as sqrt(x^2 + 0.001) does abs(x).",
                     now.state.t, source.name)});
    return {};
  }
};

}  // namespace

std::unique_ptr<EventSource> constraint_events(Present& now) {
  return now.dynamics.constraints() != nullptr ? std::make_unique<ConstraintEvents>(now) : nullptr;
}

}  // namespace phasebox::step
