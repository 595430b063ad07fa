#include "ui/stage/zeros.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/vector_int2.hpp>
#include <iterator>
#include <utility>

namespace phasebox::ui {
namespace {

/// The zero between two points at which the function has opposite signs; none if it has a pole or a jump
/// there.
std::optional<Vec3> zero_between(const scene::ZeroSet& set, Vec3 from, double at_from, Vec3 to,
                                 double at_to) {
  if (!(at_from < 0 ? at_to >= 0 : at_from >= 0 && at_to < 0)) return std::nullopt;
  const Vec3 zero = from + at_from / (at_from - at_to) * (to - from);
  const bool smooth = std::abs(set.function(zero)) <= 0.25 * std::abs(at_from - at_to);
  return smooth ? std::optional(zero) : std::nullopt;
}

/// Marching squares, over what the camera sees of the plane through `near` that has these two axes.
std::vector<Line> trace_cut(const scene::ZeroSet& set, const Camera& camera, double cell_points, int across,
                            int up) {
  const glm::dvec2 cell = cell_points / camera.scale() / glm::dvec2(1, camera.stretch());
  const glm::ivec2 cells = glm::ivec2(glm::dvec2(camera.area().size()) / cell_points) + 3;
  // Cells are fixed in the scene, so that the curve does not shimmer as the view is dragged.
  const glm::dvec2 first =
      glm::floor(glm::dvec2(camera.center()[across], camera.center()[up]) / cell - glm::dvec2(cells) / 2.0);
  const auto corner = [&](int i, int j) {
    Vec3 point = set.near;
    point[across] = (first.x + i) * cell.x;
    point[up] = (first.y + j) * cell.y;
    return point;
  };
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

Vec3 gradient_of(const std::function<double(const Vec3&)>& function, const Vec3& at, double nudge) {
  Vec3 gradient(0);
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 step(0);
    step[axis] = nudge;
    gradient[axis] = (function(at + step) - function(at - step)) / (2 * nudge);
  }
  return gradient;
}

/// Moves a point onto the curve where both functions are zero, by Newton's method, and returns the curve's
/// direction there. That is not a number if the two surfaces do not cross.
Vec3 settle_on_curve(const scene::ZeroSet& set, Vec3& point, double nudge, int iterations) {
  Vec3 along(0);
  for (int i = 0; i < iterations; ++i) {
    const Vec3 first = gradient_of(set.function, point, nudge);
    const Vec3 second = gradient_of(set.second, point, nudge);
    along = glm::cross(first, second);
    point -=
        (set.function(point) * glm::cross(second, along) + set.second(point) * glm::cross(along, first)) /
        glm::dot(along, along);
  }
  return glm::normalize(along);
}

/// Walks along that curve both ways from the bead, until it closes or has gone a few pictures' lengths.
std::vector<Line> trace_crossing(const scene::ZeroSet& set, const Camera& camera, double cell_points) {
  constexpr int most_strides = 800;
  const double stride = cell_points / 2 / camera.scale();
  Vec3 start = set.near;
  const Vec3 first_direction = settle_on_curve(set, start, stride / 100, 20);
  std::vector<Line> halves;
  for (const double way : {1.0, -1.0}) {
    std::vector<Vec3>& points = halves.emplace_back().points;
    Vec3 point = start;
    for (Vec3 along = first_direction;
         points.size() < most_strides && std::isfinite(glm::length(along + point));) {
      points.push_back(point);
      if (points.size() > 3 && glm::distance(point, start) < stride) {
        points.push_back(start);
        return halves;
      }
      point += way * stride * along;
      along = settle_on_curve(set, point, stride / 100, 1);
    }
  }
  std::erase_if(halves, [](const Line& half) { return half.points.size() < 2; });
  return halves;
}

}  // namespace

std::vector<Line> trace_zeros(const scene::ZeroSet& set, const Camera& camera, double cell_points) {
  if (set.second) return trace_crossing(set, camera, cell_points);
  std::vector<Line> lines = trace_cut(set, camera, cell_points, 0, 1);
  const bool from_the_side = camera.right().z != 0 || camera.up().z != 0;
  if (set.reads_z && from_the_side) {
    std::ranges::move(trace_cut(set, camera, cell_points, 0, 2), std::back_inserter(lines));
    std::ranges::move(trace_cut(set, camera, cell_points, 2, 1), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace phasebox::ui
