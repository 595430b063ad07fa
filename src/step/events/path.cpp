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
        [&] { return_to_paths(now); });
    const bool speed_is_felt =
        now.model.contents().has_dampers || now.dynamics.constraints() != nullptr || scene.contacts.particles;
    if (!jolt.leaper || !speed_is_felt) return;
    now.warn(Mishap::path_jump,
             {fmt::format(
                 "At t = {:.4g} the path of {} jumps. A damper, rod or contact would feel an infinite speed "
                 "there, which is left out. Make the path continuous, as a steep tanh is.",
                 now.state.t, base::in_quotes(scene::particle_name(scene, *jolt.leaper)))});
  }

  physics::JoltFinder finder_;
  std::optional<physics::Jolt> ahead_;
};

}  // namespace

std::unique_ptr<EventSource> path_events(Present& now) {
  return now.dynamics.carries() ? std::make_unique<PathEvents>(now) : nullptr;
}

}  // namespace phasebox::step
