// What a lane does about rods and wires, besides the forces that are part of its equation.

#include <fmt/format.h>

#include <algorithm>

#include "sim/lane.hpp"

namespace phasebox::sim {

physics::Enforcement enforcement_of(const scene::Lane& settings, const integrators::Method& method) {
  if (method.keeps_constraints) return {.by_method = true, .position_based = method.position_based};
  const bool feeds_back = settings.constraints == scene::ConstraintMode::baumgarte;
  return {settings.constraints, feeds_back ? settings.feedback : 0, settings.penalty};
}

/// Sets which particles taut rods hold still: those that the scene starts with, and `more`.
void Lane::set_taut(std::vector<std::uint32_t> more) {
  if (dynamics_.constraints() != nullptr)
    more.insert(more.end(), model_->taut().begin(), model_->taut().end());
  if (more.empty() && state_.inactive.taut.empty()) return;
  state_.inactive.taut = std::move(more);
  for (const std::uint32_t i : state_.inactive.taut) model_->set_velocity(state_.u, i, Vec3(0));
  dynamics_.set_inactive(state_.inactive);
}

/// Makes a change from outside act through the rods.
void Lane::return_to_constraints() {
  if (dynamics_.constraints() == nullptr) return;
  if (const auto breach = dynamics_.project(state_.u); breach && running())
    stop(Status::stalled, breach->why);
}

/// The particle goes as near to the place as the constraints allow, and takes along what is joined to it.
void Lane::drag_through_constraints(std::uint32_t particle, const Vec3& to) {
  state_.inactive.held.reset();
  set_taut({});
  dynamics_.set_inactive(state_.inactive);
  const physics::Points x = model_->positions(state_.u);
  physics::Constraints& constraints = *dynamics_.constraints();
  if (dynamics_.mobility().moves(particle)) {
    set_taut(constraints.drag(x, particle, to));
  } else if (model_->fixed(particle)) {
    // A pivot is carried, unless that would tear the linkage.
    const ode::Vector before = state_.u;
    x.set(particle, to);
    if (constraints.project_positions(x)) state_.u = before;
  }
}

/// It looks a little past the step, which may be thrown back before it gets there.
void Lane::look_for_corner(const Trial& trial) {
  if (state_.missed) return;
  const auto source = dynamics_.constraints()->find_corner(
      model_->positions(state_.u), model_->velocities(state_.u), 1.5 * std::min(trial.h, settings_.dt));
  if (!source) return;
  state_.missed = {
      fmt::format("Near t = {:.4g} {} has a corner. Its force there is infinite, so what the bead does "
                  "next is the method's choice. Round it off, as sqrt(x^2 + 0.001) does abs(x).",
                  state_.t, source->name)};
}

Lane::Decision Lane::meet_constraints(Trial& trial) {
  physics::Constraints* const constraints = dynamics_.constraints();
  if (constraints == nullptr || method_.position_based) return Decision::accept;
  const std::optional<physics::Breach> breach = dynamics_.projects()
                                                    ? dynamics_.project(next_)
                                                    : constraints->find_degenerate(model_->positions(next_));
  if (dynamics_.projects()) {
    next_slope_known_ = false;
    // A slope kept for the next step is from before the projection. A two-step method cannot do without its
    // own.
    if (!method_.remembers()) state_.memory.forget();
  }
  if (!breach) return Decision::accept;
  if (method_.adaptive() && !trial.last_chance) return Decision::halve;
  return stop(Status::stalled,
              breach->why + (dynamics_.projects() ? "; if they can, the step is too long" : ""));
}

}  // namespace phasebox::sim
