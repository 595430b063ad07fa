#pragma once

// A scene's markers, and the space of its unknowns where it has nothing else to show.

#include <map>
#include <memory>
#include <optional>

#include "sim/frame.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// One lane's markers, with their lines and shading. `alone` if no other lane shares the canvas.
void paint_markers(Canvas& canvas, const sim::LaneFrame& lane, const LaneLook& look, bool alone,
                   float opacity, float swell);

/// Names the axes of the stage, if they are not lengths.
void paint_axis_names(Canvas& canvas, const scene::Scene& scene, const scene::View& view);

/// The arrows of a flow, of two unknowns on their phase plane, or of one unknown against time.
/// As a landscape, a phase plane shows the contours of its declared energy instead.
class FieldPainter {
 public:
  FieldPainter();
  ~FieldPainter();

  /// With the lane's own parameters and variables. Draws nothing for any other scene.
  void paint(Canvas& canvas, const sim::LaneFrame& lane, const scene::View& view, double clock);

 private:
  class Field;
  std::map<std::shared_ptr<const physics::Model>, std::unique_ptr<Field>> fields_;
};

}  // namespace phasebox::ui
