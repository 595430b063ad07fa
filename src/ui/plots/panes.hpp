#pragma once

#include <array>

#include "ui/parts.hpp"
#include "ui/plots/chart_view.hpp"
#include "ui/plots/crosshair.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// The plots of the run, the scene's own plots and the event log.
void install_plots(Parts& parts, Run& run, Viewer& viewer);

/// The panes under the scene. Each shows the plot that Viewer::view names for it, under a row of tabs.
class Panes {
 public:
  static constexpr std::size_t most = 3;
  /// The place of a plot that has changed places with the scene.
  static constexpr std::size_t large = most;

  /// Adds the actions that zoom and move the plots, and the crosshair's rings in the scene.
  explicit Panes(Parts& parts);
  Panes(const Panes&) = delete;
  Panes& operator=(const Panes&) = delete;

  /// Gives a view that names no plots the usual ones, and returns how many panes there are.
  static std::size_t settle(Parts& parts, Viewer& viewer);

  void draw(Parts& parts, Run& run, Viewer& viewer, std::size_t pane, std::size_t count);

  /// The row above the scene while it has a pane.
  static void draw_scene_tab(Viewer& viewer);

 private:
  struct Pane {
    ChartView view;
    std::string shown;
    std::uint64_t loads = 0;
    std::optional<scene::Axes> unzoomed;  ///< The plot's axes before the mouse moved them.
    bool asked_to_fit = false;
    bool asked_for_menu = false;
  };

  void draw_header(Parts& parts, Viewer& viewer, std::size_t pane, std::size_t count, bool ranged);

  /// True if the pane's menu was asked for.
  bool draw_chart(const PlotTab& tab, Pane& pane, Run& run, Viewer& viewer);

  std::array<Pane, most + 1> panes_;
  Crosshair crosshair_;
};

}  // namespace phasebox::ui
