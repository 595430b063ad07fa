#pragma once

// A lane's equation, with the motion held on surfaces.
//
// Dry friction at rest, a relay, a countdown at zero, an end stop and a bounce that has died away are one
// thing. The motion presses on g = 0, and something pushes back along a direction d: the jump in f across a
// switch, or the change that a caution's `do` makes to the state. Then
//
//     u' = f + λ d,
//
// with the load λ that keeps g at zero. For a switch it lies between 0 and 1, and this is Filippov's
// solution. For a `do` it is positive. Those of a vector's parts lie in a ball, as a direction does.
// events/release.cpp ends the hold when λ leaves its range.

#include "step/script.hpp"
#include "step/sizes.hpp"

namespace phasebox::step {

class HeldSystem final : public ode::System {
 public:
  /// What one hold does at the state that was last balanced.
  struct Push {
    physics::Quantity* surface = nullptr;
    std::vector<std::pair<std::size_t, double>> direction;  ///< d, without its zeros.
    double response = 0;                                    ///< Of the surface's rate, to a load of 1.
    bool resists = false;                                   ///< It can act against the pressure at all.
    double load = 0;
    double wanted = 0;       ///< The load, were it not bounded.
    double margin = 0;       ///< Positive while that is within its range.
    std::size_t leader = 0;  ///< The first of its twins, which pushes for them all.
  };

  /// All must outlive it. It reads the state's holds and variables.
  HeldSystem(physics::Dynamics& dynamics, Script& script, const LaneState& state, const Sizes& sizes,
             double dt)
      : dynamics_(dynamics), script_(script), state_(state), sizes_(sizes), dt_(dt) {}

  /// Itself, or the plain equation while nothing is held.
  ode::System& as_needed() { return state_.holds.empty() ? static_cast<ode::System&>(dynamics_) : *this; }
  physics::Dynamics& dynamics() const { return dynamics_; }
  bool is_driven() const { return dynamics_.is_driven() || !state_.holds.empty(); }
  [[gnu::always_inline]] bool exchanges_energy() const { return dynamics_.dissipates() || is_driven(); }

  void evaluate(const ode::Vector& u, double t, physics::Slope& out) {
    state_.holds.empty() ? dynamics_.evaluate(u, t, out) : evaluate_held(u, t, out);
  }

  /// Finds the loads, one for each hold. If `bounded`, none leaves its range, and a switch that cannot resist
  /// gets the load of the side that the motion is heading for.
  std::span<const Push> balance(const ode::Vector& u, double t, bool bounded = false);

  /// Numbers the twins among some holds, and makes each set come from one side.
  void find_twins(std::vector<Hold>& holds);

  /// Takes out of a state what a method's error has left off the surfaces.
  void project(ode::Vector& u, double t);

  /// The caution's or the switch's own value.
  physics::Quantity& value_of(const Hold& hold);

  ode::Layout layout() const override { return dynamics_.layout(); }
  bool depends_on_velocity() const override { return true; }
  void derivative(const ode::ConstSpan& u, double t, const ode::Span& du) override;
  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override;

  std::vector<ode::Turn> turns() const override { return dynamics_.turns(); }
  bool finish_step(ode::Vector& u) override { return dynamics_.finish_step(u); }
  void relax(const ode::Sweep& sweep, ode::Span x) override { dynamics_.relax(sweep, x); }
  bool constrain_positions(ode::ConstSpan before, ode::Span x, double t) override {
    return dynamics_.constrain_positions(before, x, t);
  }
  void constrain_velocities(ode::ConstSpan x, ode::Span v, double t) override {
    dynamics_.constrain_velocities(x, v, t);
  }

 private:
  void evaluate_held(const ode::Vector& u, double t, physics::Slope& out);
  void set_sides(std::span<const Hold> holds, double sense);
  void set_margins();
  void find_jumps(const ode::Vector& u, double t);
  void probe_do(std::size_t k, const ode::Vector& u, double t, double rate);
  bool is_grazed(std::size_t k, const ode::Vector& u, double t);
  double response_of(physics::Quantity& surface, std::uint32_t row, const Push& push, const ode::Vector& u,
                     double t);
  double rate_of(std::size_t k, const ode::Vector& u, double t);
  void set_load(Push& push, double load);
  double sweep(const ode::Vector& u, double t, bool bounded);
  bool solve_together(const ode::Vector& u, double t, bool bounded);

  physics::Dynamics& dynamics_;
  Script& script_;
  const LaneState& state_;
  const Sizes& sizes_;
  double dt_;

  std::vector<Push> pushes_;
  physics::Slope free_, other_;
  ode::Vector held_, u_, scratch_;
  Effect here_, ahead_;
};

}  // namespace phasebox::step
