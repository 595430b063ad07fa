#include "ui/lab/step_picture.hpp"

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

struct StepArtist {
  Canvas& canvas;
  const StepRecord& record;
  const StepProjection& to_screen;
  glm::dvec2 start = to_screen(record.start);
  glm::dvec2 last_guess = start;

  /// Returns where its name belongs.
  glm::dvec2 draw(const Page& page, Color color, float width) {
    const Pen pen{color, width};
    const Pen guide{color, width / 2, {px(5), px(5), px(5), px(5)}};
    const glm::dvec2 end = to_screen(page.points.back());
    switch (page.kind) {
      case Page::Kind::start: canvas.screen_mark(end, render::Shape::disc, 5.5F, theme().text); break;
      case Page::Kind::slope:
        canvas.stroke(start, end, guide);
        canvas.screen_mark(end, render::Shape::ring, 7, color);
        canvas.screen_arrow(end, to_screen(tip_of(page.points.back(), record)), pen);
        return to_screen(tip_of(page.points.back(), record));
      case Page::Kind::guess:
        canvas.stroke(std::exchange(last_guess, end), end, guide);
        for (const StepPoint& point : page.points)
          canvas.screen_mark(to_screen(point), render::Shape::ring, 7, color);
        break;
      case Page::Kind::increment: canvas.screen_arrow(start, end, pen); break;
      case Page::Kind::curve:
        canvas.screen_polyline(path_of(page.points, to_screen), pen);
        canvas.screen_mark(end, render::Shape::disc, 4, color);
        break;
      case Page::Kind::result:
        canvas.stroke(start, end, pen);
        canvas.screen_mark(end, render::Shape::disc, 7, color);
        break;
    }
    return end;
  }

  /// What only the page in the foreground says: where its slope is taken, or how far off the step ends.
  void annotate(const Page& page) {
    const glm::dvec2 at = to_screen(page.points.back());
    if (page.kind == Page::Kind::slope && !page.working.empty() && glm::distance(at, start) > px(40)) {
      const std::string& argument = page.working.back().argument;
      if (!argument.empty() && argument.size() < 40)
        canvas.screen_label(at, argument, theme().text, Font::body, 16);
    }
    if (page.kind != Page::Kind::result || record.truth.empty()) return;
    const glm::dvec2 truth = to_screen(record.truth.back());
    canvas.stroke(at, truth, {theme().danger, 2.5F});
    if (glm::distance(at, truth) > px(30))
      canvas.screen_label((at + truth) / 2.0, "error", theme().danger, Font::body);
  }
};

}  // namespace

void draw_step(Canvas& canvas, const StepPicture& picture, const StepProjection& to_screen) {
  const auto& [record, pages, current, color, names] = picture;
  StepArtist artist{canvas, record, to_screen};
  const bool roomy = canvas.camera().area().size().y > px(300);
  if (!record.truth.empty()) {
    canvas.screen_polyline(path_of(record.truth, to_screen), {faintest(theme().text, 3), 5});
    canvas.screen_mark(to_screen(record.truth.back()), render::Shape::ring, 6, theme().text);
  }
  std::vector<glm::dvec2> named_at;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const bool hinted = i == current + 1 && pages[i].kind == Page::Kind::slope;
    const Color ink = i == current ? color : mixed(theme().canvas, color, hinted ? 0.25F : 0.65F);
    const bool drawn = !pages[i].points.empty() && (i <= current || hinted);
    named_at.push_back(drawn ? artist.draw(pages[i], ink, i == current ? 3.4F : 2.2F) : artist.start);
  }
  // The latest page is always named, and earlier ones where they have room.
  std::vector<glm::dvec2> taken;
  for (std::size_t i = current + 1; i-- > 0;) {
    const auto crowds = [&](glm::dvec2 other) { return glm::distance(other, named_at[i]) < px(22); };
    if (pages[i].symbol.empty() || std::ranges::any_of(taken, crowds)) continue;
    taken.push_back(named_at[i]);
    canvas.screen_label(named_at[i], pages[i].symbol,
                        i == current ? color : mixed(theme().canvas, color, 0.8F),
                        roomy ? Font::formula : Font::small, 10);
  }
  if (!roomy) return;
  if (!pages[current].points.empty()) artist.annotate(pages[current]);
  canvas.screen_label(artist.start, "start", theme().text, Font::small, 14);
  if (!record.truth.empty())
    canvas.screen_label(to_screen(record.truth.back()), "true path", theme().muted, Font::small, 12);
}

std::vector<StepPoint> extent_of(const StepPicture& picture) {
  std::vector<StepPoint> points = picture.record.truth;
  for (const Page& page : picture.pages) {
    if (page.kind != Page::Kind::guess) points.insert(points.end(), page.points.begin(), page.points.end());
    if (page.kind == Page::Kind::slope) points.push_back(tip_of(page.points.back(), picture.record));
  }
  const auto from_start = [&](const StepPoint& point) {
    return glm::distance(point.x, picture.record.start.x);
  };
  const double reach = from_start(std::ranges::max(points, {}, from_start));
  for (const Page& page : picture.pages) {
    if (page.kind == Page::Kind::guess && from_start(page.points.back()) < 3 * reach)
      points.push_back(page.points.back());
  }
  return points;
}

bool spans_a_plane(const StepPicture& picture) {
  const Vec3 start = picture.record.start.x;
  const std::vector<StepPoint> points = extent_of(picture);
  const Vec3 longest =
      std::ranges::max(points, {}, [&](const StepPoint& point) { return glm::distance(point.x, start); }).x -
      start;
  // A bulge of a fiftieth of the step's length is some ten points of the window.
  return std::ranges::any_of(points, [&](const StepPoint& point) {
    return glm::length(glm::cross(point.x - start, longest)) > 0.02 * glm::dot(longest, longest);
  });
}

void draw_step_along(int axis, ChartView& view, const StepPicture& picture) {
  const bool phase = picture.record.second_order;
  const auto place = [&](const StepPoint& point) {
    return phase ? glm::dvec2(point.x[axis], point.v[axis]) : glm::dvec2(point.t, point.x[axis]);
  };
  output::Series room{.kind = output::SeriesKind::points};
  for (const StepPoint& point : extent_of(picture)) {
    room.x.push_back(place(point).x);
    room.y.push_back(place(point).y);
  }
  const std::string& position = picture.names.position.at(static_cast<std::size_t>(axis));
  output::Chart chart{.x = {phase ? position : "t"},
                      .y = {phase ? picture.names.velocity.at(static_cast<std::size_t>(axis)) : position}};
  chart.series.push_back(std::move(room));
  const std::optional<ChartInput> shown = view.draw(chart, {});
  if (!shown) return;
  Canvas canvas(Camera({}, shown->drawn.area), std::nullopt);
  draw_step(canvas, picture, [&](const StepPoint& point) { return shown->drawn.place(place(point)); });
  canvas.finish(*ImGui::GetWindowDrawList());
}

}  // namespace phasebox::ui
