#pragma once

// What all lanes share.

#include <functional>

#include "ui/canvas.hpp"

namespace phasebox::ui {

void paint_grid(Canvas& canvas, const scene::View& view, bool numbers);
void paint_scale_bar(Canvas& canvas);
void paint_field(Canvas& canvas, const std::function<Vec3(Vec3)>& velocity);
void paint_scenery(Canvas& canvas, const scene::Scene& scene, bool labels);
void paint_walls(Canvas& canvas, const scene::Scene& scene, bool orbit);

}  // namespace phasebox::ui
