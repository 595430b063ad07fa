#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "integrators/method.hpp"
#include "physics/contacts/contacts.hpp"
#include "physics/jolts.hpp"
#include "sim/cautions.hpp"
#include "sim/jumps.hpp"
#include "sim/lane_state.hpp"
#include "sim/ledger.hpp"
#include "sim/scales.hpp"
#include "sim/trace.hpp"

namespace phasebox::sim {

/// How a lane with these settings holds rods and wires.
physics::Enforcement enforcement_of(const scene::Lane& settings, const integrators::Method& method);

/// One method running its own copy of a scene. The method proposes each step, and the lane accepts or
/// rejects it. lane_step.cpp has that loop, and lane.cpp the changes that come from outside.
class Lane {
 public:
  static constexpr std::size_t most_events = 10'000;

  /// Throws std::invalid_argument if there is no such method, or it cannot run this scene.
  Lane(const std::shared_ptr<const physics::Model>& model, const scene::Lane& settings);
  Lane(std::shared_ptr<const physics::Model> model, scene::Lane settings, integrators::Method method);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  /// Takes one accepted step, shortened only to land on `until`. False if it took none: it has arrived,
  /// diverged or stalled.
  bool step(double until = std::numeric_limits<double>::infinity());
  void run_until(double t);

  /// True if it is at or beyond t, give or take rounding.
  bool reached(double t) const { return state_.t >= t - slack(t); }
  bool running() const { return state_.status == Status::ok; }

  const LaneState& state() const { return state_; }
  void restore(const LaneState& state);

  /// Goes on from a state that another method or model left, whose energy was `energy_before`.
  /// The difference is booked as work.
  void take_over(LaneState state, double energy_before);

  /// Restarts the energy ledger and the counts of steps from the present state.
  void start_afresh();

  void hold(std::uint32_t particle, const Vec3& position);
  void release(const Vec3& velocity);

  /// Turns every velocity round. Time goes on rising.
  void reverse();

  Energy energy();
  /// The largest distance from a rod's length or a wire; none in a scene that has none.
  std::optional<double> constraint_error() const { return dynamics_.constraint_error(state_.u); }
  Vec3 position(std::size_t i) const { return model_->positions(state_.u)[i]; }
  Vec3 velocity(std::size_t i);
  Vec3 acceleration(std::size_t i);  ///< Zero for a tracer.
  /// At a state between two steps. Valid until the lane is next asked to step or to show itself.
  physics::ConstPoints velocities_at(const ode::Vector& u, double t) { return dynamics_.velocities(u, t); }
  bool present(std::size_t i) const { return dynamics_.mobility().present(i); }

  /// Loads the present state into a scope of the same scene.
  void show(physics::Scope& scope);

  /// The same for a state between two steps.
  void show(physics::Scope& scope, const ode::Vector& u, double t) {
    scope.load_variables(state_.variables);
    dynamics_.show(scope, u, t);
  }

  const scene::Lane& settings() const { return settings_; }
  const integrators::Method& method() const { return method_; }
  const physics::Model& model() const { return *model_; }
  /// The equation as the next step will see it, resting contacts included.
  ode::System& system() {
    if (!state_.settled) settle();
    return dynamics_;
  }
  double next_h() const;
  const ode::Options& options() const { return options_; }

  /// Reasons to doubt the run so far. Before it has run, the second adds what may go wrong.
  std::vector<Warning> warnings();
  std::vector<Warning> foreseen_warnings();

  bool has_switches() { return jumps_ && jumps_->switches().size() > 0; }

  /// The events since the last call, up to most_events.
  std::vector<Event> take_events() { return std::exchange(events_, {}); }

  /// The trials that were rejected on the way to the last step. Each shows the move of the particle that
  /// caused the rejection, or else of the particle `focus`.
  const std::vector<RejectedTrial>& rejected() const { return rejected_; }
  void set_focus(std::uint32_t focus) { focus_ = focus; }

 private:
  struct Trial {
    double h = 0;
    double end = 0;
    bool whole = false;  ///< A full step, on the time grid.
    int halvings = 0;
    bool last_chance = false;  ///< It cannot be halved again.
    double proposal = 0;       ///< What an adaptive method would try next.
    double aim = 0;            ///< Not 0 if it was shortened to this, for a switch.
    bool crosses = false;      ///< It is the very short step across a switch.
    Exchange exchange;
    Changes changes;
  };

