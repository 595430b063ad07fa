#pragma once

// What all lanes share.

#include <functional>
#include <span>

#include "scene/shapes.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// In 3-D it lies on the ground, at that level.
void paint_grid(Canvas& canvas, const scene::View& view, double ground, bool numbers);
void paint_scale_bar(Canvas& canvas, const std::string& unit);
void paint_field(Canvas& canvas, const std::function<Vec3(Vec3)>& velocity);
void paint_shapes(Canvas& canvas, std::span<const scene::Shape> shapes, bool orbit, bool labels);

}  // namespace phasebox::ui
