#include "ui/export/drawing.hpp"

#include <algorithm>

#include "ui/camera.hpp"
#include "ui/snapshot.hpp"

namespace phasebox::ui {

output::Image exported_picture(const sim::Frame& frame, scene::View& view, const std::string& title,
                               int width, int height, float shrunk_to) {
  view = completed(view, frame);
  const float scale = std::max(1.0F, static_cast<float>(std::min(width, height)) / 600);
  const glm::ivec2 size = shrunk_to * glm::vec2(width, height);
  return snapshot(frame, view, {size.x, size.y, scale * shrunk_to, true, title});
}

}  // namespace phasebox::ui
