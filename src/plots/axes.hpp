#pragma once

// The scales and ranges that an author or a viewer chose, put on a chart.

#include <string_view>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

/// What the view says of a plot's axes and, where it is silent, what the plot's own table says.
scene::Axes axes_of(const scene::Scene& scene, const scene::View& view, std::string_view plot);

/// The focus's coordinate that was chosen, else that along which it is first pushed, or else first moves.
int followed_axis(const sim::Frame& frame, const scene::Axes& axes);

/// A logarithmic axis becomes symmetric if it has negative values to show, so that no sign is ever lost.
output::Chart with_axes(output::Chart chart, const scene::Axes& axes);

/// The least and the greatest of the values that decide an automatic range. With none, min is above max.
output::Range framed_extent(const output::Chart& chart, output::Along axis);

}  // namespace phasebox::plots
