#pragma once

#include <functional>
#include <optional>

#include "output/chart.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

enum class Legend {
  none,
  where_free,  ///< It only repeats the lanes' cards, so it gives way to the data.
  always
};

/// Where a legend stands, which should not change with every frame.
struct LegendPlace {
  int corner = 0;
  bool crowded = false;
};

/// Draws charts in the rest of the current panel. ImPlot gives the axes and the mouse's zooming; the series
/// go through our own renderer, which has dashes and takes any number of points.
class ChartView {
 public:
  /// `overlay` is called between ImPlot's BeginPlot and EndPlot.
  void draw(output::Chart chart, Legend legend, const std::function<void()>& overlay);

  /// Lets the axes follow the data again.
  void unzoom() { zoomed_.reset(); }

  /// At the next drawing, shows this part of what is shown now, which runs from 0 to 1 along both axes.
  void move_to(const output::Box& part) { asked_ = part; }

 private:
  std::optional<output::Box> zoomed_;
  std::optional<output::Box> asked_;
  glm::vec2 size_{300, 200};  ///< Of the plotted area, when it was last drawn.
  LegendPlace legend_place_;
};

}  // namespace phasebox::ui
