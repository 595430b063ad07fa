#include "plots/curve_looks.hpp"

#include "plots/lanes.hpp"

namespace phasebox::plots {

output::Series dressed(output::Series series, const scene::Plot& plot, std::size_t curve,
                       const sim::Frame& frame, bool dark) {
  if (plot.expressions.size() == 1) return series;
  const output::Series look = lane_series(static_cast<int>(curve), dark);
  if (series.lane || series.label.empty()) {
    if (frame.lanes.size() == 1) series.color = look.color;
    if (series.lane) series.dash = look.dash;
    series.marker = series.kind == output::SeriesKind::points ? look.marker : output::Marker::none;
  }
  for (std::string* words : {&series.label, &series.name}) {
    if (!words->empty()) *words += ": " + plot.label(curve);
  }
  return series;
}

std::vector<output::Series> key_of(const scene::Plot& plot, const sim::Frame& frame, bool dark) {
  std::vector<output::Series> key;
  if (plot.expressions.size() == 1) return key;
  const std::size_t lanes = frame.lanes.size();
  const output::SeriesKind kind = plot.at.empty() ? output::SeriesKind::line : output::SeriesKind::points;
  for (std::size_t curve = 0; curve < plot.expressions.size(); ++curve) {
    key.push_back(dressed({.kind = kind, .lane = 0}, plot, curve, frame, dark));
    key.back().label = plot.label(curve);
    key.back().lane.reset();
  }
  for (std::size_t lane = 0; lanes > 1 && lane < lanes; ++lane) {
    key.push_back(named_series(frame, lane, dark));
    key.back().kind = output::SeriesKind::area;
  }
  return key;
}

}  // namespace phasebox::plots
