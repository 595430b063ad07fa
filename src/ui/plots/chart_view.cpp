#include "ui/plots/chart_view.hpp"

#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "output/scale.hpp"
#include "ui/canvas.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using output::Along;
using output::Chart;
using output::Series;
using output::SeriesKind;

Color ink(std::optional<output::Color> color, double opacity = 1) {
  return faded(color ? from_rgb(*color) : theme().text, static_cast<float>(opacity));
}

void set_up_axis(ImAxis axis, const char* label, bool logarithmic, const output::Scale& scale, float length,
                 output::Range& limits) {
  ImPlot::SetupAxis(axis, label,
                    ImPlotAxisFlags_NoMenus | ImPlotAxisFlags_NoSideSwitch | ImPlotAxisFlags_NoInitialFit);
  ImPlot::SetupAxisScale(axis, logarithmic ? ImPlotScale_Log10 : ImPlotScale_Linear);
  ImPlot::SetupAxisLinks(axis, &limits.min, &limits.max);
  const std::vector<output::Tick> ticks =
      scale.ticks(std::max(length / px(axis == ImAxis_X1 ? 62 : 32), 2.5F));
  std::vector<double> values;
  std::vector<const char*> labels;
  double taken = -1e9;
  for (const output::Tick& tick : ticks) {
    // A label that would touch the one before is left out.
    const double middle = scale.share(tick.value) * length;
    const double half = text_size(tick.label)[axis == ImAxis_X1 ? 0 : 1] / 2 + px(axis == ImAxis_X1 ? 3 : 0);
    const bool room = middle - half > taken;
    if (room) taken = middle + half;
    values.push_back(tick.value);
    labels.push_back(room ? tick.label.c_str() : "");
  }
  ImPlot::SetupAxisTicks(axis, values.data(), static_cast<int>(values.size()), labels.data());
}

/// What lies inside the axes.
struct Plotter {
  Canvas canvas;
  Rect area;
  output::Scale x;
  output::Scale y;
  std::vector<glm::vec2> inked;  ///< Some of the places drawn on, for the legend to avoid.

  glm::dvec2 place(double at_x, double at_y) const {
    return {area.min.x + x.share(at_x) * area.size().x, area.max.y - y.share(at_y) * area.size().y};
  }

  glm::vec2 within(glm::dvec2 at) const { return glm::clamp(at, glm::dvec2(area.min), glm::dvec2(area.max)); }

  double along(Along axis, double value) const { return place(value, value)[axis == Along::x ? 0 : 1]; }

  void region(const output::Region& region) {
    glm::vec2 weighted(0);
    float total = 0;
    for (const output::Box& box : region.boxes) {
      const Rect drawn{within(place(box.x.min, box.y.max)), within(place(box.x.max, box.y.min))};
      canvas.box(drawn, ink(region.color, 0.18));
      const float size = drawn.size().x * drawn.size().y;
      weighted += size * drawn.center();
      total += size;
    }
    if (total < px(40) * px(40) || region.label.empty()) return;
    // In the widest box at the height of the centroid, since the centroid itself may lie in a hole.
    Rect widest{weighted / total, weighted / total};
    for (const output::Box& box : region.boxes) {
      const Rect drawn{within(place(box.x.min, box.y.max)), within(place(box.x.max, box.y.min))};
      const bool level = std::abs(drawn.center().y - (weighted.y / total - px(14))) < px(6);
      if (level && drawn.size().x > widest.size().x) widest = drawn;
    }
    if (text_size(region.label).x + px(14) < widest.size().x) {
      canvas.text(widest.center(), {0.5F, 0.5F}, region.label, ink(region.color));
    } else if (const glm::vec2 beside(widest.min.x - px(5), widest.center().y);
               beside.x - text_size(region.label).x > area.min.x) {
      canvas.text(beside, {1, 0.5F}, region.label, ink(region.color));
    }
  }

  void band(const output::Band& band) {
    const int axis = band.axis == Along::x ? 0 : 1;
    const double a = along(band.axis, band.range.min);
    const double b = along(band.axis, band.range.max);
    if (std::isnan(a) || std::isnan(b)) return;
    glm::dvec2 from = area.min;
    glm::dvec2 to = area.max;
    from[axis] = std::min(a, b) - px(0.75F);
    to[axis] = std::max(a, b) + px(0.75F);
    canvas.box({within(from), within(to)}, ink(band.color, to[axis] - from[axis] < px(4) ? 0.6 : 0.18));
    const glm::vec2 at = axis == 0 ? glm::vec2(within(from).x + px(5), area.min.y + px(3))
                                   : glm::vec2(area.min.x + px(6), within(from).y - px(1));
    canvas.text(at, {0, axis == 0 || at.y < area.min.y + px(16) ? 0 : 1}, band.label, ink(band.color),
                Font::tiny);
  }

