#include "ui/plots/chart_view.hpp"

#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "output/legible.hpp"
#include "ui/canvas.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using output::Along;
using output::Chart;
using output::Series;
using output::SeriesKind;

/// ImPlot is given shares of the axis, from 0 to 1, so that it need know nothing of scales or units.
void set_up_axis(ImAxis axis, const char* label, const output::Scale& scale, float length, bool with_unit,
                 output::Range& limits) {
  const bool across = axis == ImAxis_X1;
  ImPlot::SetupAxis(axis, label,
                    ImPlotAxisFlags_NoMenus | ImPlotAxisFlags_NoSideSwitch | ImPlotAxisFlags_NoInitialFit);
  ImPlot::SetupAxisLinks(axis, &limits.min, &limits.max);
  std::vector<output::Tick> ticks = scale.ticks(std::max(length / px(across ? 64 : 24), 2.5F));
  std::vector<double> shares;
  std::vector<const char*> labels;
  double taken = -1e9;
  for (output::Tick& tick : ticks) {
    if (with_unit) tick.label = output::with_unit(tick.label, scale.unit());
    // A label that would touch the one before, or the pane's edge, is left out.
    const double middle = scale.share(tick.value) * length;
    const double half = across ? text_size(tick.label).x / 2 + px(3) : 0.45 * text_size(tick.label).y;
    const bool room = middle - half > taken && (!across || middle + half < length + px(14));
    if (room) taken = middle + half;
    shares.push_back(scale.share(tick.value));
    labels.push_back(room ? tick.label.c_str() : "");
  }
  ImPlot::SetupAxisTicks(axis, shares.data(), static_cast<int>(shares.size()), labels.data());
}

/// What lies inside the axes.
struct Plotter {
  Canvas canvas;
  const PlotArea& drawn;
  Rect area;

  glm::dvec2 place(double at_x, double at_y) const { return drawn.place({at_x, at_y}); }

  glm::vec2 within(glm::dvec2 at) const { return glm::clamp(at, glm::dvec2(area.min), glm::dvec2(area.max)); }

  double along(Along axis, double value) const { return place(value, value)[axis == Along::x ? 0 : 1]; }

