#pragma once

// The layout of a chart: its title, legend, axes and caption. The window's panes and the exported pages are
// both laid out here, and differ only in their Look and their Painter.

#include "output/plot_area.hpp"

namespace phasebox::output {

/// Lays a chart out from the origin to `size`, and returns where its values lie. With `labels`, which is kept
/// from one drawing to the next, labels stay where they were until something is in their way.
PlotArea paint_figure(Painter& painter, const Chart& chart, const std::vector<Series>& legend, Point size,
                      const Look& look, LabelMemories* labels = nullptr);

}  // namespace phasebox::output
