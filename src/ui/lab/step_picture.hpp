#pragma once

// The stages of a step, drawn in any plane: the scene's, position against time, or phase space.

#include <functional>

#include "analysis/walkthrough.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

class ChartView;

/// What the watched unknowns are called: x, y and z with vx, vy and vz, or the scene's own variables.
struct AxisNames {
  std::array<std::string, 3> position{"x", "y", "z"};
  std::array<std::string, 3> velocity{"vx", "vy", "vz"};
};

struct StepPicture {
  const analysis::StepRecord& record;
  std::span<const analysis::Page> pages;
  std::size_t current;  ///< It is in the foreground, and those after it are only hinted at.
  Color color;
  const AxisNames& names;
};

using StepProjection = std::function<glm::dvec2(const analysis::StepPoint&)>;

void draw_step(Canvas& canvas, const StepPicture& picture, const StepProjection& to_screen);

/// The points that a picture of the step must hold. A guess of Newton's that went far astray is not among
/// them.
std::vector<analysis::StepPoint> extent_of(const StepPicture& picture);

/// False if the whole step lies along a line, where its arrows would cover one another.
bool spans_a_plane(const StepPicture& picture);

/// Velocity against position along an axis, or with no velocity the position against time. It fills the
/// panel.
void draw_step_along(int axis, ChartView& view, const StepPicture& picture);

}  // namespace phasebox::ui
