#pragma once

// The slips that are no number: what the force is shown, and in which order things move. Each wraps any
// method.

#include <memory>

#include "ode/integrator.hpp"

namespace phasebox::diagnose {

enum class Habit {
  none,
  clock_stands_still,  ///< t is never moved on, though the stages add their shares of h to it.
  clock_ignored,       ///< The force always sees the first time.
  clock_runs_ahead,    ///< t moves on before the step is taken.
  clock_waits,         ///< Every stage sees the time at the start of the step.
  force_of_step,       ///< Every stage uses the force at the start of the step.
  velocity_of_step,    ///< Every stage's force sees the velocities at the start of the step.
  force_of_run,        ///< The force is worked out once, before the loop.
  force_piles_up,      ///< It is added to the last step's, and never set to zero.
  positions_first,     ///< The positions take their step, and then the velocities.
  velocities_first,
  halves_apart,    ///< Positions and velocities each take their step with the other held still.
  bodies_in_turn,  ///< Each particle or variable takes its step after the one before it.
  bodies_apart,    ///< Each takes its step with the others held still.
};

/// `remembers` says that the method needs its earlier steps. The result is good for one run.
std::unique_ptr<ode::Integrator> with_habit(std::unique_ptr<ode::Integrator> method, Habit habit,
                                            bool remembers);

}  // namespace phasebox::diagnose
