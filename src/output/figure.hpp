#pragma once

#include "output/painter.hpp"

namespace phasebox::output {

/// Lays a chart out on a page of this size, with its title, legend, labelled axes and caption.
void paint_figure(Painter& painter, const Chart& chart, Point size, bool dark);

}  // namespace phasebox::output
