#pragma once

// A chart as a file. None of this needs a display.

#include <string>

#include "output/chart.hpp"
#include "output/image.hpp"

namespace phasebox::output {

struct Page {
  int width = 1600;
  int height = 1000;
  bool dark = false;
};

/// Text and lines keep their proportion to the page, whatever its size.
std::string chart_svg(const Chart& chart, const Page& page = {});
Image chart_image(const Chart& chart, const Page& page = {});

/// A row for each point: the series' label, x and y. An area's y is its own height, not that of its stack.
std::string chart_csv(const Chart& chart);

/// The bytes of a file in the format that its name ends with. Throws std::invalid_argument unless that is
/// .svg, .png or .csv.
std::string chart_file(const Chart& chart, std::string_view name, const Page& page = {});

}  // namespace phasebox::output
