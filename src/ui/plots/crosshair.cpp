#include "ui/plots/crosshair.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "output/legible.hpp"
#include "plots/readings.hpp"
#include "sim/runner.hpp"
#include "ui/canvas.hpp"
#include "ui/lanes.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

struct NearestPoint {
  const output::Series* series = nullptr;
  std::size_t index = 0;
};

/// Among the series that have a name, within a finger's width of the mouse.
NearestPoint nearest_point(const output::Chart& chart, const PlotArea& drawn) {
  NearestPoint nearest;
  double least = px(24);
  for (const output::Series& series : chart.series) {
    const bool named =
        series.lane || (chart.time == output::Time::none && !(series.label + series.name).empty());
    for (std::size_t i = 0; named && i < series.x.size(); ++i) {
      const double distance =
          glm::distance(drawn.place({series.x[i], series.y[i]}), glm::dvec2(vec(ImGui::GetMousePos())));
      if (!(distance < least)) continue;
      least = distance;
      nearest = {&series, i};
    }
  }
  return nearest;
}

void draw_dot(const PlotArea& drawn, glm::dvec2 value, Color color) {
  const glm::vec2 at = drawn.place(value);
  if (!drawn.area.grown(1).contains(at)) return;
  ImGui::GetWindowDrawList()->AddCircleFilled(im(at), px(4.5F), color);
  ImGui::GetWindowDrawList()->AddCircle(im(at), px(4.5F), theme().text, 0, px(1.3F));
}

/// Above the plot, where it hides none of it.
glm::vec2 over_plot(const PlotArea& drawn) { return {ImGui::GetMousePos().x, drawn.area.min.y - px(4)}; }

void read_single_point(const output::Chart& chart, const PlotArea& drawn, NearestPoint point,
                       std::string when) {
  const output::Series& series = *point.series;
  const glm::dvec2 value(series.x[point.index], series.y[point.index]);
  draw_dot(drawn, value, chart_ink(series.color));
  draw_readout(
      {(series.label.empty() ? series.name : series.label) + when.insert(0, when.empty() ? "" : ", "),
       {{chart.x.label, output::quantity_text(value.x, chart.x.unit, 4), theme().text},
        {chart.y.label, output::quantity_text(value.y, chart.y.unit, 4), theme().text}}},
      over_plot(drawn));
}

void mark_moment(const output::Chart& chart, const PlotArea& drawn, double t) {
  const auto x = static_cast<float>(drawn.place({t, 0}).x);
  if (chart.time == output::Time::along_x && x >= drawn.area.min.x && x <= drawn.area.max.x) {
    ImGui::GetWindowDrawList()->AddLine({x, drawn.area.min.y}, {x, drawn.area.max.y},
                                        faded(theme().text, 0.5F), px(1));
  }
  for (const output::Series& series : chart.series) {
    if (series.lane && series.kind != output::SeriesKind::points)
      draw_dot(drawn, output::point_at(series, t), chart_ink(series.color));
  }
}

Readout readout_at(const output::Chart& chart, const Run& run, double t) {
  Readout readout{plots::moment_text(run.frame(), run.selected_lane, t), {}};
  for (const plots::PlotReading& reading : plots::readings_at(chart, t))
    readout.rows.push_back({reading.label, reading.text, chart_ink(reading.color)});
  if (readout.rows.empty()) readout.heading += ". Click to go there.";
  return readout;
}

}  // namespace

void draw_readout(const Readout& readout, glm::vec2 foot) {
  const WithFont font(Font::small);
  const float line = std::round(ImGui::GetFontSize() + px(2));
  const glm::vec2 margin = glm::round(glm::vec2(px(10), px(7)));
  float width = text_size(readout.heading).x;
  for (const Readout::Row& row : readout.rows)
    width = std::max(width, text_size(row.name).x + px(24) + text_size(row.value).x);
  const glm::vec2 size = glm::vec2(width, line * static_cast<float>(readout.rows.size() + 1)) + 2.0F * margin;
  const glm::vec2 last = vec(ImGui::GetIO().DisplaySize) - size - px(4);
  const glm::vec2 corner = glm::round(glm::max(glm::min(foot - glm::vec2(size.x / 2, size.y), last), px(4)));
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(im(corner), im(corner + size), theme().dark ? theme().card : theme().canvas, px(7));
  list.AddRect(im(corner), im(corner + size), theme().border, px(7));
  glm::vec2 at = corner + margin;
  list.AddText(im(at), theme().muted, readout.heading.c_str());
  name_area("Readout/" + readout.heading, {corner, corner + size});
  for (const Readout::Row& row : readout.rows) {
    at.y += line;
    list.AddText(im(at), row.color, row.name.c_str());
    list.AddText({std::round(at.x + width - text_size(row.value).x), at.y}, theme().text, row.value.c_str());
    name_area("Readout/" + row.name + " " + row.value, {at, at + glm::vec2(width, line)});
  }
}

void Crosshair::begin_frame() { shown_ = std::exchange(pointed_at_, std::nullopt); }

void Crosshair::draw(const output::Chart& chart, const ChartInput& input, Run& run) {
  const PlotArea& drawn = input.drawn;
  const bool timed = chart.time != output::Time::none;
  if (!input.hovered) {
    if (shown_ && timed) mark_moment(chart, drawn, shown_->t);
    if (shown_) run.wake();
    return;
  }
  const bool of_curves = std::ranges::none_of(chart.series, [](const output::Series& series) {
    return series.lane && series.kind == output::SeriesKind::points;
  });
  double t = 0;
  if (chart.time == output::Time::along_x && of_curves) {
    const double pointed =
        drawn.x.value_at((ImGui::GetMousePos().x - drawn.area.min.x) / drawn.area.size().x);
    t = plots::nearest_step(run.frame(), run.selected_lane, pointed);
  } else {
    const NearestPoint point = nearest_point(chart, drawn);
    if (point.series == nullptr) return;
    if (!timed) return read_single_point(chart, drawn, point, "");
    t = point.series->times()[point.index];
    if (!of_curves) read_single_point(chart, drawn, point, "t = " + time_text(run.frame(), t, 5));
  }
  if (of_curves) {
    mark_moment(chart, drawn, t);
    draw_readout(readout_at(chart, run, t), over_plot(drawn));
  }
  pointed_at_ = {t, plots::focus_places(run.frame(), t)};
  if (!shown_ || shown_->t != t) run.wake();
  if (input.clicked) {
    run.play(false);
    run.runner().seek(t);
  }
}

void Crosshair::ring_in_scene(Canvas& canvas) const {
  for (std::size_t lane = 0; shown_ && lane < shown_->places.size(); ++lane) {
    if (canvas.shows(lane)) canvas.mark(shown_->places[lane], render::Shape::ring, 8, theme().text);
  }
}

}  // namespace phasebox::ui
