#pragma once

// The window's way of drawing things, as the exports and the command line use it.

#include "output/image.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

/// The scene, with lines and text in proportion to the picture. If the view has no camera it is given one, so
/// that the frames of a film share it. A preview is the same picture, shrunk.
output::Image exported_picture(const sim::Frame& frame, scene::View& view, const std::string& title,
                               int width, int height, float shrunk_to = 1);

}  // namespace phasebox::ui
