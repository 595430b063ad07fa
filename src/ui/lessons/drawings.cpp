#include "ui/lessons/drawings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/markup.hpp"
#include "scene/particles.hpp"
#include "sim/gauge.hpp"

namespace phasebox::ui {
namespace {

using scene::Drawing;

/// Straight pieces to a curve, or to a circle: smooth across a projector's screen.
constexpr int curve_pieces = 240;

/// A scene::DrawnPoint, ready to be read off one frame.
class LivePoint {
 public:
  LivePoint(const sim::Frame& frame, const scene::DrawnPoint& point)
      : frame_(frame),
        moment_(point.moment),
        particle_(scene::find_particle(*frame.scene, point.particle)),
        axes_{{{frame, point.position[0]}, {frame, point.position[1]}, {frame, point.position[2]}}} {}

  bool reads_lane() const {
    return !moment_.lane && (particle_ || std::ranges::any_of(axes_, &sim::Gauge::reads_lane));
  }

  void add_to(std::vector<Vec3>& points, const sim::Reading& context, const Drawing& drawing) {
    const sim::Reading at = reading_within(frame_, context, moment_);
    if (particle_) return points.push_back(position_at(frame_, at, *particle_));
    const int pieces = drawing.range && std::ranges::any_of(axes_, &sim::Gauge::reads_s) ? curve_pieces : 0;
    for (int i = 0; i <= pieces; ++i) {
      const double s =
          pieces == 0 ? 0
                      : std::lerp((*drawing.range)[0], (*drawing.range)[1], static_cast<double>(i) / pieces);
      points.emplace_back(axes_[0](at, s), axes_[1](at, s), axes_[2](at, s));
    }
  }

 private:
  const sim::Frame& frame_;
  scene::Moment moment_;
  std::optional<std::uint32_t> particle_;
  std::array<sim::Gauge, 3> axes_;
};

void paint_span(Canvas& canvas, Vec3 from, Vec3 to, const Pen& pen) {
  const glm::dvec2 a = canvas.camera().project(from);
  const glm::dvec2 b = canvas.camera().project(to);
  const glm::dvec2 along = a == b ? glm::dvec2(1, 0) : glm::normalize(b - a);
  const glm::dvec2 tick = double{px(6)} * glm::dvec2(-along.y, along.x);
  canvas.stroke(a, b, pen);
  for (const glm::dvec2 end : {a, b}) canvas.stroke(end - tick, end + tick, {pen.color, pen.width});
}

void paint_circle(Canvas& canvas, Vec3 center, double radius, const Pen& pen) {
  const int pieces =
      static_cast<int>(std::clamp(radius * canvas.camera().scale(), 12.0, double{curve_pieces}));
  std::vector<Vec3> rim;
  for (int i = 0; i <= pieces; ++i) {
    const double angle = 2 * std::numbers::pi * i / pieces;
    rim.push_back(center + radius * (std::cos(angle) * canvas.camera().right() +
                                     std::sin(angle) * canvas.camera().up()));
  }
  canvas.polyline(rim, pen);
}

/// Two points are a rectangle's opposite corners.
void paint_zone(Canvas& canvas, std::vector<Vec3> outline, Color color) {
  if (outline.size() == 2) {
    const Vec3 a = outline[0];
    const Vec3 b = outline[1];
    outline = {a, {b.x, a.y, a.z}, b, {a.x, b.y, b.z}};
  }
  canvas.fill(outline, color);
}

class LiveDrawing {
 public:
  LiveDrawing(Canvas& canvas, const sim::Frame& frame, const Drawing& drawing, bool labels)
      : canvas_(canvas),
        frame_(frame),
        drawing_(drawing),
        labels_(labels),
        radius_(frame, drawing.radius.empty() ? "0" : drawing.radius),
        when_(frame, drawing.when.empty() ? "1" : drawing.when) {
    for (const scene::DrawnPoint& point : drawing.points) points_.emplace_back(frame, point);
  }

