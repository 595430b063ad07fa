#pragma once

// Reading values off the plots with the mouse.

#include <optional>
#include <string>
#include <vector>

#include "ui/plots/chart_view.hpp"
#include "ui/run.hpp"

namespace phasebox::ui {

class Canvas;

/// A few named numbers under a heading.
struct Readout {
  struct Row {
    std::string name;
    std::string value;
    Color color = 0;
  };

  std::string heading;
  std::vector<Row> rows;
};

/// Draws it over everything, with the middle of its foot at `foot`, or as near as the window allows.
void draw_readout(const Readout& readout, glm::vec2 foot);

/// The moment that the mouse points at in one plot, shown in every plot and in the scene.
class Crosshair {
 public:
  void begin_frame();

  /// Call after drawing each chart. A click takes the run to that moment.
  void draw(const output::Chart& chart, const ChartInput& input, Run& run);

  /// Rings the followed particle in each lane, where it was at that moment.
  void ring_in_scene(Canvas& canvas) const;

 private:
  struct Moment {
    double t = 0;
    std::vector<Vec3> places;  ///< One a lane; NaN where it has none.
  };

  /// The scene and some plots are drawn before the one under the mouse, so they show the last frame's moment.
  std::optional<Moment> shown_;
  std::optional<Moment> pointed_at_;
};

}  // namespace phasebox::ui