  void area_of(const Series& series, std::span<const glm::dvec2> top) {
    const Color color = ink(series.color, 0.8 * series.opacity);
    const auto foot = [&](std::size_t i) {
      return place(series.x[i], i < series.base.size() ? series.base[i] : 0);
    };
    for (std::size_t last = 0, i = 1; i < top.size(); ++i) {
      if (top[i].x - top[last].x < 0.75 && i + 1 < top.size()) continue;
      const std::array corners{top[last], top[i], foot(i), foot(last)};
      last = i;
      if (std::any_of(corners.begin(), corners.end(), [](glm::dvec2 p) { return std::isnan(p.x + p.y); }))
        continue;
      canvas.triangle({within(corners[0]), color}, {within(corners[1]), color}, {within(corners[2]), color});
      canvas.triangle({within(corners[0]), color}, {within(corners[2]), color}, {within(corners[3]), color});
    }
  }

  void series(const Series& series) {
    std::vector<glm::dvec2> points;
    points.reserve(series.x.size());
    for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
      const glm::dvec2 at = place(series.x[i], series.y[i]);
      if (series.kind == SeriesKind::stairs && i > 0) points.emplace_back(points.back().x, at.y);
      points.push_back(at);
    }
    remember(points);
    const auto width = static_cast<float>(series.width);
    const Color color = ink(series.color, series.opacity);
    // Pieces of a translucent line would show where they overlap.
    const Color solid = mixed(theme().canvas, ink(series.color), static_cast<float>(series.opacity));
    if (series.kind == SeriesKind::area) return area_of(series, points);
    if (series.kind == SeriesKind::polygon && !points.empty()) {
      canvas.screen_fill(points, faded(color, 0.2F));
      points.push_back(points.front());
    }
    if (series.kind != SeriesKind::points)
      canvas.screen_polyline(points, {solid, width, dashes_of(series.dash, width)});
    const bool roomy =
        static_cast<float>(points.size()) * px(11) < area.size().x && series.kind == SeriesKind::line;
    if (series.marker == output::Marker::none || (series.kind != SeriesKind::points && !roomy)) return;
    for (const glm::dvec2 at : points)
      canvas.screen_mark(at, shape_of(series.marker), 1.4F + 1.1F * width, color);
  }

  void remember(std::span<const glm::dvec2> points) {
    constexpr std::size_t kept = 150;
    for (std::size_t k = 0; k < kept && !points.empty(); ++k) {
      const double index = static_cast<double>(k * (points.size() - 1)) / (kept - 1);
      const auto i = static_cast<std::size_t>(index);
      inked.emplace_back(
          glm::mix(points[i], points[std::min(i + 1, points.size() - 1)], index - std::floor(index)));
    }
  }

  /// A drag leaves a row of marks; only the last of a row is named.
  void marks(const std::vector<output::Mark>& marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const output::Mark& mark = marks[i];
      const double at = along(mark.axis, mark.at);
      const double gap = i + 1 < marks.size() && marks[i + 1].axis == mark.axis
                             ? std::abs(along(mark.axis, marks[i + 1].at) - at)
                             : 1e9;
      if (gap < px(2)) continue;
      const bool upright = mark.axis == Along::x;
      const glm::dvec2 from(upright ? at : area.min.x, upright ? area.max.y : at);
      const glm::dvec2 to(upright ? at : area.max.x, upright ? area.min.y : at);
      canvas.stroke(from, to,
                    {ink(mark.color, gap < px(12) ? 0.25 : 0.7), 1, dashes_of(output::Dash::dashed, 1)});
      if (mark.label.empty() || gap < px(12)) continue;
      const glm::vec2 anchor = upright ? from - glm::dvec2(0, px(12)) : to - glm::dvec2(px(30), 0);
      canvas.screen_label(anchor, mark.label, ink(mark.color), Font::tiny, 4,
                          upright ? Canvas::Side::outward : Canvas::Side::above);
    }
  }
};