  /// What the settings are measured against.
  struct Sizes {
    Scales scales;
    std::optional<double> room;
    std::vector<double> cautions;
    std::optional<double> potential_jump;  ///< The distance at which a typed potential has one.
  };

  enum class Decision { accept, halve, shrink, aim, stop };

  /// A lane has diverged beyond this. Squares and cubes of it are still finite, so its energy can be shown.
  static bool bounded(ode::ConstSpan values) { return ode::max_norm(values) <= 1e100; }

  double slack(double t) const;
  Trial plan(double h, double until) const;
  Decision attempt(Trial& trial);
  Decision integrate(Trial& trial);
  Decision meet_failure(const Trial& trial, const char* failure);
  Decision meet_constraints(Trial& trial);
  void look_for_corner(const Trial& trial);
  Decision meet_walls(Trial& trial);
  void set_up_contacts();
  void make_room();
  bool halves_too_often();
  void sweep(Trial& trial, const physics::Motion& motion);
  Decision stop_unbounded();
  Decision consult_cautions(Trial& trial);
  void accept(Trial& trial);
  void respond(const Trial& trial);
  void respond_to_jump();
  Changes fire(const Crossing& crossing, double h, int halvings);
  void take_effect(const Changes& changes);
  void settle();
  void set_taut(std::vector<std::uint32_t> more);
  void return_to_constraints();
  void drag_through_constraints(std::uint32_t particle, const Vec3& to);
  void emit();
  void book_contacts(int halvings);
  void note_rejection(const Trial& trial, RejectedTrial note, std::optional<std::uint32_t> particle);
  bool makes_headway();
  Decision stop(Status status, std::string_view why);

  std::optional<physics::Jolt> next_jolt(double until);
  void pass(const physics::Jolt& jolt, double until);
  void return_to_paths();

  void set_up_switches();
  void watch_stages();
  Decision meet_switches(Trial& trial);
  Decision keep_stages_off_switches(Trial& trial, double instant);
  double leap_error() const;
  void note_switches(const Trial& trial);
  void look_for_missed(const Trial& trial);
  void check_for_chatter();
  std::optional<std::string> sticking(double reach);
  int samples_for(double h) const;
  const Sizes& sizes();
  void check_energy(std::vector<Warning>& warnings);

  const physics::Slope& slope();
  Curve trial_curve(const Trial& trial);
  double total_energy() { return dynamics_.energy(state_.u, state_.t, slope()); }

  /// Call when the state has jumped: the known slope and the method's memory no longer belong to it.
  void disturb();

  /// True if that changed anything.
  bool round_to_precision(ode::Vector& u) const;

  /// Lets contacts alter the state `u` at the time t, and returns what that did to the declared energy.
  template <class Change>
  double declared_energy_change(ode::Vector& u, double t, const Change& change) {
    const double before = dynamics_.declared_energy(u, t);
    change();
    return dynamics_.declared_energy(u, t) - before;
  }

  /// Lets `change` alter the state from outside the equations, and books the energy it adds as work.
  template <class Change>
  void intervene(const Change& change) {
    const double before = slope().tally.energy();
    change();
    disturb();
    state_.settled = false;
    state_.work += slope().tally.energy() - before;
  }

  std::shared_ptr<const physics::Model> model_;
  scene::Lane settings_;
  integrators::Method method_;
  LaneState state_;
  physics::Dynamics dynamics_;
  ode::Equation equation_;
  ode::Options options_;
  std::unique_ptr<ode::Integrator> integrator_;
  Script script_;
  Ledger ledger_;
  std::optional<Cautions> cautions_;
  std::optional<physics::Contacts> contacts_;
  std::optional<physics::JoltFinder> jolts_;  ///< If a particle has a path.
  std::optional<Jumps> jumps_;                ///< If the scene has a typed force, flow or rate.
  std::optional<Sizes> sizes_;                ///< Worked out when first wanted.
  double until_ = 0;                          ///< The present step may evaluate nothing later than this.

  physics::Slope slope_;
  bool slope_known_ = false;

  // Where the present trial ended. Only an accepted trial is copied into state_, so none has to be undone.
  ode::Vector next_;
  std::vector<double> next_variables_;
  physics::Slope next_slope_;
  bool next_slope_known_ = false;
  physics::Aftermath aftermath_;
  physics::Pile next_pile_;
  ode::Vector unswept_;
  ode::Memory saved_memory_;

  std::vector<Event> events_;
  std::vector<RejectedTrial> rejected_;
  std::uint32_t focus_ = 0;
};

}  // namespace phasebox::sim