  /// What follows a lane is drawn for each lane in its colour, unless it names one.
  void paint() {
    const bool follows = drawing_.each_step || radius_.reads_lane() || when_.reads_lane() ||
                         std::ranges::any_of(points_, &LivePoint::reads_lane);
    if (!follows && !drawing_.moment.lane) return paint_for(canvas_.lane().value_or(0), theme().text);
    for (std::size_t lane = 0; lane < frame_.lanes.size(); ++lane) {
      if (canvas_.shows(lane) && drawing_.moment.lane.value_or(lane) == lane)
        paint_for(lane, lane_look(frame_.lanes[lane].style).color);
    }
  }

 private:
  void paint_for(std::size_t lane, Color own) {
    const Color color = drawing_.color ? from_rgb(*drawing_.color) : own;
    const std::vector<sim::Reading> readings =
        drawing_.each_step ? readings_of_steps(frame_, lane)
                           : std::vector{reading_at(frame_, {drawing_.moment.step, lane})};
    std::optional<std::pair<sim::Reading, Vec3>> last;
    for (const sim::Reading& at : readings) {
      if (const auto middle = paint_at(at, color)) last = {at, *middle};
    }
    if (!last || !labels_ || drawing_.text.empty()) return;
    std::string text = scene::without_markup(with_live_numbers(drawing_.text, frame_, last->first));
    const bool lies_there = drawing_.shape == Drawing::Shape::label && drawing_.points[0].particle.empty();
    if (lies_there)
      return canvas_.text(canvas_.camera().to_screen(last->second), {0.5F, 0.5F}, std::move(text), color,
                          Font::strong);
    canvas_.label(last->second, std::move(text), color, Font::strong, 10);
  }

  /// Returns where its words belong, if it was drawn.
  std::optional<Vec3> paint_at(const sim::Reading& at, Color color) {
    if (!(std::abs(when_(at)) > 0)) return std::nullopt;
    std::vector<Vec3> points;
    for (LivePoint& point : points_) point.add_to(points, at, drawing_);
    const double radius = radius_(at);
    const auto unknown = [](Vec3 point) { return std::isnan(point.x + point.y + point.z); };
    if (std::isnan(radius) || (!drawing_.range && std::ranges::any_of(points, unknown))) return std::nullopt;

    const float width = drawing_.each_step || drawing_.dashed ? 1.4F : 2.2F;
    const Pen pen{color, width,
                  dashes_of(drawing_.dashed ? output::Dash::dashed : output::Dash::solid, width)};
    switch (drawing_.shape) {
      case Drawing::Shape::label: return points.front();
      case Drawing::Shape::span: paint_span(canvas_, points.front(), points.back(), pen); break;
      case Drawing::Shape::line: canvas_.polyline(points, pen); break;
      case Drawing::Shape::arrow:
        canvas_.polyline(std::span(points).first(points.size() - 1), pen);
        if (points.size() > 1) canvas_.arrow(points[points.size() - 2], points.back(), pen);
        break;
      case Drawing::Shape::zone:
        paint_zone(canvas_, points, faded(color, color == theme().text ? 0.13F : 0.3F));
        break;
      case Drawing::Shape::circle:
        for (const Vec3& center : points) {
          if (radius > 0) paint_circle(canvas_, center, radius, pen);
          if (drawing_.radius.empty()) canvas_.mark(center, render::Shape::disc, 4, color);
        }
        return points.front() + radius * canvas_.camera().up();
    }
    if (drawing_.shape != Drawing::Shape::zone)
      return (points[(points.size() - 1) / 2] + points[points.size() / 2]) / 2.0;
    Vec3 middle(0);
    for (const Vec3& point : points) middle += point / static_cast<double>(points.size());
    return middle;
  }

  Canvas& canvas_;
  const sim::Frame& frame_;
  const Drawing& drawing_;
  bool labels_;
  sim::Gauge radius_;
  sim::Gauge when_;
  std::deque<LivePoint> points_;
};

}  // namespace

void paint_drawings(Canvas& canvas, const sim::Frame& frame, std::span<const Drawing> drawings,
                    DrawingLayer layer, bool labels) {
  for (const Drawing& drawing : drawings) {
    if ((drawing.shape == Drawing::Shape::zone) == (layer == DrawingLayer::under))
      LiveDrawing(canvas, frame, drawing, labels).paint();
  }
}

}  // namespace phasebox::ui
