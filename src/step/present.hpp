#pragma once

// A lane as it stands between two steps, and the few ways in which its event sources may change that.

#include <functional>

#include "integrators/method.hpp"
#include "physics/contacts/contacts.hpp"
#include "step/event.hpp"
#include "step/held_system.hpp"
#include "step/sizes.hpp"

namespace phasebox::step {

/// How a lane with these settings holds rods and wires.
physics::Enforcement enforcement_of(const scene::Lane& settings, const integrators::Method& method);

/// True if its steps end wherever a typed force jumps.
inline bool lands_on_switches(const scene::Lane& settings, const integrators::Method& method) {
  return settings.switches.value_or(method.adaptive());
}

/// A change of the state in no time, and what must be put right after it.
struct Jump {
  enum class Overlaps { stay, with_walls, all };

  Cause cause = Cause::script;
  bool constraints = false;
  Overlaps overlaps = Overlaps::stay;
};

class Present {
 public:
  static constexpr std::size_t most_events = 10'000;

  Present(std::shared_ptr<const physics::Model> of, scene::Lane lane, integrators::Method by);

  bool running() const { return state.status == Status::ok && !state.finished; }
  bool reached(double t) const { return state.t >= t - slack(t); }
  /// Two times that differ by less than this are the same time, apart from rounding.
  double slack(double t) const;
  double next_h() const { return method.adaptive() ? next_adaptive_h() : settings.dt; }

  /// f at the state, and at a trial's end. Each is worked out when it is first wanted.
  const physics::Slope& slope();
  Curve curve(Trial& trial);
  physics::Heading heading() { return {state.u, slope().du, state.t, state.variables}; }
  physics::Heading point() const { return {state.u, {}, state.t, state.variables}; }
  double energy() { return dynamics.energy(state.u, state.t, slope()); }

  /// The one way to change the state from outside the equations. The energy that it adds is booked as work.
  void jump(const Jump& kind, const std::function<void()>& change);
  void take(const Effect& effect, Cause cause);

  /// Only tells the sources, for a change that keeps its own accounts. `change` says if there was one.
  void announce(Cause cause, const std::function<bool()>& change);

  /// The state or the equation has changed: the known slope and the method's memory no longer belong to it.
  void disturb();

  /// Puts the state back on its rods and wires; and sets which particles taut rods hold, beside the scene's
  /// own.
  void return_to_constraints();
  void set_taut(std::vector<std::uint32_t> more);

  Verdict stop(Status status, std::string_view why);
  void finish(std::string_view by);
  void log(Event event);
  void note_rejection(const Trial& trial, RejectedTrial note, std::optional<std::uint32_t> particle);
  bool has_had(Mishap mishap) const { return state.mishaps.contains(mishap); }
  void warn(Mishap mishap, Warning warning) { state.mishaps.emplace(mishap, std::move(warning)); }

  const std::shared_ptr<const physics::Model> shared_model;
  const physics::Model& model;
  const scene::Lane settings;
  const integrators::Method method;

  LaneState state;
  physics::Dynamics dynamics;
  Script script;
  Sizes sizes;
  Balance balance;
  HeldSystem system;
  Ledger ledger;
  std::optional<physics::Contacts> contacts;
  std::vector<std::unique_ptr<EventSource>> sources;

  physics::Slope known_slope;
  bool slope_known = false;
  double until = HUGE_VAL;  ///< Nothing later may be evaluated.
  bool jumped = false;      ///< While it settles: there has been more than a step since it last did.

  std::optional<std::vector<Warning>> unsuited;  ///< Those that never change, once they have been wanted.
  std::vector<Event> events;
  int halvings = 0;  ///< Of the step that is being answered.
  std::vector<RejectedTrial> rejected;
  std::uint32_t focus = 0;

 private:
  double next_adaptive_h() const;
};

}  // namespace phasebox::step
