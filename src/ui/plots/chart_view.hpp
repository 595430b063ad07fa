#pragma once

#include <optional>

#include "output/plot_area.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

using output::PlotArea;

/// A chart's colour on screen; by default that of text.
Color chart_ink(std::optional<output::Color> color, double opacity = 1);

/// What the mouse did to a chart in one drawing.
struct ChartInput {
  PlotArea drawn;        ///< In the window.
  bool hovered = false;  ///< Within the axes, with no button down.
  bool clicked = false;
  bool double_clicked = false;
  bool right_clicked = false;
  std::optional<output::Box> zoomed;  ///< The ranges to show from now on.
};

/// Draws a chart in the rest of the current panel, and reads the mouse over it.
class ChartView {
 public:
  /// An empty chart gives its caption alone.
  std::optional<ChartInput> draw(output::Chart chart, const std::vector<output::Series>& legend);

  /// At the next drawing, asks for this part of what is shown now, which runs from 0 to 1 along both axes.
  void move_to(const output::Box& part) { asked_ = part; }

 private:
  std::optional<output::Box> asked_;
  output::LabelMemories labels_;
};

}  // namespace phasebox::ui
