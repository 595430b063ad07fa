#pragma once

#include "ui/stage/outlines.hpp"

namespace phasebox::ui {

/// A wire, as far as the camera sees it.
std::vector<Line> trace_zeros(const scene::ZeroSet& set, const Camera& camera);

}  // namespace phasebox::ui
