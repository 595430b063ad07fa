#include "ui/stage/outlines.hpp"

#include <cmath>
#include <numbers>

#include "base/overloaded.hpp"
#include "ui/stage/zeros.hpp"

namespace phasebox::ui {
namespace {

Line rim_of(const scene::Ball& ball, const Camera& camera) {
  constexpr int sides = 96;
  Line rim;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    rim.points.push_back(ball.center +
                         ball.radius * (std::cos(angle) * camera.right() + std::sin(angle) * camera.up()));
  }
  return rim;
}

}  // namespace

std::vector<Line> trace_shape(const scene::Shape& shape, const Camera& camera) {
  using Lines = std::vector<Line>;
  return std::visit(
      base::Overloaded{[](const scene::Bar& bar) { return Lines{{{bar.from, bar.to}, bar.thickness}}; },
                       [&](const scene::HalfSpace& half) {
                         const double far =
                             glm::distance(camera.center(), half.point) + 4000 / camera.scale();
                         const Vec3 along = far * Vec3(half.normal.y, -half.normal.x, 0);
                         return Lines{{{half.point - along, half.point + along}}};
                       },
                       [&](const scene::Ball& ball) { return Lines{rim_of(ball, camera)}; },
                       [](const scene::Spot& spot) { return Lines{Line{std::vector<Vec3>(1, spot.at)}}; },
                       [&](const scene::ZeroSet& set) { return trace_zeros(set, camera); },
                       [](const scene::Scenery& scenery) { return Lines{Line{scenery.points}}; }},
      shape);
}

std::vector<scene::Ball> extent_of(const scene::Shape& shape) {
  using Balls = std::vector<scene::Ball>;
  return std::visit(base::Overloaded{[](const scene::Bar& bar) {
                                       return Balls{{bar.from, bar.thickness / 2},
                                                    {bar.to, bar.thickness / 2}};
                                     },
                                     [](const scene::HalfSpace& half) { return Balls{{half.point, 0}}; },
                                     [](const scene::Ball& ball) { return Balls{ball}; },
                                     [](const scene::Spot& spot) { return Balls{{spot.at, 0}}; },
                                     [](const scene::ZeroSet& set) { return Balls{{set.near, 0}}; },
                                     [](const scene::Scenery& scenery) {
                                       Balls balls;
                                       for (const Vec3& point : scenery.points) balls.push_back({point, 0});
                                       return balls;
                                     }},
                    shape);
}

}  // namespace phasebox::ui
