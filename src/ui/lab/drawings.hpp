#pragma once

// What View::landscape and View::rectangles draw under the lanes.

#include <functional>
#include <memory>

#include "sim/frame.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// True if the focus particle has an energy that depends on its own position, or a phase plane has one
/// declared.
bool has_landscape(const sim::Frame& frame);

/// Shades the canvas by the energy at each point, with contours.
void paint_landscape(Canvas& canvas, const std::function<double(Vec3)>& energy);

class LabDrawings {
 public:
  LabDrawings();
  ~LabDrawings();

  void paint(Canvas& canvas, const sim::Frame& frame, const scene::View& view);

 private:
  struct Fields;
  std::unique_ptr<Fields> fields_;
};

}  // namespace phasebox::ui
