#pragma once

// The stages of a step, drawn in any plane: the scene's, position against time, or phase space.

#include <functional>

#include "analysis/walkthrough.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

class ChartView;

struct StepPicture {
  const analysis::StepRecord& record;
  std::span<const analysis::Page> stages;  ///< Those reached so far. The last is in the foreground.
  Color color;
};

using StepProjection = std::function<glm::dvec2(const analysis::StepPoint&)>;

void draw_step(Canvas& canvas, const StepPicture& picture, const StepProjection& to_screen);

/// The particle's position against time, or in the plane if it moves in one. It fills the current panel.
void draw_step_in_space(ChartView& view, const StepPicture& picture, std::span<const analysis::Page> all);

/// Its velocity against its position, along the axis in which the velocity changes most.
void draw_step_in_phase_space(ChartView& view, const StepPicture& picture,
                              std::span<const analysis::Page> all);

}  // namespace phasebox::ui
