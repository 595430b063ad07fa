#pragma once

#include <utility>

#include "step/interventions.hpp"
#include "step/present.hpp"

namespace phasebox::step {

/// The way that a step went, before anything responded to it.
struct Passage {
  ode::Vector end;
  physics::Slope start_slope;
  physics::Slope end_slope;
};

/// A state on a lane's way. Of the variables, only those that are not in u are read.
struct Moment {
  const ode::Vector& u;
  std::span<const double> variables;
  double t;
};

/// One method running its own copy of a scene. The method proposes each step, and the event sources judge it.
class Lane {
 public:
  /// Throws std::invalid_argument if there is no such method, or it cannot run this scene.
  Lane(const std::shared_ptr<const physics::Model>& model, const scene::Lane& settings);
  Lane(std::shared_ptr<const physics::Model> model, scene::Lane settings, integrators::Method method);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  /// Takes one accepted step, which ends no later than `until`. False if it took none: it has arrived or
  /// ended. `passage`, if given, is filled in.
  bool step(double until = HUGE_VAL, Passage* passage = nullptr);
  void run_until(double t);

  /// True if it is at or beyond t, give or take rounding.
  bool reached(double t) const { return now_.reached(t); }
  bool running() const { return now_.running(); }

  const LaneState& state() const { return now_.state; }
  void restore(const LaneState& state);

  /// Goes on from a state that another method or model left, whose energy was `energy_before`.
  /// The difference is booked as work.
  void take_over(LaneState state, double energy_before);

  /// Restarts the energy ledger and the counts of steps from the present state.
  void start_afresh();

  void hold(std::uint32_t particle, const Vec3& position) { grab(now_, particle, position); }
  void release(const Vec3& velocity) { let_go(now_, velocity); }
  void reverse() { turn_round(now_); }

  Energy energy();
  /// The largest distance from a rod's length or a wire; none in a scene that has none.
  std::optional<double> constraint_error() const { return now_.dynamics.constraint_error(state().u); }
  Vec3 position(std::size_t i) const { return model().positions(state().u)[i]; }
  Vec3 velocity(std::size_t i);
  Vec3 acceleration(std::size_t i);  ///< Zero for a tracer.
  /// At a state between two steps. Valid until the lane is next asked to step or to show itself.
  physics::ConstPoints velocities_at(const ode::Vector& u, double t) {
    return now_.dynamics.velocities(u, t);
  }
  bool present(std::size_t i) const { return now_.dynamics.mobility().present(i); }

  /// Loads the present state, or one between two steps, into a scope of the same scene.
  void show(physics::Scope& scope) { show(scope, {state().u, state().variables, state().t}); }
  void show(physics::Scope& scope, const Moment& moment);

  const scene::Lane& settings() const { return now_.settings; }
  const integrators::Method& method() const { return now_.method; }
  const physics::Model& model() const { return now_.model; }
  /// The equation as the next step will see it, with its resting contacts and all else that holds it.
  ode::System& system();
  const ode::Vector& slope();  ///< Of that equation, at the state.
  double next_h() const { return now_.next_h(); }
  const ode::Options& options() const { return options_; }

  std::vector<Warning> warnings() { return warnings_of(now_); }
  bool has_switches() { return !now_.dynamics.typed().switches().empty(); }
  /// The switches and cautions that hold the motion in one of its states, as the author wrote them.
  std::vector<std::string> sticking(const LaneState& state);

  /// The events since the last call, up to Present::most_events.
  std::vector<Event> take_events() { return std::exchange(now_.events, {}); }

  /// The trials that were rejected on the way to the last step. Each shows the move of the particle that
  /// caused the rejection, or else of the particle `focus`.
  const std::vector<RejectedTrial>& rejected() const { return now_.rejected; }
  void set_focus(std::uint32_t focus) { now_.focus = focus; }

 private:
  bool arrived() const { return state().t >= now_.until - until_slack_; }
  void plan(double until, double slack);
  void plan_to_first_stop();
  bool find_step();
  bool reject(const Verdict& verdict, const char* failure);
  Verdict excuse(Verdict verdict);
  Verdict integrate();
  double error_of_events(ode::ConstSpan estimate, ode::ConstSpan other);
  Verdict control_error(double error);
  void accept(Passage* passage);
  void settle();
  bool makes_headway();
  void stall(std::string_view why);

  Present now_;
  ode::Equation equation_;
  ode::Options options_;
  std::unique_ptr<ode::Integrator> integrator_;
  Trial trial_;
  double until_slack_ = 0;
  double wanted_ = 0;  ///< What an adaptive method will try after this step.
  ode::Memory saved_memory_;
  ode::Vector error_;
};

}  // namespace phasebox::step
