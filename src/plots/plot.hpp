#pragma once

// A plot is one description. The window's tabs, the `plot` command, the exports and the cards all work from
// it. To add one, write a function that returns it, as energy.cpp does, and name that in
// scene/plot_names.hpp.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/progress.hpp"
#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

class Charter;

/// What the viewer has chosen.
struct Options {
  bool dark = false;
  std::size_t lane = 0;  ///< Whose ledger or stability is shown.
  const scene::View* view =
      nullptr;  ///< The axes, and whether the reference is drawn. By default the scene's.
  const sim::Frame* before = nullptr;  ///< An earlier run, drawn faintly.
  std::size_t caution = 0;
};

/// The question put to a plot that makes runs of its own.
struct Study {
  const sim::Frame& start;
  Options options;
  double until = 0;
  int levels = 5;
  analysis::Progress progress;
};

/// Which pane has a plot's tab.
enum class Group { time, motion, study };

struct Plot {
  std::string name;  ///< Filled in from the registry.
  std::string title;
  std::string tooltip;
  Group group = Group::time;
  bool needs_reference = false;
  bool needs_duration = false;  ///< A study that has nothing to measure at t = 0.
  bool is_sweep = false;        ///< A study with `over`, which needs no `until`.

  /// Whether it is worth offering for this scene; always, if left empty.
  std::function<bool(const sim::Frame&)> suits;

  /// One of these two makes the chart. With neither it is a list, which only the window shows.
  std::function<output::Chart(const Charter&)> draw;
  std::function<output::Chart(const Study&)> study;
};

const std::vector<Plot>& builtin_plots();

/// The scene's [[plot]] at this index.
Plot own_plot(const scene::Scene& scene, std::size_t index);

/// The scene's own plot of this name, else the built-in one.
std::optional<Plot> find_plot(const scene::Scene& scene, std::string_view name);

/// The chart of a plot that has `draw`, up to the frame's clock, on the axes that the view asks for.
output::Chart chart_of(const Plot& plot, const sim::Frame& frame, const Options& options = {});

/// The same by name; nothing if no such plot has `draw`.
std::optional<output::Chart> run_chart(std::string_view name, const sim::Frame& frame,
                                       const Options& options = {});

}  // namespace phasebox::plots
