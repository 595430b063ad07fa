#pragma once

// The plain shapes of the elements, as lines to pick and as extents to frame.

#include <vector>

#include "scene/shapes.hpp"
#include "ui/camera.hpp"

namespace phasebox::ui {

struct Line {
  std::vector<Vec3> points;
  double width = 0;  ///< In the scene's units.
};

/// The edge of a shape. One without end is cut off somewhere beyond the camera's view.
std::vector<Line> trace_shape(const scene::Shape& shape, const Camera& camera);

/// Balls that hold as much of the shape as a view should show. There is always one, and the shape is dragged
/// by the centre of the first.
std::vector<scene::Ball> extent_of(const scene::Shape& shape);

}  // namespace phasebox::ui
