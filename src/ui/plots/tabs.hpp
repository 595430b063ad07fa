#pragma once

#include <functional>
#include <string_view>

#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// The tab of a built-in plot whose chart the window works out in the background.
PlotTab study_tab(std::string_view name, const Run& run, const Viewer& viewer,
                  std::function<output::Chart()> chart);

void draw_event_log(Run& run);
void draw_step_table(Run& run, Viewer& viewer);

/// Rings the step's dot that the mouse points at, and gives its numbers.
void read_step_dots(Canvas& canvas, const Run& run, const Viewer& viewer);

}  // namespace phasebox::ui
