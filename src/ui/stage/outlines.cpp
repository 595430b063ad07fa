#include "ui/stage/outlines.hpp"

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/vector_int2.hpp>
#include <numbers>
#include <utility>

#include "base/overloaded.hpp"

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

/// The zero between two points at which the function has opposite signs; none if it has a pole or a jump
/// there.
std::optional<Vec3> zero_between(const scene::ZeroSet& set, Vec3 from, double at_from, Vec3 to,
                                 double at_to) {
  if (!(at_from < 0 ? at_to >= 0 : at_from >= 0 && at_to < 0)) return std::nullopt;
  const Vec3 zero = from + at_from / (at_from - at_to) * (to - from);
  const bool smooth = std::abs(set.function(zero)) <= 0.25 * std::abs(at_from - at_to);
  return smooth ? std::optional(zero) : std::nullopt;
}

/// Marching squares, over what the camera sees of the plane.
std::vector<Line> trace_zeros(const scene::ZeroSet& set, const Camera& camera) {
  constexpr double cell_points = 9;  // Short enough for the pieces to look like one curve.
  const double cell = cell_points / camera.scale();
  const glm::ivec2 cells = glm::ivec2(glm::dvec2(camera.area().size()) / cell_points) + 3;
  // Cells are fixed in the scene, so that the curve does not shimmer as the view is dragged.
  const glm::dvec2 first = glm::floor(glm::dvec2(camera.center()) / cell - glm::dvec2(cells) / 2.0);
  const auto corner = [&](int i, int j) { return Vec3((first + glm::dvec2(i, j)) * cell, set.near.z); };
  std::vector<Line> pieces;
  std::vector<double> below;
  for (int j = 0; j <= cells.y; ++j) {
    std::vector<double> row;
    for (int i = 0; i <= cells.x; ++i) row.push_back(set.function(corner(i, j)));
    for (int i = 0; j > 0 && i < cells.x; ++i) {
      const auto at = static_cast<std::size_t>(i);
      const std::array places{corner(i, j - 1), corner(i + 1, j - 1), corner(i + 1, j), corner(i, j)};
      const std::array values{below[at], below[at + 1], row[at + 1], row[at]};
      Line piece;
      for (std::size_t side = 0; side < 4; ++side) {
        const std::size_t next = (side + 1) % 4;
        if (const auto zero = zero_between(set, places[side], values[side], places[next], values[next]))
          piece.points.push_back(*zero);
        if (piece.points.size() == 2) pieces.push_back(std::exchange(piece, {}));
      }
    }
    below = std::move(row);
  }
  return pieces;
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
