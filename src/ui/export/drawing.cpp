#include "ui/export/drawing.hpp"

#include <algorithm>

#include "ui/camera.hpp"
#include "ui/lanes.hpp"
#include "ui/plots/charts.hpp"
#include "ui/snapshot.hpp"

namespace phasebox::ui {

output::Series named_series(const sim::Frame& frame, std::size_t lane, bool dark) {
  output::Series series = lane_series(frame.lanes[lane].style, dark);
  series.label = lane_name(frame, lane);
  return series;
}

std::optional<output::Chart> exported_chart(std::string_view name, const sim::Frame& frame, std::size_t lane,
                                            bool dark) {
  return run_chart(name, frame, {.dark = dark, .lane = lane, .reference = frame.scene->view.reference});
}

output::Image exported_picture(const sim::Frame& frame, scene::View& view, int width, int height) {
  view = completed(view, frame);
  const float scale = std::max(1.0F, static_cast<float>(std::min(width, height)) / 600);
  return snapshot(frame, view, {width, height, scale});
}

}  // namespace phasebox::ui
