#pragma once

// The scene alone as an image, for thumbnails and exports.

#include <cstdint>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::ui {

struct SnapshotOptions {
  int width = 1280;
  int height = 720;
  float scale = 1;     ///< Of lines, markers and text.
  bool labels = true;  ///< The lanes' names, the scale bar and the time.
};

/// Red, green, blue and alpha bytes, from the top row down, in the current theme. Call it on the window's
/// thread, from any part. A view without a centre or a size is fitted to the frame.
std::vector<std::uint8_t> snapshot(const sim::Frame& frame, const scene::View& view,
                                   const SnapshotOptions& options);

}  // namespace phasebox::ui
