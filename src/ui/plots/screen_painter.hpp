#pragma once

#include "output/plot_area.hpp"

namespace phasebox::ui {

/// Paints a chart into a part of the current panel, and returns where in the window its values lie.
output::PlotArea draw_figure(base::Rect room, const output::Chart& chart,
                             const std::vector<output::Series>& legend, output::LabelMemories& labels);

}  // namespace phasebox::ui
