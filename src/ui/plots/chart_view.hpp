#pragma once

#include <functional>
#include <optional>

#include "output/chart.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

/// Draws charts in the rest of the current panel. ImPlot gives the axes and the mouse's zooming; the series
/// go through our own renderer, which has dashes and takes any number of points.
class ChartView {
 public:
  /// `overlay` is called between ImPlot's BeginPlot and EndPlot.
  void draw(output::Chart chart, bool legend, const std::function<void()>& overlay);

  /// Lets the axes follow the data again.
  void unzoom() { zoomed_.reset(); }

 private:
  std::optional<output::Box> zoomed_;
  glm::vec2 size_{300, 200};  ///< Of the plotted area, when it was last drawn.
  int legend_corner_ = 0;
};

}  // namespace phasebox::ui