/// In the corner that covers least; it moves only for a clearly better one.
Rect place_legend(const Plotter& plotter, glm::vec2 size, LegendPlace& now) {
  const auto place = [&](int which) {
    const Rect room = plotter.area.grown(-px(5));
    const glm::vec2 start(which % 2 == 0 ? room.min.x : room.max.x - size.x,
                          which < 2 ? room.min.y : room.max.y - size.y);
    return Rect{start, start + size};
  };
  const auto covered = [&](int which) {
    const Rect box = place(which);
    return std::count_if(plotter.inked.begin(), plotter.inked.end(),
                         [&](glm::vec2 at) { return box.contains(at); });
  };
  for (int which = 0; which < 4; ++which) {
    if (2 * covered(which) + 2 < covered(now.corner)) now.corner = which;
  }
  now.crowded = covered(now.corner) > (now.crowded ? 2 : 12);
  return place(now.corner);
}

void draw_legend(const std::vector<const Series*>& listed, Rect box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(box.min), im(box.max), faded(theme().canvas, 0.78F), px(5));
  glm::vec2 at = box.min + glm::vec2(px(7), px(4));
  for (const Series* series : listed) {
    const glm::vec2 left = glm::round(at + glm::vec2(0, ImGui::GetFontSize() / 2));
    const LaneLook look{ink(series->color, series->opacity), dashes_of(series->dash, 1.6F),
                        shape_of(series->marker)};
    if (series->kind == SeriesKind::area || series->kind == SeriesKind::polygon) {
      list.AddRectFilled(im(left + glm::vec2(px(8), -px(5))), im(left + glm::vec2(px(26), px(5))), look.color,
                         px(2));
    } else {
      draw_swatch(left, px(32), look, series->kind != SeriesKind::points,
                  series->marker != output::Marker::none);
    }
    draw_text(at + glm::vec2(px(39), 0), series->label, theme().text, box.size().x - px(50));
    at.y += ImGui::GetFontSize() + px(1);
  }
}

void draw_contents(const Chart& chart, Plotter& plotter, Legend legend, LegendPlace& place) {
  for (const output::Region& region : chart.regions) plotter.region(region);
  for (const output::Band& band : chart.bands) plotter.band(band);
  for (const Series& series : chart.series) plotter.series(series);
  plotter.marks(chart.marks);
  for (const output::Note& note : chart.notes) {
    plotter.canvas.screen_label(plotter.within(plotter.place(note.x, note.y)), note.text, ink(note.color),
                                Font::tiny);
  }
  std::vector<const Series*> listed;
  float widest = 0;
  const float pitch = ImGui::GetFontSize() + px(1);
  for (const Series& series : chart.series) {
    if (legend == Legend::none || series.label.empty() ||
        static_cast<float>(listed.size() + 2) * pitch > plotter.area.size().y)
      continue;
    if (series.label.ends_with(", before")) continue;  // It looks like its lane, only fainter.
    listed.push_back(&series);
    widest = std::max(widest, text_size(series.label).x);
  }
  const glm::vec2 size(std::min(widest + px(54), 0.8F * plotter.area.size().x),
                       static_cast<float>(listed.size()) * pitch + px(7));
  const Rect box = place_legend(plotter, size, place);
  if (legend == Legend::where_free && place.crowded) listed.clear();
  if (!listed.empty()) plotter.canvas.keep_clear(box);
  plotter.canvas.finish(*ImPlot::GetPlotDrawList());
  if (!listed.empty()) draw_legend(listed, box);
}

/// A stack leaves no corner free, so its legend is a row above it.
void draw_stack_legend(const Chart& chart) {
  bool first = true;
  for (const Series& series : chart.series) {
    const glm::vec2 size = text_size(series.label) + glm::vec2(px(14), 0);
    if (!first) ImGui::SameLine(0, px(10));
    if (!first && ImGui::GetContentRegionAvail().x < size.x) ImGui::NewLine();
    first = false;
    ImGui::Dummy(im(size));
    const glm::vec2 corner(item_area().min.x, item_area().center().y - px(5));
    ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + px(10)), ink(series.color), px(2));
    draw_text(item_area().min + glm::vec2(px(14), 0), series.label, theme().text);
  }
}

