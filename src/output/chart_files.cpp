#include "output/chart_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "output/figure.hpp"

namespace phasebox::output {
namespace {

/// The layout is designed for a page of 800 by 500.
double magnification(const Page& page) { return std::min(page.width / 800.0, page.height / 500.0); }

Point design_size(const Page& page) { return Point(page.width, page.height) / magnification(page); }

void paint_page(Painter& painter, const Chart& chart, const Page& page) {
  const Look look =
      page.dark ? Look{0x15181c, 0xe6e9ed, 0x9aa3ad, 0x2b3038} : Look{0xffffff, 0x1b1f24, 0x59626d, 0xe4e7eb};
  painter.fill({corners({{0, 0}, design_size(page)})}, {look.paper});
  paint_figure(painter, chart, legend_of(chart), design_size(page), look);
}

std::string column_name(const Axis& axis, const char* fallback) {
  const std::string name = axis.label.empty() ? fallback : axis.label;
  return base::csv_text(axis.unit.empty() ? name : name + " (" + axis.unit + ")");
}

std::string map_csv(const Chart& chart, const Map& map) {
  std::string csv =
      column_name(chart.y, "y") + "," + column_name(chart.x, "x") + "," + base::csv_text(map.name) + "\n";
  for (std::size_t k = 0; k < map.values.size(); ++k) {
    csv += fmt::format(
        "{},{},{}\n", base::csv_number(map.y[k / map.x.size()]), base::csv_number(map.x[k % map.x.size()]),
        std::isfinite(map.values[k]) ? fmt::to_string(map.values[k]) : base::csv_number(map.values[k]));
  }
  return csv;
}

}  // namespace

std::string chart_svg(const Chart& chart, const Page& page) {
  const Point size = design_size(page);
  SvgPainter painter(static_cast<int>(std::lround(size.x)), static_cast<int>(std::lround(size.y)),
                     chart.title);
  paint_page(painter, chart, page);
  return painter.finish();
}

Image chart_image(const Chart& chart, const Page& page) {
  PixelPainter painter(page.width, page.height, magnification(page));
  paint_page(painter, chart, page);
  return painter.finish();
}

std::string chart_csv(const Chart& chart) {
  if (chart.map) return map_csv(chart, *chart.map);
  std::string csv = "series," + column_name(chart.x, "x") + "," + column_name(chart.y, "y") + "\n";
  std::size_t number = 0;
  for (const Series& series : chart.series) {
    ++number;
    const std::string& name = series.name.empty() ? series.label : series.name;
    const std::string label = base::csv_text(name.empty() ? "series " + std::to_string(number) : name);
    for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
      if (!std::isfinite(series.x[i])) continue;
      const double height = series.y[i] - (i < series.base.size() ? series.base[i] : 0);
      csv += label + "," + base::csv_number(series.x[i]) + "," + base::csv_number(height) + "\n";
    }
  }
  return csv;
}

std::string chart_file(const Chart& chart, std::string_view name, const Page& page) {
  const std::string lower = base::lowercase(name);
  if (lower.ends_with(".svg")) return chart_svg(chart, page);
  if (lower.ends_with(".png")) return encode_png(chart_image(chart, page));
  if (lower.ends_with(".csv")) return chart_csv(chart);
  throw std::invalid_argument("the name " + base::in_quotes(name) + " must end with .svg, .png or .csv");
}

}  // namespace phasebox::output
