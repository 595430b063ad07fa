// A carried particle whose path changes its velocity, or its place, in no time. A step ends there.

#include <fmt/format.h>

#include "base/text.hpp"
#include "physics/jolts.hpp"
#include "scene/particles.hpp"
#include "step/interventions.hpp"

namespace phasebox::step {
namespace {

class PathEvents final : public EventSource {
 public:
  explicit PathEvents(Present& present)
      : EventSource(present), finder_(now.model, now.dynamics.mobility(), now.dynamics.prescribed()) {}

  double next_stop(double end) override {
    ahead_ = finder_.first(now.state.t, end);
    if (ahead_ && now.reached(ahead_->before - tolerances::instant(0, now.next_h()))) pass();
    return ahead_ ? ahead_->before : end;
  }

  void respond(const Trial& /*trial*/) override {
    if (ahead_ && now.reached(ahead_->before)) pass();
  }

 private:
  void pass() {
    const physics::Jolt jolt = *std::exchange(ahead_, std::nullopt);
    const scene::Scene& scene = now.model.scene();
    now.slope();  // For the energy before it.
    now.state.t = std::max(now.state.t, std::min(jolt.after, now.until));
    now.jump(
        {Cause::motion, jolt.leaper.has_value(), jolt.leaper ? Jump::Overlaps::all : Jump::Overlaps::stay},
        [&] {
          const ode::Vector before = now.state.u;
          return_to_paths(now);
          if (jolt.leaper && now.dynamics.depends_on_velocity()) kick_through_dampers(before);
        });
    if (!jolt.leaper || (now.dynamics.constraints() == nullptr && !scene.contacts.particles)) return;
    now.warn(
        Mishap::path_jump,
        {fmt::format("At t = {:.4g} the path of {} jumps. A rod or a contact would feel an infinite speed "
                     "there, which is left out. Make the path continuous, as a steep tanh is.",
                     now.state.t, base::in_quotes(scene::particle_name(scene, *jolt.leaper)))});
  }

  /// A damper's force is in proportion to the speed, so it gives the same impulse however quick the move.
  /// That is the force of a move that takes one unit of time, averaged along the way.
  void kick_through_dampers(const ode::Vector& before) {
    constexpr int pieces = 64;
    ode::Vector move, u, a(3 * now.model.size()), kick(a.size());
    move = now.state.u - before;
    for (int k = 0; k < pieces; ++k) {
      u = before + (k + 0.5) / pieces * move;
      for (const double speed : {0.5, -0.5}) {
        for (const auto& [i, motion] : now.dynamics.prescribed().carried())
          now.model.set_velocity(u, i, speed * now.model.positions(move)[i]);
        now.dynamics.applied_acceleration(u, now.state.t, physics::Points(a));
        kick = kick + 2 * speed / pieces * a;
      }
    }
    for (std::size_t i = 0; i < now.model.size(); ++i) {
      if (now.dynamics.mobility().moves(i))
        now.model.velocities(now.state.u).add(i, physics::Points(kick)[i]);
    }
  }

  physics::JoltFinder finder_;
  std::optional<physics::Jolt> ahead_;
};

}  // namespace

std::unique_ptr<EventSource> path_events(Present& now) {
  return now.dynamics.carries() ? std::make_unique<PathEvents>(now) : nullptr;
}

}  // namespace phasebox::step