  void region(const output::Region& region) {
    glm::vec2 weighted(0);
    float total = 0;
    for (const output::Box& box : region.boxes) {
      const Rect shown{within(place(box.x.min, box.y.max)), within(place(box.x.max, box.y.min))};
      canvas.box(shown, chart_ink(region.color, 0.18));
      const float size = shown.size().x * shown.size().y;
      weighted += size * shown.center();
      total += size;
    }
    if (total < px(40) * px(40) || region.label.empty()) return;
    // In the widest box at the height of the centroid, since the centroid itself may lie in a hole.
    Rect widest{weighted / total, weighted / total};
    for (const output::Box& box : region.boxes) {
      const Rect shown{within(place(box.x.min, box.y.max)), within(place(box.x.max, box.y.min))};
      const bool level = std::abs(shown.center().y - (weighted.y / total - px(14))) < px(6);
      if (level && shown.size().x > widest.size().x) widest = shown;
    }
    if (text_size(region.label).x + px(14) < widest.size().x) {
      canvas.text(widest.center(), {0.5F, 0.5F}, region.label, chart_ink(region.color));
    } else if (const glm::vec2 beside(widest.min.x - px(5), widest.center().y);
               beside.x - text_size(region.label).x > area.min.x) {
      canvas.text(beside, {1, 0.5F}, region.label, chart_ink(region.color));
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
    canvas.box({within(from), within(to)}, chart_ink(band.color, to[axis] - from[axis] < px(4) ? 0.6 : 0.18));
    const glm::vec2 at = axis == 0 ? glm::vec2(within(from).x + px(5), area.min.y + px(3))
                                   : glm::vec2(area.min.x + px(6), within(from).y - px(1));
    canvas.text(at, {0, axis == 0 || at.y < area.min.y + px(16) ? 0 : 1}, band.label, chart_ink(band.color),
                Font::tiny);
  }

  void area_of(const Series& series, std::span<const glm::dvec2> top) {
    const Color color = chart_ink(series.color, 0.8 * series.opacity);
    const auto foot = [&](std::size_t i) {
      const glm::dvec2 at = place(series.x[i], i < series.base.size() ? series.base[i] : 0);
      // A logarithmic axis has no 0 to stand on.
      return glm::dvec2(at.x, std::isnan(at.y) ? area.max.y : at.y);
    };
    for (std::size_t last = 0, i = 1; i < top.size(); ++i) {
      const auto upright = [&](std::size_t k) {
        return k < top.size() && std::abs(top[k].x - top[k - 1].x) < 1e-6;
      };
      const bool edge = upright(i) || upright(i + 1);
      if (top[i].x - top[last].x < 0.75 && i + 1 < top.size() && !edge) continue;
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
    const auto width = static_cast<float>(series.width);
    const Color color = chart_ink(series.color, series.opacity);
    // Pieces of a translucent line would show where they overlap.
    const Color solid = mixed(theme().canvas, chart_ink(series.color), static_cast<float>(series.opacity));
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
    const render::Shape shape = series.hollow ? render::Shape::ring : shape_of(series.marker);
    for (const glm::dvec2 at : points) canvas.screen_mark(at, shape, 1.2F + 1.2F * width, color);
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
      canvas.stroke(
          from, to,
          {chart_ink(mark.color, gap < px(12) ? 0.25 : 0.7), 1, dashes_of(output::Dash::dashed, 1)});
      if (mark.label.empty() || gap < px(12)) continue;
      const glm::vec2 anchor = upright ? to + glm::dvec2(0, px(10)) : to - glm::dvec2(px(30), 0);
      canvas.screen_label(anchor, mark.label, chart_ink(mark.color), Font::tiny, 4,
                          upright ? Canvas::Side::outward : Canvas::Side::above);
    }
  }
};

void draw_contents(Chart chart, const PlotArea& drawn) {
  Plotter plotter{Canvas(Camera({}, drawn.area), std::nullopt), drawn, drawn.area};
  output::make_legible(chart, drawn.x, drawn.y, drawn.area.size() / px(1));
  for (const output::Region& region : chart.regions) plotter.region(region);
  for (const output::Band& band : chart.bands) plotter.band(band);
  for (const Series& series : chart.series) plotter.series(series);
  plotter.marks(chart.marks);
  for (const output::Note& note : chart.notes) {
    plotter.canvas.screen_label(plotter.within(plotter.place(note.x, note.y)), note.text,
                                chart_ink(note.color), Font::tiny);
  }
  plotter.canvas.finish(*ImPlot::GetPlotDrawList());
}

/// Entries for which the pane is too low are left out.
void draw_legend(const std::vector<Series>& entries) {
  const float lowest = ImGui::GetCursorScreenPos().y + 0.3F * ImGui::GetContentRegionAvail().y;
  if (!entries.empty()) ImGui::Dummy({0, px(3)});
  for (const Series& entry : entries) {
    const bool filled = entry.kind == SeriesKind::area || entry.kind == SeriesKind::polygon;
    const float swatch = px(filled || entry.kind == SeriesKind::points ? 10 : 26);
    const glm::vec2 size = text_size(entry.label) + glm::vec2(swatch + px(5), 0);
    if (&entry != &entries.front()) {
      ImGui::SameLine(0, px(12));
      if (ImGui::GetContentRegionAvail().x < size.x) ImGui::NewLine();
      if (ImGui::GetCursorScreenPos().y > lowest) break;
    }
    ImGui::Dummy(im(size));
    const glm::vec2 left = glm::round(glm::vec2(item_area().min.x, item_area().center().y));
    const LaneLook look{chart_ink(entry.color, entry.opacity), dashes_of(entry.dash, 1.6F),
                        shape_of(entry.marker)};
    if (filled) {
      ImGui::GetWindowDrawList()->AddRectFilled(im(left - glm::vec2(0, px(5))),
                                                im(left + glm::vec2(swatch, px(5))), look.color, px(2));
    } else {
      draw_swatch(left, swatch, look, entry.kind != SeriesKind::points, entry.marker != output::Marker::none);
    }
    draw_text(item_area().min + glm::vec2(swatch + px(5), 0), entry.label, theme().text);
  }
}

/// Under the plot: the x axis's name, and the caption beside it if there is room, else under it.
struct Footer {
  std::string name;
  std::string caption;

  bool one_line(float width) const { return text_size(caption).x + text_size(name).x + px(24) < width; }

  float height(float width) const {
    float lines = name.empty() && caption.empty() ? 0 : 1;
    if (!caption.empty() && !one_line(width))
      lines = (name.empty() ? 0.0F : 1.0F) + std::min(std::ceil(1.08F * text_size(caption).x / width), 3.0F);
    return std::round(1.15F * lines * ImGui::GetFontSize());
  }

