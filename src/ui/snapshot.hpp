#pragma once

// The scene alone as an image, for thumbnails and exports.

#include <string>

#include "output/image.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

struct SnapshotOptions {
  int width = 1280;
  int height = 720;
  float scale = 1;     ///< Of lines, markers and text.
  bool labels = true;  ///< The lanes' names, the scale bar, the title, the time and the settings.
  std::string title;   ///< By default the scene's.
};

/// In the current theme. Call it from any part of the window, or inside app::with_graphics. A view without a
/// centre or a size is fitted to the frame.
output::Image snapshot(const sim::Frame& frame, const scene::View& view, const SnapshotOptions& options);

}  // namespace phasebox::ui
