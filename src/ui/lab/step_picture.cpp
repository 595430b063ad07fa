#include "ui/lab/step_picture.hpp"

#include <implot.h>

#include <algorithm>
#include <glm/common.hpp>

#include "ui/plots/chart_view.hpp"

namespace phasebox::ui {
namespace {

using analysis::Page;
using analysis::StepPoint;
using analysis::StepRecord;

/// Where a slope's arrow ends: as far as the slope leads in a third of the step.
StepPoint tip_of(const StepPoint& point, const StepRecord& record) {
  const double s = record.h / 3;
  return {point.t + s, point.x + s * point.v, point.v + s * point.a};
}

std::vector<glm::dvec2> path_of(std::span<const StepPoint> points, const StepProjection& project) {
  std::vector<glm::dvec2> path(points.size());
  std::ranges::transform(points, path.begin(), project);
  return path;
}

struct Artist {
  Canvas& canvas;
  const StepRecord& record;
  const StepProjection& to_screen;
  glm::dvec2 start = to_screen(record.start);
  glm::dvec2 last_guess = start;

  /// Returns where its name belongs.
  glm::dvec2 draw(const Page& stage, Color color, float width) {
    const Pen pen{color, width};
    const Pen guide{mixed(theme().canvas, color, 0.7F), 1, {px(3), px(4), px(3), px(4)}};
    const glm::dvec2 end = to_screen(stage.points.back());
    switch (stage.kind) {
      case Page::Kind::start: canvas.screen_mark(end, render::Shape::disc, 3.5F, theme().text); break;
      case Page::Kind::slope:
        canvas.stroke(start, end, guide);
        canvas.screen_mark(end, render::Shape::disc, 3, color);
        canvas.screen_arrow(end, to_screen(tip_of(stage.points.back(), record)), pen);
        return to_screen(tip_of(stage.points.back(), record));
      case Page::Kind::guess:
        canvas.stroke(std::exchange(last_guess, end), end, guide);
        for (const StepPoint& point : stage.points)
          canvas.screen_mark(to_screen(point), render::Shape::ring, 5, color);
        break;
      case Page::Kind::increment: canvas.screen_arrow(start, end, pen); break;
      case Page::Kind::curve:
        canvas.screen_polyline(path_of(stage.points, to_screen), pen);
        canvas.screen_mark(end, render::Shape::disc, 3, color);
        break;
      case Page::Kind::result:
        canvas.stroke(start, end, pen);
        if (!record.truth.empty()) canvas.stroke(end, to_screen(record.truth.back()), {theme().danger, 2});
        canvas.screen_mark(end, render::Shape::disc, 5, color);
        break;
    }
    return end;
  }
};

using Coordinates = std::function<glm::dvec2(const StepPoint&)>;

/// The axes make room for every stage from the first on, so that they stay still.
void draw_in_chart(ChartView& view, const StepPicture& picture, std::span<const Page> all,
                   output::Chart chart, const Coordinates& coordinates) {
  output::Series room{.kind = output::SeriesKind::points};
  const auto hold = [&](const StepPoint& point) {
    room.x.push_back(coordinates(point).x);
    room.y.push_back(coordinates(point).y);
  };
  std::ranges::for_each(picture.record.truth, hold);
  for (const Page& stage : all) {
    std::ranges::for_each(stage.points, hold);
    if (stage.kind == Page::Kind::slope) hold(tip_of(stage.points.back(), picture.record));
  }
  chart.series.push_back(std::move(room));
  view.draw(std::move(chart), Legend::none, [&] {
    const glm::vec2 corner = vec(ImPlot::GetPlotPos());
    Canvas canvas(Camera({}, {corner, corner + vec(ImPlot::GetPlotSize())}), std::nullopt);
    draw_step(canvas, picture, [&](const StepPoint& point) {
      return glm::dvec2(vec(ImPlot::PlotToPixels(coordinates(point).x, coordinates(point).y)));
    });
    canvas.finish(*ImPlot::GetPlotDrawList());
  });
}

/// The axes, from that along which this part of the state varies most, and by how much.
std::array<std::pair<double, int>, 3> by_spread(std::span<const Page> all, const StepRecord& record,
                                                Vec3 StepPoint::* part) {
  Vec3 spread{0};
  const auto hold = [&](const StepPoint& point) {
    spread = glm::max(spread, glm::abs(point.*part - record.start.*part));
  };
  std::ranges::for_each(record.truth, hold);
  for (const Page& stage : all) std::ranges::for_each(stage.points, hold);
  std::array<std::pair<double, int>, 3> axes{{{spread.x, 0}, {spread.y, 1}, {spread.z, 2}}};
  std::ranges::stable_sort(axes, std::greater(), &std::pair<double, int>::first);
  return axes;
}

std::string axis_name(int axis) { return {"xyz"[axis]}; }

}  // namespace

void draw_step(Canvas& canvas, const StepPicture& picture, const StepProjection& to_screen) {
  const auto& [record, stages, color] = picture;
  Artist artist{canvas, record, to_screen};
  if (!record.truth.empty()) {
    canvas.screen_polyline(path_of(record.truth, to_screen), {theme().text, 1.2F});
    canvas.screen_mark(to_screen(record.truth.back()), render::Shape::ring, 4, theme().text);
  }
  std::vector<glm::dvec2> named_at;
  for (const Page& stage : stages) {
    const bool current = &stage == &stages.back();
    const Color ink = current ? color : mixed(theme().canvas, color, 0.6F);
    named_at.push_back(stage.points.empty() ? artist.start : artist.draw(stage, ink, current ? 2.6F : 1.6F));
  }
  // The latest stage is always named, and earlier ones where they have room.
  std::vector<glm::dvec2> taken;
  for (std::size_t i = stages.size(); i-- > 0;) {
    const auto crowds = [&](glm::dvec2 other) { return glm::distance(other, named_at[i]) < px(22); };
    if (stages[i].symbol.empty() || std::ranges::any_of(taken, crowds)) continue;
    taken.push_back(named_at[i]);
    canvas.screen_label(named_at[i], stages[i].symbol, i + 1 == stages.size() ? theme().text : theme().muted);
  }
}

void draw_step_in_space(ChartView& view, const StepPicture& picture, std::span<const Page> all) {
  const auto axes = by_spread(all, picture.record, &StepPoint::x);
  if (axes[1].first > 1e-9 * axes[0].first) {
    const int across = std::min(axes[0].second, axes[1].second);
    const int up = std::max(axes[0].second, axes[1].second);
    return draw_in_chart(view, picture, all, {.x = {axis_name(across)}, .y = {axis_name(up)}},
                         [=](const StepPoint& point) { return glm::dvec2(point.x[across], point.x[up]); });
  }
  const int axis = axes[0].second;
  draw_in_chart(view, picture, all, {.x = {"t"}, .y = {axis_name(axis)}},
                [=](const StepPoint& point) { return glm::dvec2(point.t, point.x[axis]); });
}

void draw_step_in_phase_space(ChartView& view, const StepPicture& picture, std::span<const Page> all) {
  const int axis = by_spread(all, picture.record, &StepPoint::v)[0].second;
  draw_in_chart(view, picture, all,
                {.caption = "phase space", .x = {axis_name(axis)}, .y = {"v" + axis_name(axis)}},
                [=](const StepPoint& point) { return glm::dvec2(point.x[axis], point.v[axis]); });
}

}  // namespace phasebox::ui
