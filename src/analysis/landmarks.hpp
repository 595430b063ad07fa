#pragma once

// The zeros and extremes of a curve that is known at some points, and is costly to work out at more.

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace phasebox::analysis {

struct Landmark {
  enum class Kind { zero, maximum, minimum };

  Kind kind = Kind::zero;
  double x = 0;
  double y = 0;
};

/// Known points that enclose a landmark: two for a zero, and for an extreme a third between them.
struct Bracket {
  struct Point {
    double x = 0;
    double y = 0;
  };

  Landmark::Kind kind = Landmark::Kind::zero;
  Point left, middle, right;
  double spread = 0;  ///< Of the whole curve's values.
};

/// A curve with more zeros than this, or more extremes, is taken for noise or chaos, and gets none of them.
constexpr std::size_t most_landmarks = 20;

/// `x` rises or falls throughout. A `y` that is not finite is a gap.
std::vector<Bracket> brackets_of(std::span<const double> x, std::span<const double> y);

/// Closes in on it, with more values of the curve. Nothing if it turns out to be a jump or a pole.
std::optional<Landmark> locate(Bracket bracket, const std::function<double(double)>& curve);

}  // namespace phasebox::analysis
