#include "step/interventions.hpp"

#include <utility>

namespace phasebox::step {
namespace {

/// The particle takes along what is joined to it.
void drag_through_constraints(Present& now, std::uint32_t particle, const Vec3& to) {
  now.state.inactive.held.reset();
  now.set_taut({});
  now.dynamics.set_inactive(now.state.inactive);
  const physics::Points x = now.model.positions(now.state.u);
  physics::Constraints& constraints = *now.dynamics.constraints();
  if (now.dynamics.mobility().moves(particle)) {
    now.set_taut(constraints.drag(x, particle, to));
  } else if (now.model.fixed(particle)) {
    // A pivot is carried, unless that would tear the linkage.
    const ode::Vector before = now.state.u;
    x.set(particle, to);
    if (constraints.project_positions(x)) now.state.u = before;
  }
}

}  // namespace

void grab(Present& now, std::uint32_t particle, const Vec3& position) {
  LaneState& state = now.state;
  now.jump({Cause::outside, true}, [&] {
    if (now.dynamics.constraints() != nullptr) {
      drag_through_constraints(now, particle, position);
    } else {
      now.model.positions(state.u).set(particle, position);
    }
    if (now.contacts && !now.model.contents().ropes.empty()) {
      // It goes no further than its ropes allow.
      state.inactive.held.reset();
      now.dynamics.set_inactive(state.inactive);
      now.contacts->clear_overlaps(state.u, state.t, false);
    }
    state.inactive.held = particle;
    state.support.clusters.clear();
    now.dynamics.set_inactive(state.inactive);
    now.model.set_velocity(state.u, particle, Vec3(0));
  });
}

void let_go(Present& now, const Vec3& velocity) {
  LaneState& state = now.state;
  if (!state.inactive.held) return;
  now.jump({Cause::outside, true, Jump::Overlaps::all}, [&] {
    const std::uint32_t particle = *std::exchange(state.inactive.held, std::nullopt);
    state.support.clusters.clear();
    now.dynamics.set_inactive(state.inactive);
    now.set_taut({});
    if (now.dynamics.mobility().moves(particle)) now.model.set_velocity(state.u, particle, velocity);
  });
}

void turn_round(Present& now) {
  LaneState& state = now.state;
  now.jump({Cause::script}, [&] {
    const physics::Points v = now.model.velocities(state.u);
    for (std::size_t i = 0; i < v.size(); ++i) {
      if (now.dynamics.mobility().moves(i) || now.model.carried(i)) v.set(i, Vec3(0) - v[i]);
    }
    // A path follows t, which goes on rising.
    if (now.dynamics.carries()) return_to_paths(now);
    for (const auto& place : now.model.variables().places()) {
      if (place.is_velocity) state.u[place.index] = 0 - state.u[place.index];
    }
    // What slid one way is about to slide the other.
    state.support.clusters.clear();
  });
}

void return_to_paths(Present& now) {
  LaneState& state = now.state;
  if (now.dynamics.constraints() == nullptr) return now.dynamics.carry(state.u, state.t);
  const auto project = [&](ode::Vector& u) {
    now.dynamics.constraints()->project_velocities(now.model.positions(u), now.model.velocities(u));
  };
  ode::Vector drift = state.u;
  project(drift);
  drift = state.u - drift;
  now.dynamics.carry(state.u, state.t);
  project(state.u);
  state.u = state.u + drift;
}

}  // namespace phasebox::step
