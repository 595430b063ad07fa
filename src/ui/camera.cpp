#include "ui/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <limits>
#include <span>
#include <utility>

#include "plots/framing.hpp"
#include "plots/health.hpp"
#include "plots/lanes.hpp"
#include "scene/kind.hpp"
#include "scene/particles.hpp"
#include "scene/profiles.hpp"
#include "scene/variables.hpp"
#include "ui/stage/outlines.hpp"

namespace phasebox::ui {
namespace {

// Far beyond any scene, and far within what a double holds.
constexpr double least_size = 1e-30;
constexpr double greatest_size = 1e30;

struct Bounds {
  Vec3 min{std::numeric_limits<double>::infinity()};
  Vec3 max{-std::numeric_limits<double>::infinity()};

  void add(Vec3 point, double radius = 0) {
    if (!(glm::length(point) < greatest_size)) return;
    min = glm::min(min, point - radius);
    max = glm::max(max, point + radius);
  }
  bool empty() const { return min.x > max.x; }
};

/// In the camera's own axes: right, up, and towards the viewer.
Bounds bounds_of(std::span<const sim::Frame> frames, const Camera& camera) {
  Bounds bounds;
  const Vec3 out = glm::cross(camera.right(), camera.up());
  const auto add = [&](Vec3 p, double radius) {
    bounds.add({glm::dot(p, camera.right()), glm::dot(p, camera.up()), glm::dot(p, out)}, radius);
  };
  for (const sim::Frame& frame : frames) plots::visit_sane_places(frame, add);
  const sim::Frame& first = frames.front();
  // With every lane gone, what is left to show is where they began.
  if (plots::health_of(first).all_left() || bounds.empty()) {
    for (const scene::Body& body : scene::starting_bodies(*first.scene)) add(body.position, 0);
  }
  for (const glm::vec3 anchor : first.shape->anchors) add(anchor, 0);
  for (const scene::Shape& shape : scene::outline_of(*first.scene, first.clock)) {
    for (const scene::Ball& ball : extent_of(shape)) add(ball.center, ball.radius);
  }
  return bounds;
}

/// Round the first curve of each lane, but for lanes that are on their way to blowing up.
Bounds curve_bounds(const sim::Frame& frame) {
  const plots::Health health = plots::health_of(frame);
  std::vector<Bounds> lanes;
  for (std::size_t k = 0; k < frame.lanes.size(); ++k) {
    const sim::Trace& trace = frame.lanes[k].trace;
    const bool left = health.left_at[k].has_value();
    if (left && !health.all_left()) continue;
    const std::size_t count =
        std::min(plots::samples_until(trace, frame.clock), health.left_at[k].value_or(SIZE_MAX));
    Bounds lane;
    for (std::size_t i = 0; i < count && trace.marker_count > 0; ++i)
      lane.add(trace.marker_points[i * trace.marker_count]);
    if (!lane.empty()) lanes.push_back(lane);
  }
  const auto height = [](const Bounds& lane) { return lane.max.y - lane.min.y; };
  Bounds all;
  for (const Bounds& lane : lanes) {
    if (height(lane) > 3 * height(std::ranges::min(lanes, {}, height))) continue;
    all.add(lane.min);
    all.add(lane.max);
  }
  return all;
}

}  // namespace

Camera::Camera(const scene::View& view, render::Rect area)
    : area_(area), center_(view.center.value_or(Vec3{0})) {
  if (view.orbit) {
    const double yaw = glm::radians(view.yaw);
    const double pitch = glm::radians(view.pitch);
    right_ = {std::cos(yaw), 0, -std::sin(yaw)};
    up_ = {-std::sin(pitch) * std::sin(yaw), std::cos(pitch), -std::sin(pitch) * std::cos(yaw)};
  }
  const glm::dvec2 size = glm::max(area.size(), 1.0F);
  const auto fitting = [](double points, std::optional<double> length) {
    return points / std::clamp(length.value_or(0), least_size, greatest_size);
  };
  const bool sized = view.width || view.height;
  scale_ = std::min(fitting(size.x, view.width), fitting(size.y, sized ? view.height : 4.0));
  if (view.stretch && !view.orbit && view.width && view.height) {
    scale_ = fitting(size.x, view.width);
    stretch_ = fitting(size.y, view.height) / scale_;
  }
  // The eye stands back this many times the picture's shorter side: depth shows, and little is distorted.
  constexpr double eye_distance = 2.6;
  if (view.orbit && view.perspective) convergence_ = scale_ / (eye_distance * std::min(size.x, size.y));
}

double Camera::remoteness(Vec3 point) const {
  return convergence_ == 0 ? 1 : std::max(least_remoteness, 1 - convergence_ * nearness(point));
}

glm::dvec2 Camera::project(Vec3 point) const {
  const Vec3 offset = point - center_;
  return glm::dvec2(area_.center()) +
         scale_at(point) * glm::dvec2(glm::dot(offset, right_), -stretch_ * glm::dot(offset, up_));
}

glm::vec2 Camera::to_screen(Vec3 point) const { return glm::clamp(project(point), -1e9, 1e9); }

Vec3 Camera::to_world(glm::vec2 screen, Vec3 through) const {
  const glm::dvec2 offset = glm::dvec2(screen - area_.center()) / scale_at(through);
  const Vec3 out = glm::cross(right_, up_);
  return center_ + offset.x * right_ - offset.y / stretch_ * up_ + glm::dot(through - center_, out) * out;
}

glm::mat4 Camera::matrix() const {
  const Vec3 out = glm::cross(right_, up_);
  const auto column = [&](Vec3 offset, double w) {
    const glm::dvec2 across(glm::dot(offset, right_), -glm::dot(offset, up_));
    w -= convergence_ * glm::dot(offset, out);
    return glm::vec4(scale_ * across + w * glm::dvec2(area_.center()), 0, w);
  };
  return {column({1, 0, 0}, 0), column({0, 1, 0}, 0), column({0, 0, 1}, 0), column(-center_, 1)};
}

void place_camera(scene::View& view, const CameraPlace& place) {
  view.center = place.center;
  view.width = place.width;
  view.height = place.height;
}

void pan(scene::View& view, const Camera& camera, glm::vec2 by) {
  view.center = view.center.value_or(camera.center()) +
                (camera.up() * (by.y / camera.stretch()) - camera.right() * double{by.x}) / camera.scale();
}

void zoom(scene::View& view, const Camera& camera, glm::vec2 about, double factor) {
  const double size = std::max(view.width.value_or(0), view.height.value_or(0)) / factor;
  if (size < 1e3 * least_size || size > greatest_size) return;
  const Vec3 kept = camera.to_world(about, camera.center());
  view.center = kept + (view.center.value_or(camera.center()) - kept) / factor;
  if (view.width) *view.width /= factor;
  if (view.height) *view.height /= factor;
}

void fit(scene::View& view, const sim::Frame& frame) {
  const Camera camera(view, {});
  const std::vector<sim::Frame> ahead =
      frame.at_start() ? plots::look_ahead(frame, view) : std::vector<sim::Frame>();
  Bounds bounds = bounds_of(ahead.empty() ? std::span(&frame, 1) : std::span(ahead), camera);
  if (bounds.empty()) bounds.add(Vec3{0}, 2);
  const Vec3 middle = (bounds.min + bounds.max) / 2.0;
  const Vec3 size = bounds.max - bounds.min;
  double longest = std::max(size.x, size.y);
  // If nothing shows yet where the particles will go, leave them room.
  const bool starting =
      frame.at_start() && frame.scene->walls.empty() && (ahead.empty() || !frame.scales.moves);
  if (starting && frame.shape->radii.size() == 1 && frame.shape->links.empty() && frame.shape->rods.empty() &&
      frame.shape->ropes.empty())
    longest = 0;
  // A rate that is infinite at the start says nothing of the motion's size.
  const double length = frame.scales.length < greatest_size ? frame.scales.length : 1;
  if (!(longest > least_size)) longest = 2 * std::max(length, glm::length(middle));
  const double least = longest * (!starting ? 0.3 : frame.shape->radii.size() > 50 ? 1.8 : 2.4);
  view.center =
      middle.x * camera.right() + middle.y * camera.up() + middle.z * glm::cross(camera.right(), camera.up());
  view.width = std::max(1.25 * size.x, least);
  view.height = std::max(1.2 * size.y, least);
  // Unknowns need not share a unit. Where the picture would be a sliver, each axis gets its own scale.
  const std::vector<std::string> axes = scene::phase_axes(*frame.scene);
  const bool sliver = longest > 3 * std::min(size.x, size.y);
  view.stretch = view.stretch || (!axes.empty() && (sliver || axes[0] == "t")) ||
                 scene::is_drawn_as_profiles(*frame.scene);
  if (view.stretch && !view.orbit) {
    if (size.x > least_size) view.width = 1.3 * size.x;
    if (size.y > least_size) view.height = 1.35 * size.y;
  }
}

void follow_curve(scene::View& view, const sim::Frame& frame, bool may_narrow) {
  const std::vector<std::string> axes = scene::phase_axes(*frame.scene);
  if (axes.empty() || view.orbit || !view.center || !view.width || !view.height) return;
  const Bounds curve = curve_bounds(frame);
  if (curve.empty()) return;
  for (int axis = 0; axis < 2; ++axis) {
    double& span = axis == 0 ? *view.width : *view.height;
    double& middle = (*view.center)[axis];
    const double size = curve.max[axis] - curve.min[axis];
    const bool narrows = may_narrow && axes[axis] != "t" && size > least_size && size < span / 5;
    const bool below = narrows || curve.min[axis] < middle - span / 2;
    const bool above = narrows || curve.max[axis] > middle + span / 2;
    if (!below && !above) continue;
    // With room to spare, so that the picture seldom has to move.
    const double margin = 0.3 * size;
    const double low = below ? curve.min[axis] - margin : middle - span / 2;
    const double high = above ? curve.max[axis] + margin : middle + span / 2;
    middle = (low + high) / 2;
    span = high - low;
  }
  view.stretch = view.stretch || std::max(*view.width / *view.height, *view.height / *view.width) > 4;
}

scene::View completed(scene::View view, const sim::Frame& frame) {
  if (!std::exchange(view.speed_chosen, true)) view.speed = plots::suited_speed(frame);
  // Particles are round, and their distances real.
  view.stretch = view.stretch && frame.shape->radii.empty();
  if (view.center && (view.width || view.height)) return view;
  scene::View fitted = view;
  fit(fitted, frame);
  if (!view.center) view.center = fitted.center;
  if (!view.width && !view.height) {
    view.width = fitted.width;
    view.height = fitted.height;
    view.stretch = fitted.stretch;
  }
  return view;
}

std::optional<std::uint32_t> pick_particle(const Camera& camera, const sim::Frame& frame, std::size_t lane,
                                           glm::vec2 screen, float reach) {
  std::optional<std::uint32_t> picked;
  double nearest = std::numeric_limits<double>::infinity();
  const std::vector<glm::vec3>& positions = frame.lanes[lane].positions;
  for (std::uint32_t i = 0; i < positions.size(); ++i) {
    const glm::dvec2 offset = camera.project(positions[i]) - glm::dvec2(screen);
    const double squared = glm::dot(offset, offset);
    const double within = frame.shape->radii[i] * camera.scale_at(positions[i]) + reach;
    if (squared < nearest && squared <= within * within) {
      nearest = squared;
      picked = i;
    }
  }
  return picked;
}

}  // namespace phasebox::ui
