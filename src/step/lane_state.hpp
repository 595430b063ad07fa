#pragma once

#include <map>
#include <string>
#include <vector>

#include "ode/integrator.hpp"
#include "physics/contacts/support.hpp"
#include "physics/mobility.hpp"
#include "step/hold.hpp"
#include "step/record.hpp"
#include "step/warnings.hpp"

namespace phasebox::step {

/// Everything that decides a lane's future, as one value.
struct LaneState {
  ode::Vector u;
  double t = 0;
  std::vector<double> variables;

  double last_h = 0;
  double next_h = 0;  ///< What an adaptive method will try; 0 at first.
  ode::Memory memory;
  std::vector<double> sizes;  ///< See sizes.hpp; empty if the lane has no use for them.
  std::vector<double> peaks;  ///< The largest so far of those whose sizes were guessed.

  /// Whole steps end at origin + steps * dt. Adding dt to t again and again would let rounding pile up.
  struct TimeGrid {
    double origin = 0;
    double steps = 0;
  } grid;

  /// The trials made since the lane last got a fair way beyond the time `from`.
  struct Headway {
    double from = 0;
    std::uint64_t trials = 0;

    std::uint64_t& at(double time, double fair_way) {
      if (time > from && time - from >= fair_way) *this = {time, 0};
      return trials;
    }
  } headway;
  Headway contact_halvings;  ///< Likewise, the trials that contacts turned down,
  Headway firings;           ///< the cautions that fired,
  Headway rests;             ///< and their rebounds that died away.

  /// Where a caution's value counts as being. It may truly be a little beyond, within rounding or after a
  /// bounce.
  struct Side {
    int sign = 0;  ///< 0 until it has left zero.
    bool returning = false;
    bool rebounds = false;          ///< Its `do` has turned the motion round, or stopped it.
    bool each_step = false;         ///< Its `do` puts it back after every step, as a rule would.
    bool has_just_crossed = false;  ///< In the last step.
  };
  std::vector<Side> cautions;
  std::vector<double> switches;  ///< The sides that they are held on; empty unless they are.
  std::vector<Hold> holds;

  physics::Inactive inactive;
  physics::Support support;
  bool settled = false;               ///< Every event source has dealt with the last jump.
  std::vector<std::uint64_t> births;  ///< How many particles each emitter has launched.

  double initial_energy = 0;
  double dissipated = 0;
  double work = 0;

  Counts counts;
  Status status = Status::ok;
  bool finished = false;  ///< A `do` has stopped it.
  std::string message;
  std::map<Mishap, Warning> mishaps;
};

LaneState starting_state(const physics::Model& model);

}  // namespace phasebox::step
