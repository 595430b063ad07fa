#pragma once

// The window's way of drawing things, as the exports and the command line use it.

#include <optional>
#include <string_view>

#include "output/chart.hpp"
#include "output/image.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

/// An empty series with the lane's name and look.
output::Series named_series(const sim::Frame& frame, std::size_t lane, bool dark);

std::optional<output::Chart> exported_chart(std::string_view name, const sim::Frame& frame, std::size_t lane,
                                            bool dark);

/// The scene, with lines and text in proportion to the picture. If the view has no camera it is given one, so
/// that the frames of a film share it.
output::Image exported_picture(const sim::Frame& frame, scene::View& view, int width, int height);

}  // namespace phasebox::ui
