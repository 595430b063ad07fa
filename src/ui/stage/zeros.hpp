#pragma once

#include "ui/stage/outlines.hpp"

namespace phasebox::ui {

/// A wire, as far as the camera sees it.
/// The usual cells are small enough for the pieces to look like one curve, unless it crosses itself.
std::vector<Line> trace_zeros(const scene::ZeroSet& set, const Camera& camera, double cell_points = 9);

}  // namespace phasebox::ui
