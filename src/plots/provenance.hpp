#pragma once

// What a picture must say of its run once it has left the window for a report.

#include <string>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

/// As in "h = 0.1 s, k = 1, drag = 0".
std::string settings_text(const sim::Frame& frame);

/// The chart with the scene's title before its own, and the settings after its caption.
output::Chart with_provenance(output::Chart chart, const sim::Frame& frame);

}  // namespace phasebox::plots
