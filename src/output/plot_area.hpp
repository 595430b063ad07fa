#pragma once

// What lies inside a chart's axes.

#include <map>

#include "output/label_places.hpp"
#include "output/painter.hpp"
#include "output/scale.hpp"

namespace phasebox::output {

struct Look {
  Color paper = 0;  ///< Behind the data.
  Color text = 0;
  Color muted = 0;
  Color grid = 0;
  double text_size = 13;
  double margin = 18;

  double line() const { return 1.25 * text_size; }

  /// From the middle of a line of text down to its baseline.
  Point to_baseline() const { return {0, 0.36 * text_size}; }

  Ink ink_of(const Series& series) const {
    return {series.color.value_or(text), series.opacity, series.width, series.dash};
  }
};

/// Where a chart's values lie.
struct PlotArea {
  Rect area;
  Scale x;
  Scale y;

  Point place(glm::dvec2 value) const {
    return {area.min.x + x.share(value.x) * area.size().x, area.max.y - y.share(value.y) * area.size().y};
  }
};

using LabelMemories = std::map<std::string, LabelMemory>;

/// The regions, bands, series, marks and notes. All is cut to the area here, since not every program that
/// reads SVG honours a clip.
void paint_data(Painter& painter, Chart chart, const PlotArea& plot, const Look& look, LabelMemories& labels);

}  // namespace phasebox::output
