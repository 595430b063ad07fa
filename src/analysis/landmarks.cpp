#include "analysis/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::analysis {
namespace {

using Point = Bracket::Point;
using Function = std::function<double(double)>;

constexpr int most_tries = 60;

/// Across what is left of a bracket, a continuous curve changes by less than this share of what it did at
/// first.
constexpr double continuous = 1e-2;

/// The Illinois method: the secant's zero, with the weight of an end halved each time that it stays.
std::optional<Landmark> locate_zero(Point old, Point latest, const Function& curve) {
  const double width = std::abs(latest.x - old.x);
  const double first_miss = std::max(std::abs(old.y), std::abs(latest.y));
  const double least_miss = std::min(std::abs(old.y), std::abs(latest.y));
  for (int i = 0; i < most_tries && latest.y != 0 && std::abs(latest.x - old.x) > 1e-10 * width; ++i) {
    const double x = std::lerp(latest.x, old.x, latest.y / (latest.y - old.y));
    if (x == latest.x) break;
    const Point next{x, curve(x)};
    if (!std::isfinite(next.y)) return std::nullopt;
    old = (next.y < 0) != (latest.y < 0) ? latest : Point{old.x, old.y / 2};
    latest = next;
  }
  if (std::abs(latest.y) > std::min(continuous * first_miss, least_miss)) return std::nullopt;
  return Landmark{Landmark::Kind::zero, latest.x, 0};
}

/// Goes to the top of the parabola through the three points. While one side is far the longer, that creeps,
/// so every other try is then a step into that side.
std::optional<Landmark> locate_extreme(Bracket bracket, const Function& curve) {
  auto& [kind, a, b, c, spread] = bracket;
  const double up = kind == Landmark::Kind::maximum ? 1 : -1;
  const auto drop = [&] { return std::max(std::abs(b.y - a.y), std::abs(b.y - c.y)); };
  const double first_drop = drop();
  const double near = 1e-5 * (c.x - a.x);
  for (int i = 0; i < most_tries && c.x - a.x > 4 * near; ++i) {
    const double left = b.x - a.x;
    const double right = c.x - b.x;
    const double to_left = (b.y - a.y) * right;
    const double to_right = (b.y - c.y) * left;
    double move = (to_left * right - to_right * left) / (2 * (to_left + to_right));
    const auto [shorter, longer] = std::minmax(left, right);
    const double way = right > left ? 1 : -1;
    if (i % 2 == 1 && longer > 4 * shorter) move = way * std::sqrt(shorter * longer) / 2;
    if (!(std::abs(move) >= near)) move = way * near;
    const Point next{b.x + move, curve(b.x + move)};
    if (!std::isfinite(next.y)) return std::nullopt;
    if (up * next.y > up * b.y) {
      (move > 0 ? a : c) = std::exchange(b, next);
    } else {
      (move > 0 ? c : a) = next;
    }
  }
  if (drop() > std::max(continuous * first_drop, 1e-3 * spread)) return std::nullopt;
  return Landmark{kind, b.x, b.y};
}

}  // namespace

std::vector<Bracket> brackets_of(std::span<const double> x, std::span<const double> y) {
  std::vector<Point> points(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) points[i] = {x[i], std::isfinite(y[i]) ? y[i] : NAN};
  std::ranges::sort(points, {}, &Point::x);
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Point point : points) {
    low = std::fmin(low, point.y);
    high = std::fmax(high, point.y);
  }
  // Whether the curve goes up from one point to another by more than rounding could make it.
  const auto rises = [](Point from, Point to) { return to.y - from.y > 1e-10 * std::abs(to.y); };
  const auto is_level = [&](Point a, Point b) {
    return !rises(a, b) && !rises(b, a) && !std::isnan(a.y + b.y);
  };

  std::vector<Bracket> zeros;
  std::vector<Bracket> extremes;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Point before = points[i - 1];
    const Point here = points[i];
    if ((before.y < 0 && here.y > 0) || (before.y > 0 && here.y < 0))
      zeros.push_back({Landmark::Kind::zero, before, {}, here});
    if (i + 1 == points.size()) break;
    if (here.y == 0 && before.y * points[i + 1].y < 0)
      zeros.push_back({Landmark::Kind::zero, before, {}, here});
    // A symmetric peak may lie midway between two equal points.
    const Point after = points[i + (is_level(here, points[i + 1]) && i + 2 < points.size() ? 2 : 1)];
    if (rises(before, here) && rises(after, here))
      extremes.push_back({Landmark::Kind::maximum, before, here, after, high - low});
    if (rises(here, before) && rises(here, after))
      extremes.push_back({Landmark::Kind::minimum, before, here, after, high - low});
  }
  if (zeros.size() > most_landmarks) zeros.clear();
  if (extremes.size() <= most_landmarks) zeros.insert(zeros.end(), extremes.begin(), extremes.end());
  return zeros;
}

std::optional<Landmark> locate(Bracket bracket, const Function& curve) {
  return bracket.kind == Landmark::Kind::zero ? locate_zero(bracket.left, bracket.right, curve)
                                              : locate_extreme(bracket, curve);
}

}  // namespace phasebox::analysis
