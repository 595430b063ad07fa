#pragma once

#include <optional>

#include "output/scale.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

/// Where a chart's values lie in the window.
struct PlotArea {
  Rect area;
  output::Scale x;
  output::Scale y;

  glm::dvec2 place(glm::dvec2 value) const {
    return {area.min.x + x.share(value.x) * area.size().x, area.max.y - y.share(value.y) * area.size().y};
  }
};

/// A chart's colour on screen; by default that of text.
Color chart_ink(std::optional<output::Color> color, double opacity = 1);

/// What the mouse did to a chart in one drawing.
struct ChartInput {
  PlotArea drawn;
  bool hovered = false;  ///< Within the axes, with no button down.
  bool clicked = false;
  bool double_clicked = false;
  bool right_clicked = false;
  std::optional<output::Box> zoomed;  ///< The ranges to show from now on.
};

/// Draws charts in the rest of the current panel. ImPlot gives the frame and the mouse's zooming; the series
/// go through our own renderer, which has dashes and takes any number of points.
class ChartView {
 public:
  /// The legend is a row above the plot, where it hides nothing. An empty chart gives its caption alone.
  std::optional<ChartInput> draw(const output::Chart& chart, const std::vector<output::Series>& legend);

  /// At the next drawing, asks for this part of what is shown now, which runs from 0 to 1 along both axes.
  void move_to(const output::Box& part) { asked_ = part; }

 private:
  std::optional<output::Box> asked_;
  glm::vec2 size_{300, 200};  ///< Of the plotted area, when it was last drawn.
};

}  // namespace phasebox::ui
