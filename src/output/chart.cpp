#include "output/chart.hpp"

#include <algorithm>
#include <cmath>

namespace phasebox::output {

void stack(std::vector<Series>& layers) {
  std::vector<double> above;
  std::vector<double> below;
  for (Series& layer : layers) {
    if (above.size() < layer.y.size()) {
      above.resize(layer.y.size());
      below.resize(layer.y.size());
    }
    layer.kind = SeriesKind::area;
    layer.base.resize(layer.y.size());
    for (std::size_t i = 0; i < layer.y.size(); ++i) {
      double& edge = layer.y[i] < 0 ? below[i] : above[i];
      layer.base[i] = edge;
      layer.y[i] += edge;
      if (std::isfinite(layer.y[i])) edge = layer.y[i];
    }
  }
}

std::vector<Series> legend_of(const Chart& chart) {
  std::vector<Series> entries;
  for (const Series& series : chart.key.empty() ? chart.series : chart.key) {
    if (series.label.empty() || std::ranges::count(entries, series.label, &Series::label) > 0) continue;
    entries.push_back({.label = series.label,
                       .kind = series.kind == SeriesKind::bars ? SeriesKind::line : series.kind,
                       .color = series.color,
                       .dash = series.dash,
                       .marker = series.marker,
                       .width = series.width,
                       .opacity = series.opacity,
                       .hollow = series.hollow,
                       .lane = series.lane});
  }
  return entries;
}

std::vector<double> dash_pattern(Dash dash) {
  switch (dash) {
    case Dash::solid: return {};
    case Dash::dashed: return {4, 2.5};
    case Dash::dotted: return {1, 2};
    case Dash::dash_dot: return {5, 2, 1, 2};
    case Dash::long_dash: return {8, 3};
  }
  return {};
}

}  // namespace phasebox::output
