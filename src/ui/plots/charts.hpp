#pragma once

// The plots of a run, as plain data. Nothing here needs a window.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

struct ChartOptions {
  bool dark = false;
  std::size_t lane = 0;                ///< Whose ledger is shown.
  std::optional<int> axis;             ///< 0, 1 or 2; by default that along which the focus is first pushed.
  const sim::Frame* before = nullptr;  ///< An earlier run, drawn faintly.
  bool reference = false;              ///< Draw the reference lane too, if the frame has one.
  std::size_t caution = 0;
};

struct RunPlot {
  std::string name;
  std::string title;
  std::string tooltip;
  bool of_particle = false;
};

/// The built-in plots, of which "error" needs sim::Watch::reference.
const std::vector<RunPlot>& builtin_plots();

/// A built-in plot, or one of the scene's [[plot]]s, up to the frame's clock.
std::optional<output::Chart> run_chart(std::string_view name, const sim::Frame& frame,
                                       const ChartOptions& options);

}  // namespace phasebox::ui
