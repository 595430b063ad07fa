#pragma once

// The pushes that hold the motion on surfaces.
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
#include "step/tolerances.hpp"

namespace phasebox::step {

class Balance {
 public:
  /// What one hold does at the state that was last balanced.
  struct Push {
    const Hold* hold = nullptr;
    physics::Quantity* surface = nullptr;
    std::vector<std::pair<std::size_t, double>> direction;  ///< d, without its zeros.
    double response = 0;                                    ///< Of the surface's rate, to a load of 1.
    bool resists = false;                                   ///< It can act against the pressure at all.
    double negligible = 0;  ///< Of a vector's part: a response or a rate that is only rounding.
    double load = 0;
    double wanted = 0;             ///< The load, were it not bounded.
    double margin = 0;             ///< Positive while that is within its range.
    const Push* leader = nullptr;  ///< The first of its twins, which pushes for them all.
  };

  /// All must outlive it. It reads the state's holds and variables.
  Balance(physics::Dynamics& dynamics, Script& script, const LaneState& state, const Sizes& sizes, double dt)
      : dynamics_(dynamics), script_(script), state_(state), sizes_(sizes), dt_(dt) {}

  /// Finds the loads, one for each hold. If `bounded`, none leaves its range, and a switch that cannot resist
  /// gets the load of the side that the motion is heading for.
  std::span<const Push> at(const ode::Vector& u, double t, bool bounded = false);

  /// Takes out of a state what a method's error has left off the surfaces.
  void project(ode::Vector& u, double t);

  /// Numbers the twins among some holds, and makes each set come from one side.
  void find_twins(std::vector<Hold>& holds);

  /// Puts switches on the side that they came from, times `sense`.
  void set_sides(std::span<const Hold> holds, double sense);

  /// The caution's or the switch's own value.
  physics::Quantity& value_of(const Hold& hold);

  /// For how long to try out a motion, so that it shows above rounding and is still straight.
  double moment_for(const ode::Vector& du, double t) const;

  physics::Slope free;  ///< f at the state that was last balanced,
  ode::Vector held;     ///< and with the pushes.

 private:
  physics::Heading along(ode::ConstSpan direction, double pace) const {
    return {*u_, direction, t_, state_.variables, pace};
  }
  bool is_linked() const { return dynamics_.constraints() != nullptr || !state_.support.empty(); }
  bool is_part(const Push& push) {
    return push.hold->is_switch && dynamics_.typed().switches()[push.hold->which].parts > 1;
  }
  template <class Visit>
  bool each_part(const Push& push, const Visit& visit);
  double rate_of(const Push& push) { return push.surface->rate<double>(along(held, 1), push.hold->row); }
  double response_of(physics::Quantity& surface, std::uint32_t row, const Push& to);
  void set_load(Push& push, double load);
  void find_jumps();
  bool is_grazed(const Push& push);
  void probe_do(Push& push, double rate);
  double sweep(bool bounded);
  bool solve_together(bool bounded);
  void set_margins();

  physics::Dynamics& dynamics_;
  Script& script_;
  const LaneState& state_;
  const Sizes& sizes_;
  double dt_;

  const ode::Vector* u_ = nullptr;
  double t_ = 0;
  std::vector<Push> pushes_;
  std::vector<Hold> tried_;
  physics::Slope other_;
  ode::Vector zeros_, moved_;
  Effect here_, ahead_;
};

}  // namespace phasebox::step
