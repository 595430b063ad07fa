#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ode/integrator.hpp"
#include "physics/contacts/support.hpp"
#include "physics/mobility.hpp"
#include "sim/record.hpp"
#include "sim/warning.hpp"

namespace phasebox::sim {

/// Everything that decides a lane's future, as one value.
struct LaneState {
  ode::Vector u;
  double t = 0;
  std::vector<double> variables;

  double last_h = 0;
  double next_h = 0;  ///< What an adaptive method will try; 0 at first.
  ode::Memory memory;

  /// Whole steps end at origin + steps * dt. Adding dt to t again and again would let rounding pile up.
  struct TimeGrid {
    double origin = 0;
    double steps = 0;
  } grid;

  /// The trials made since the lane last got a fair way beyond the time `from`.
  struct Headway {
    double from = 0;
    std::uint64_t trials = 0;
  } headway;
  Headway contact_halvings;  ///< Likewise, the trials that contacts turned down.

  /// A bounce leaves a caution's value just past zero, and its way back must not count as a new crossing.
  /// For each caution, the sign that it is returning to; 0 if it is not.
  std::vector<int> returning;
  std::vector<double> caution_sizes;  ///< The largest that each caution's value has been.

  /// See lane_switches.cpp.
  struct Switching {
    int approaches = 0;       ///< Steps in a row that closed in on a switch.
    int quick_crossings = 0;  ///< Crossings in a row with next to no time between them.
    int held_back = 0;        ///< Trials in a row that were shortened only for a stage's sake.
    std::uint64_t stuck_trials = 0;
    std::vector<double> sizes;  ///< Of the switches' values while they chatter.
  } switching;
  std::optional<Warning> missed;  ///< The first jump or pulse that a step leapt over.
  std::optional<Warning> chatter;
  std::optional<Warning> displaced;  ///< A particle that was moved far, to get it out of a wall.

  physics::Inactive inactive;
  physics::Support support;
  bool settled = false;               ///< The contacts have been dealt with since the last change.
  std::vector<std::uint64_t> births;  ///< How many particles each emitter has launched.

  double initial_energy = 0;
  double dissipated = 0;
  double work = 0;

  Counts counts;
  Status status = Status::ok;
  std::string message;
};

LaneState starting_state(const physics::Model& model);

}  // namespace phasebox::sim
