#pragma once

#include <array>
#include <string_view>

namespace phasebox::scene {

/// What View::plots may name, besides the scene's own [[plot]]s.
inline constexpr auto builtin_plot_names = std::to_array<std::string_view>(
    {"energy", "energy-error", "phase", "position", "velocity", "acceleration", "jerk", "error", "ledger",
     "step-size", "cautions", "events", "stability", "convergence", "cost"});

}  // namespace phasebox::scene
