#pragma once

// The last touches to a chart, once its size is known. The window and the exported figure share them.

#include <glm/ext/vector_double2.hpp>

#include "output/scale.hpp"

namespace phasebox::output {

/// Changes what would not be readable in a plotting area of `size` pixels. A curve that swings too fast to
/// draw becomes a faint band between its extremes. A line that lies under another is widened, so that it
/// shows on both sides. Bars become their outline. Where points were left out and the way between
/// the others is not known, those are dots.
void make_legible(Chart& chart, const Scale& x, const Scale& y, glm::dvec2 size);

/// A series' point at a time, which may lie between two of its points. NaN outside its times, and where
/// points were left out.
glm::dvec2 point_at(const Series& series, double time);

}  // namespace phasebox::output
