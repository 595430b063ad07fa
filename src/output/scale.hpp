#pragma once

// An axis of a chart as it is drawn: its range, its ticks, and where a value falls.

#include <optional>
#include <string>
#include <vector>

#include "base/round_step.hpp"
#include "output/chart.hpp"
#include "output/units.hpp"

namespace phasebox::output {

using base::round_step;

struct Tick {
  double value = 0;
  std::string label;  ///< In Scale::unit.
};

class Scale {
 public:
  /// The axis's own range, or else one that holds the points that the chart's series ask to have in view.
  Scale(const Chart& chart, Along axis);

  /// 0 at the low end and 1 at the high one; NaN for a value that the axis cannot show.
  double share(double value) const;
  double value_at(double share) const;

  /// Round values within the range, about `wanted` of them.
  std::vector<Tick> ticks(double wanted) const;

  Range range() const { return part(0, 1); }

  /// The values between two shares, which may lie outside 0 to 1.
  Range part(double from, double to) const { return {value_at(from), value_at(to)}; }

  /// In units, or on a logarithmic axis in powers of ten.
  double span() const { return high_ - low_; }
  void widen_to(double span);

  /// The multiple of the axis's unit that suits its range.
  Unit unit() const;

  /// The axis's label with that unit: "time (days)".
  std::string title() const;

 private:
  double warp(double value) const;
  std::vector<Tick> logarithmic_ticks(double wanted) const;
  std::vector<Tick> symmetric_ticks(double wanted) const;

  Axis axis_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace phasebox::output
