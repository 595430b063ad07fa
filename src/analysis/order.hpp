#pragma once

// Reading an order off errors at ever smaller steps. Error = C hᵖ is a straight line of slope p on log axes,
// but only for a stretch: long steps may be unstable, and short ones meet rounding. Only that stretch is
// fitted.

#include <cstdint>
#include <optional>
#include <vector>

namespace phasebox::analysis {

/// Whether a point went into the fit, or why not.
enum class Use {
  used,
  stopped,    ///< The run diverged or stalled.
  too_large,  ///< The error is as large as the motion itself.
  too_small,  ///< It cannot be told from rounding, or from the reference's own error.
  off_slope
};

struct ErrorPoint {
  double dt = 0;  ///< For an adaptive method, the mean step of the run.
  double tolerance = 0;
  std::optional<double> error;  ///< The largest over all unknowns; none if the run stopped early.
  std::uint64_t evaluations = 0;
  Use use = Use::stopped;

  bool used() const { return use == Use::used; }
};

struct ErrorCurve {
  std::vector<ErrorPoint> points;  ///< The longest step first.
  std::optional<double> order;     ///< The slope through the used points; none if no stretch shows one slope.
};

/// Fits the last straight stretch among the points that are marked used, and marks the others off_slope.
/// `usual` is the order that the method has on smooth problems, or 0 if that is unknown.
void fit_order(ErrorCurve& curve, int usual, bool adaptive);

}  // namespace phasebox::analysis
