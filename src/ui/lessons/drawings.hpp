#pragma once

// A lesson's arrows, spans, labels and zones.

#include "scene/drawing.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// Zones lie under the lanes, and the other shapes over them.
enum class DrawingLayer { under, over };

void paint_drawings(Canvas& canvas, const sim::Frame& frame, std::span<const scene::Drawing> drawings,
                    DrawingLayer layer, bool labels);

}  // namespace phasebox::ui
