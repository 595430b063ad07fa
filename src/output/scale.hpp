#pragma once

// An axis of a chart as it is drawn: its range, its ticks, and where a value falls.

#include <string>
#include <vector>

#include "base/round_step.hpp"
#include "output/chart.hpp"

namespace phasebox::output {

using base::round_step;

struct Tick {
  double value = 0;
  std::string label;
};

class Scale {
 public:
  /// The axis's own range, or else one that holds the chart's data.
  Scale(const Chart& chart, Along axis);

  /// 0 at the low end and 1 at the high one; NaN for a value that the axis cannot show.
  double share(double value) const;

  /// Round values within the range, about `wanted` of them.
  std::vector<Tick> ticks(double wanted) const;

  Range range() const { return part(0, 1); }

  /// The values between two shares, which may lie outside 0 to 1.
  Range part(double from, double to) const;

  /// In units, or on a logarithmic axis in powers of ten.
  double span() const { return high_ - low_; }
  void widen_to(double span);

 private:
  double warp(double value) const;

  bool logarithmic_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace phasebox::output
