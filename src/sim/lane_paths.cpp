// What a lane does when a carried particle changes its motion in no time.

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/particles.hpp"
#include "sim/lane.hpp"

namespace phasebox::sim {

/// The jolt that the coming step must end on. One that is due already is passed first.
std::optional<physics::Jolt> Lane::next_jolt(double until) {
  // Rounding can split one jolt into a few.
  for (int count = 0; jolts_ && running() && count < 8; ++count) {
    if (reached(until)) break;
    // A last stage is at t + h, which rounding can put just past the step's end.
    const double end = plan(next_h(), until).end;
    const std::optional<physics::Jolt> jolt = jolts_->first(state_.t, std::min(end + slack(end) / 2, until));
    if (!jolt || !reached(jolt->before - 1e-12 * next_h())) return jolt;
    pass(*jolt, until);
  }
  return std::nullopt;
}

void Lane::pass(const physics::Jolt& jolt, double until) {
  const scene::Scene& scene = model_->scene();
  if (cautions_) cautions_->before_jump({state_.u, state_.variables, state_.t});
  intervene([&] {
    state_.t = std::max(state_.t, std::min(jolt.after, until));
    return_to_paths();
    if (jolt.leaper) return_to_constraints();
    if (jolt.leaper && contacts_) contacts_->clear_overlaps(state_.u, state_.t, scene.contacts.particles);
  });
  respond_to_jump();
  const bool speed_is_felt =
      model_->contents().has_dampers || dynamics_.constraints() != nullptr || scene.contacts.particles;
  if (!jolt.leaper || !speed_is_felt || state_.missed) return;
  state_.missed = {
      fmt::format("At t = {:.4g} the path of {} jumps. A damper, rod or contact would feel an infinite speed "
                  "there, which "
                  "is left out. Make the path continuous, as a steep tanh is.",
                  state_.t, base::in_quotes(scene::particle_name(scene, *jolt.leaper)))};
}

/// Puts the carried particles right. Rods pass their change of velocity on, and keep what drift they had.
void Lane::return_to_paths() {
  if (dynamics_.constraints() == nullptr) return dynamics_.carry(state_.u, state_.t);
  const auto project = [&](ode::Vector& u) {
    dynamics_.constraints()->project_velocities(model_->positions(u), model_->velocities(u));
  };
  ode::Vector drift = state_.u;
  project(drift);
  drift = state_.u - drift;
  dynamics_.carry(state_.u, state_.t);
  project(state_.u);
  state_.u = state_.u + drift;
}

}  // namespace phasebox::sim
