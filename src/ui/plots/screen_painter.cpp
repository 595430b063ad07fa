#include "ui/plots/screen_painter.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <tuple>

#include "output/figure.hpp"
#include "ui/canvas.hpp"
#include "ui/context.hpp"

namespace phasebox::ui {
namespace {

using output::Point;

Color color_of(const output::Ink& ink) { return faded(from_rgb(ink.color), static_cast<float>(ink.opacity)); }

ImFont& face_of(const output::Lettering& lettering) {
  return *(lettering.bold ? Context::current().fonts.bold : Context::current().fonts.regular);
}

/// Dear ImGui sizes a font by its whole line, which in Inter is 1.21 em.
float size_of(const output::Lettering& lettering) {
  return std::round(px(1.21F * static_cast<float>(lettering.size)));
}

/// Swapping red and blue undoes itself.
output::Color to_rgb(Color color) { return from_rgb(color) & 0xFFFFFFU; }

/// A plot that has room for it gets larger text.
output::Look look_for(glm::vec2 size) {
  const Theme& t = theme();
  return {.paper = to_rgb(t.canvas),
          .text = to_rgb(t.text),
          .muted = to_rgb(t.muted),
          .grid = to_rgb(mixed(t.grid, t.border, 0.4F)),
          .text_size = size.y > px(300) && size.x > px(500) ? 14.0 : 12.0,
          .margin = 1};
}

/// Its pixels are design lengths, from the area's top left.
class ScreenPainter final : public output::Painter {
 public:
  explicit ScreenPainter(Rect area)
      : canvas_(Camera({}, area), std::nullopt), origin_(area.min), unit_(px(1)) {}

  void stroke(const output::Lines& lines, const output::Ink& ink) override {
    const auto width = static_cast<float>(ink.width);
    // Pieces of a translucent line would show where they overlap.
    const Color color = mixed(theme().canvas, from_rgb(ink.color), static_cast<float>(ink.opacity));
    const Pen pen{color, width, dashes_of(ink.dash, width)};
    for (std::vector<Point> line : lines) {
      // A thin rule is sharp only along the middle of a row of pixels.
      const bool rule = width <= 1 && line.size() == 2 && (line[0].x == line[1].x || line[0].y == line[1].y);
      for (Point& point : line) point = rule ? glm::floor(to_screen(point)) + 0.5 : to_screen(point);
      canvas_.screen_polyline(line, pen);
    }
  }

  void fill(const output::Lines& outlines, const output::Ink& ink) override {
    const auto corner = [&](Point point) { return render::Corner{to_screen(point), color_of(ink)}; };
    for (const std::vector<Point>& outline : outlines) {
      for (std::size_t i = 2; i < outline.size(); ++i)
        canvas_.triangle(corner(outline[0]), corner(outline[i - 1]), corner(outline[i]));
    }
  }

  void fill_between(const std::vector<Point>& top, const std::vector<Point>& foot,
                    const output::Ink& ink) override {
    const auto upright = [&](std::size_t i) { return i == top.size() || top[i].x - top[i - 1].x < 1e-6; };
    for (std::size_t last = 0, i = 1; i < top.size(); ++i) {
      if (top[i].x - top[last].x < 0.75 && !upright(i) && !upright(i + 1)) continue;
      if (top[i].x > top[last].x) fill({{top[last], top[i], foot[i], foot[last]}}, ink);
      last = i;
    }
  }

  void markers(const std::vector<Point>& places, const output::Stamp& stamp,
               const output::Ink& ink) override {
    const render::Shape shape = stamp.hollow ? render::Shape::ring : shape_of(stamp.marker);
    for (const Point place : places)
      canvas_.screen_mark(to_screen(place), shape, static_cast<float>(stamp.radius), color_of(ink));
  }

  void text(Point at, std::string_view text, const output::Lettering& lettering) override {
    Context::current().fonts.want(text);
    if (!text.empty()) texts_.emplace_back(at, text, lettering);
  }

  double width_of(std::string_view text, const output::Lettering& lettering) const override {
    if (text.empty()) return 0;
    return face_of(lettering).CalcTextSizeA(size_of(lettering), 1e9F, 0, &text.front(), &text.back() + 1).x /
           unit_;
  }

  /// Moves all that was painted into a draw list, with the text on top.
  void finish(ImDrawList& list) {
    canvas_.finish(list);
    for (const auto& [at, text, lettering] : texts_) {
      const float size = size_of(lettering);
      const double share = lettering.anchor == output::Anchor::start ? 0
                           : lettering.anchor == output::Anchor::end ? 1
                                                                     : 0.5;
      const glm::vec2 pivot = glm::round(to_screen(at));
      const glm::vec2 back(share * unit_ * width_of(text, lettering),
                           face_of(lettering).GetFontBaked(size)->Ascent);
      const int first = list.VtxBuffer.Size;
      face_of(lettering).RenderText(&list, size, im(pivot - glm::round(back)), from_rgb(lettering.color),
                                    {-1e9F, -1e9F, 1e9F, 1e9F}, text.data(), text.data() + text.size());
      for (int i = first; lettering.upwards && i < list.VtxBuffer.Size; ++i) {
        const glm::vec2 arm = vec(list.VtxBuffer[i].pos) - pivot;
        list.VtxBuffer[i].pos = im(pivot + glm::vec2(arm.y, -arm.x));
      }
    }
  }

  glm::dvec2 to_screen(Point point) const { return origin_ + unit_ * point; }

 private:
  Canvas canvas_;
  glm::dvec2 origin_;
  double unit_;
  std::vector<std::tuple<Point, std::string, output::Lettering>> texts_;
};

}  // namespace

output::PlotArea draw_figure(Rect room, const output::Chart& chart, const std::vector<output::Series>& legend,
                             output::LabelMemories& labels) {
  ScreenPainter painter(room);
  output::PlotArea plot =
      paint_figure(painter, chart, legend, room.size() / px(1), look_for(room.size()), &labels);
  painter.finish(*ImGui::GetWindowDrawList());
  plot.area = {painter.to_screen(plot.area.min), painter.to_screen(plot.area.max)};
  return plot;
}

}  // namespace phasebox::ui
