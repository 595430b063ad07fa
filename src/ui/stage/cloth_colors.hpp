#pragma once

// Cloth coloured by strain or by speed, on one scale for all lanes.

#include <vector>

#include "ui/canvas.hpp"

namespace phasebox::ui {

/// For each of a sheet's particles, its speed, or the strain of the most strained thread that leaves it.
std::vector<float> cloth_measures(const physics::Sheet& sheet, const sim::LaneFrame& lane,
                                  scene::ClothLook look);

/// The largest of those over all sheets; 0 with none.
double largest_measure(const sim::Shape& shape, const sim::LaneFrame& lane, scene::ClothLook look);

/// A round value for the end of the scale. It only grows, so that a colour keeps its meaning as the run goes
/// on.
double widened_scale(double so_far, const sim::Frame& frame, scene::ClothLook look);

/// For a share of the scale: from 0 to 1 for speed, and for strain from -1, squeezed, to 1, stretched.
Color cloth_color(float share, scene::ClothLook look);

void paint_cloth_key(Canvas& canvas, scene::ClothLook look, double full_color);

/// Under a lane's name in a split view: how far its longest thread is stretched.
void paint_stretch_note(Canvas& canvas, const sim::Shape& shape, const sim::LaneFrame& lane);

}  // namespace phasebox::ui
