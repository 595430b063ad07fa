#pragma once

// What View::landscape and View::rectangles draw under the lanes.

#include <memory>

#include "sim/frame.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// True if the focus particle has an energy that depends on its own position.
bool has_landscape(const sim::Frame& frame);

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
