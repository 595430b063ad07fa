#include "ui/export/drawing.hpp"

#include <algorithm>

#include "ui/camera.hpp"
#include "ui/snapshot.hpp"

namespace phasebox::ui {

output::Image exported_picture(const sim::Frame& frame, scene::View& view, int width, int height) {
  view = completed(view, frame);
  const float scale = std::max(1.0F, static_cast<float>(std::min(width, height)) / 600);
  return snapshot(frame, view, {width, height, scale});
}

}  // namespace phasebox::ui
