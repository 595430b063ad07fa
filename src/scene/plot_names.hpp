#pragma once

#include <array>
#include <string_view>

// Every built-in plot, in the order of the tabs: its name in scene files and on the command line, and the
// function of src/plots/ that describes it. The list stands here because a scene's reader checks the names.
#define PHASEBOX_PLOTS(ENTRY)         \
  ENTRY("energy", energy)             \
  ENTRY("variables", variables)       \
  ENTRY("space-time", space_time)     \
  ENTRY("profile", profile)           \
  ENTRY("error", error)               \
  ENTRY("constraints", constraints)   \
  ENTRY("steps", steps)               \
  ENTRY("ledger", ledger)             \
  ENTRY("step-size", step_size)       \
  ENTRY("cautions", cautions)         \
  ENTRY("events", events)             \
  ENTRY("energy-error", drift)        \
  ENTRY("phase", phase)               \
  ENTRY("position", position)         \
  ENTRY("velocity", velocity)         \
  ENTRY("acceleration", acceleration) \
  ENTRY("jerk", jerk)                 \
  ENTRY("stability", stability)       \
  ENTRY("convergence", convergence)   \
  ENTRY("cost", cost)

namespace phasebox::scene {

#define PHASEBOX_PLOT_NAME(name, function) name,

/// What View::plots may name, besides the scene's own [[plot]]s.
inline constexpr auto builtin_plot_names =
    std::to_array<std::string_view>({PHASEBOX_PLOTS(PHASEBOX_PLOT_NAME)});

}  // namespace phasebox::scene
