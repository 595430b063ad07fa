#include "analysis/order.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace phasebox::analysis {
namespace {

using Stretch = std::span<const ErrorPoint>;

struct Fit {
  double slope = 0;
  double furthest = 0;  ///< Of any point from the line, in the logarithm of the error.
};

/// By least squares. The slope is NaN if all steps are the same.
Fit fit_line(Stretch points) {
  const auto count = static_cast<double>(points.size());
  double mean_x = 0;
  double mean_y = 0;
  for (const ErrorPoint& point : points) {
    mean_x += std::log(point.dt) / count;
    mean_y += std::log(*point.error) / count;
  }
  double spread = 0;
  double rise = 0;
  for (const ErrorPoint& point : points) {
    spread += std::pow(std::log(point.dt) - mean_x, 2);
    rise += (std::log(point.dt) - mean_x) * (std::log(*point.error) - mean_y);
  }
  Fit fit{spread > 1e-3 ? rise / spread : std::nan("")};
  for (const ErrorPoint& point : points) {
    const double miss = std::log(*point.error) - mean_y - fit.slope * (std::log(point.dt) - mean_x);
    fit.furthest = std::max(fit.furthest, std::abs(miss));
  }
  return fit;
}

bool shows_one_slope(Stretch points, int usual, bool adaptive) {
  const Fit fit = fit_line(points);
  // Errors that hardly fall have hit a floor. A symmetry can gain a method an order or two, but a far steeper
  // fall is an instability dying out. Any two points lie on a line, so they get less benefit of the doubt.
  const bool pair = points.size() == 2;
  const double steepest = usual > 0 ? usual + (pair ? 1.2 : 2.5) : 13;
  if (!(fit.slope > 0.3 && fit.slope < steepest)) return false;
  // An adaptive method's choice of steps scatters its errors, by up to a factor of two.
  if (adaptive) return fit.furthest < std::log(2.0);
  // Otherwise the next term of the error bends the line only gently: neighbours must agree to about a tenth.
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    if (std::abs(fit_line(points.subspan(i, 2)).slope - fit.slope) > 0.08 + 0.06 * fit.slope) return false;
  }
  return true;
}

/// The order is a limit for small steps, so a later stretch wins over a longer one.
Stretch straight_stretch(Stretch all, int usual, bool adaptive) {
  const std::size_t fewest = std::ranges::count_if(all, &ErrorPoint::used) == 2 ? 2 : 3;
  for (std::size_t end = all.size(); end >= fewest; --end) {
    for (std::size_t begin = 0; begin + fewest <= end; ++begin) {
      const Stretch points = all.subspan(begin, end - begin);
      if (std::ranges::all_of(points, &ErrorPoint::used) && shows_one_slope(points, usual, adaptive))
        return points;
    }
  }
  return {};
}

}  // namespace

void fit_order(ErrorCurve& curve, int usual, bool adaptive) {
  const Stretch straight = straight_stretch(curve.points, usual, adaptive);
  if (!straight.empty()) curve.order = fit_line(straight).slope;
  for (ErrorPoint& point : curve.points) {
    const bool inside = !straight.empty() && &point >= &straight.front() && &point <= &straight.back();
    if (point.used() && !inside) point.use = Use::off_slope;
  }
}

}  // namespace phasebox::analysis