  void draw(Rect plotted) const {
    const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
    const float room = ImGui::GetContentRegionAvail().x;
    const float width = text_size(name).x;
    const bool shared = one_line(room) && !caption.empty();
    draw_text({shared ? plotted.max.x - width : std::max(plotted.center().x - width / 2, start.x), start.y},
              name, theme().muted, room);
    if (shared) {
      const float latest = plotted.max.x - width - px(16) - text_size(caption).x;
      ImGui::SetCursorScreenPos({std::max(start.x, std::min(plotted.min.x, latest)), start.y});
    } else if (!name.empty()) {
      ImGui::Dummy({1, ImGui::GetFontSize()});
    }
    paragraph(caption, Font::tiny, mixed(theme().muted, theme().text, 0.5F));
  }
};

/// Call between ImPlot's BeginPlot and EndPlot.
void read_mouse(ChartInput& input) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto clicked = [&](ImGuiMouseButton button) {
    return ImPlot::IsPlotHovered() && ImGui::IsMouseReleased(button) &&
           input.drawn.area.contains(vec(io.MouseClickedPos[button])) &&
           io.MouseDragMaxDistanceSqr[button] < io.MouseDragThreshold * io.MouseDragThreshold;
  };
  const bool near =
      ImPlot::IsPlotHovered() || ImPlot::IsAxisHovered(ImAxis_X1) || ImPlot::IsAxisHovered(ImAxis_Y1);
  input.hovered = ImPlot::IsPlotHovered() && !ImGui::IsAnyMouseDown();
  input.clicked = clicked(ImGuiMouseButton_Left) && io.MouseClickedLastCount[ImGuiMouseButton_Left] == 1;
  input.right_clicked = clicked(ImGuiMouseButton_Right);
  input.double_clicked = near && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

}  // namespace

Color chart_ink(std::optional<output::Color> color, double opacity) {
  return faded(color ? from_rgb(*color) : theme().text, static_cast<float>(opacity));
}

std::optional<ChartInput> ChartView::draw(const Chart& chart, const std::vector<Series>& legend) {
  if (chart.series.empty() && chart.regions.empty()) {
    ImGui::Dummy({0, px(10)});
    note(chart.caption.empty() ? "Nothing to plot yet." : chart.caption);
    return std::nullopt;
  }
  ChartInput input{.drawn = {{}, output::Scale(chart, Along::x), output::Scale(chart, Along::y)}};
  auto& [area, x, y] = input.drawn;
  if (chart.equal_scale) {
    const double per_point = std::max(x.span() / size_.x, y.span() / size_.y);
    x.widen_to(per_point * size_.x);
    y.widen_to(per_point * size_.y);
  }

  const WithFont font(Font::tiny);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  draw_legend(legend);
  // "2 s" under the axis says that it is time, and saves a line.
  const bool units_tell = chart.time == output::Time::along_x && !chart.x.unit.empty();
  const Footer footer{units_tell ? "" : x.title(), chart.caption};
  const glm::vec2 room = vec(ImGui::GetContentRegionAvail());
  const float height = std::max(room.y - footer.height(room.x), px(20));
  const float left = ImGui::GetCursorScreenPos().x;
  output::Box limits;
  if (ImPlot::BeginPlot("##chart", {room.x, height},
                        ImPlotFlags_NoTitle | ImPlotFlags_NoLegend | ImPlotFlags_NoMenus |
                            ImPlotFlags_NoFrame | ImPlotFlags_NoMouseText)) {
    // ImPlot would hide the rest of a label from a "##" on, and one longer than the axis would spill over.
    const std::string name = y.title();
    const bool named = !name.empty() && name.find("##") == std::string::npos && text_size(name).x < height;
    set_up_axis(ImAxis_X1, nullptr, x, size_.x, units_tell, limits.x);
    // A letter or two on their side would look like a dash.
    const bool upright = named && text_size(name).x < ImGui::GetFontSize();
    set_up_axis(ImAxis_Y1, upright ? " " : named ? name.c_str() : nullptr, y, size_.y, !named, limits.y);
    area = {vec(ImPlot::GetPlotPos()), vec(ImPlot::GetPlotPos()) + vec(ImPlot::GetPlotSize())};
    size_ = glm::max(area.size(), 1.0F);
    name_area("Plot", area);
    if (upright) {
      const glm::vec2 at(left + px(4), area.center().y - ImGui::GetFontSize() / 2);
      ImGui::GetWindowDrawList()->AddText(im(glm::round(at)), theme().muted, name.c_str());
    }
    draw_contents(chart, input.drawn);
    read_mouse(input);
    ImPlot::EndPlot();
  }
  const bool handled = ImGui::GetIO().MouseWheel != 0 || ImGui::IsMouseDragging(ImGuiMouseButton_Left) ||
                       ImGui::IsMouseReleased(ImGuiMouseButton_Right);
  const bool moved = limits.x.min != 0 || limits.x.max != 1 || limits.y.min != 0 || limits.y.max != 1;
  std::optional<output::Box> part = std::exchange(asked_, std::nullopt);
  if (moved && handled) part = limits;
  if (part) input.zoomed = {x.part(part->x.min, part->x.max), y.part(part->y.min, part->y.max)};
  footer.draw(area);
  ImGui::PopStyleVar();
  return input;
}

}  // namespace phasebox::ui