/// The x axis's name, and the caption beside it if there is room, else under it.
void draw_footer(const Chart& chart, Rect plotted, bool one_line) {
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float width = text_size(chart.x.label).x;
  const bool shared = one_line && !chart.caption.empty();
  draw_text({shared ? plotted.max.x - width : std::max(plotted.center().x - width / 2, start.x), start.y},
            chart.x.label, theme().muted, ImGui::GetContentRegionAvail().x);
  if (!shared) ImGui::Dummy({1, ImGui::GetFontSize()});
  if (shared)
    ImGui::SetCursorScreenPos({std::max(start.x, std::min(plotted.min.x, plotted.max.x - width - px(16) -
                                                                             text_size(chart.caption).x)),
                               start.y});
  paragraph(chart.caption, Font::tiny, mixed(theme().muted, theme().text, 0.5F));
}

}  // namespace

void ChartView::draw(Chart chart, Legend legend, const std::function<void()>& overlay) {
  if (chart.series.empty() && chart.regions.empty()) {
    ImGui::Dummy({0, px(10)});
    note(chart.caption.empty() ? "Nothing to plot yet." : chart.caption);
    return;
  }
  if (zoomed_) {
    chart.x.range = zoomed_->x;
    chart.y.range = zoomed_->y;
  }
  output::Scale x(chart, Along::x);
  output::Scale y(chart, Along::y);
  if (chart.equal_scale && !zoomed_) {
    const double per_point = std::max(x.span() / size_.x, y.span() / size_.y);
    x.widen_to(per_point * size_.x);
    y.widen_to(per_point * size_.y);
  }
  const output::Box given{x.range(), y.range()};
  output::Box limits = given;
  if (const auto part = std::exchange(asked_, std::nullopt)) {
    zoomed_ = {x.part(part->x.min, part->x.max), y.part(part->y.min, part->y.max)};
  }

  const WithFont font(Font::tiny);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const bool stacked = !chart.series.empty() && !chart.series.front().base.empty();
  if (stacked) draw_stack_legend(chart);
  const glm::vec2 room = vec(ImGui::GetContentRegionAvail());
  const float caption = text_size(chart.caption).x;
  const bool one_line = chart.caption.empty() || caption + text_size(chart.x.label).x + px(24) < room.x;
  const float lines = one_line ? 1 : 1 + std::min(std::ceil(1.08F * caption / room.x), 3.0F);
  const float height = std::max(room.y - std::round(1.2F * lines * ImGui::GetFontSize()), px(20));
  Rect area;
  if (ImPlot::BeginPlot(
          "##chart", {room.x, height},
          ImPlotFlags_NoTitle | ImPlotFlags_NoLegend | ImPlotFlags_NoMenus | ImPlotFlags_NoFrame)) {
    // ImPlot would hide the rest of a label from a "##" on, and one longer than the axis would spill over.
    const bool named = chart.y.label.find("##") == std::string::npos && text_size(chart.y.label).x < height;
    set_up_axis(ImAxis_X1, nullptr, chart.x.logarithmic, x, size_.x, limits.x);
    set_up_axis(ImAxis_Y1, named && !chart.y.label.empty() ? chart.y.label.c_str() : nullptr,
                chart.y.logarithmic, y, size_.y, limits.y);
    area = {vec(ImPlot::GetPlotPos()), vec(ImPlot::GetPlotPos()) + vec(ImPlot::GetPlotSize())};
    size_ = glm::max(area.size(), 1.0F);
    name_area("Plot", area);
    Plotter plotter{Canvas(Camera({}, area), std::nullopt), area, x, y, {}};
    draw_contents(chart, plotter, stacked ? Legend::none : legend, legend_place_);
    if (overlay) overlay();
    const bool hovered =
        ImPlot::IsPlotHovered() || ImPlot::IsAxisHovered(ImAxis_X1) || ImPlot::IsAxisHovered(ImAxis_Y1);
    const ImGuiIO& io = ImGui::GetIO();
    const bool handled = io.MouseWheel != 0 || ImGui::IsMouseDragging(ImGuiMouseButton_Left) ||
                         ImGui::IsMouseReleased(ImGuiMouseButton_Right);
    ImPlot::EndPlot();
    const bool moved = limits.x.min != given.x.min || limits.y.min != given.y.min;
    if (moved && handled && (hovered || zoomed_)) zoomed_ = limits;
    if (hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) unzoom();
  }
  draw_footer(chart, area, one_line);
  ImGui::PopStyleVar();
  if (!zoomed_) return;
  ImGui::SetCursorScreenPos({area.max.x - px(48), area.min.y + px(4)});
  if (button("Fit", "Show the whole plot again, as a double click does", {.width = px(44)})) unzoom();
}

}  // namespace phasebox::ui
