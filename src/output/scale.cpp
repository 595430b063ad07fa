#include "output/scale.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace phasebox::output {
namespace {

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 100 && first + i <= high / step + 1e-9; ++i) values.push_back((first + i) * step + 0.0);
  return values;
}

std::vector<Tick> even_ticks(Range range, double wanted, double unit) {
  const double low = range.min / unit;
  const double high = range.max / unit;
  double step = round_step((high - low) / wanted);
  // One number alone gives no scale.
  if (multiples(step, low, high).size() < 2) step = round_step((high - low) / wanted / 2.5);
  const double largest = std::max(std::abs(low), std::abs(high));
  const int digits = std::clamp(static_cast<int>(std::log10(largest / step)) + 2, 5, 16);
  std::vector<Tick> ticks;
  for (const double value : multiples(step, low, high))
    ticks.push_back({value * unit, plain_number(value, digits)});
  return ticks;
}

std::string decade_label(double exponent) {
  return std::abs(exponent) <= 1 ? plain_number(std::pow(10.0, exponent))
                                 : power_of_ten(static_cast<int>(exponent));
}

/// Calls `include` with each value that an axis with no range of its own must hold.
template <class Include>
void visit_framed(const Chart& chart, Along axis, const Include& include) {
  // What lies left or right of the picture has no say in its height.
  const std::optional<Range> across = axis == Along::y ? chart.x.range : std::nullopt;
  for (const Series& series : chart.series) {
    const bool stands = series.kind == SeriesKind::area || series.kind == SeriesKind::bars;
    if (axis == Along::y && stands && series.base.empty()) include(0);
    for (std::size_t i = 0; i < std::min({series.x.size(), series.y.size(), series.framed}); ++i) {
      if (across && (series.x[i] < across->min || series.x[i] > across->max)) continue;
      include(axis == Along::x ? series.x[i] : series.y[i]);
      if (axis == Along::y && i < series.base.size()) include(series.base[i]);
    }
  }
  for (const Region& region : chart.regions) {
    for (const Box& box : region.boxes) {
      include((axis == Along::x ? box.x : box.y).min);
      include((axis == Along::x ? box.x : box.y).max);
    }
  }
}

}  // namespace

Scale::Scale(const Chart& chart, Along axis) : axis_(axis == Along::x ? chart.x : chart.y) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const auto include = [&](double value) {
    const double warped = warp(value);
    if (!std::isfinite(warped)) return;
    low = std::min(low, warped);
    high = std::max(high, warped);
  };
  if (axis_.range) {
    include(axis_.range->min);
    include(axis_.range->max);
  }
  const bool given = low < high;
  if (!given) visit_framed(chart, axis, include);
  if (low > high) return;

  low_ = std::max(low, -1e300);
  high_ = std::min(high, 1e300);
  const double size = std::max(std::abs(low_), std::abs(high_));
  // Rounding errors, filling the plot, would look like a failure.
  if (!(without_rounding(span(), given ? 0.1 * size : size) > 1e-300)) {
    widen_to(size > 1e-290 ? 0.2 * size : 2);
  } else if (!given) {
    widen_to(span() * (axis == Along::y ? 1.1 : 1.04));
  }
}

double Scale::warp(double value) const {
  if (!axis_.logarithmic) return value;
  // asinh is the identity near 0, and far from it a logarithm that keeps the sign.
  if (axis_.linear_within) return std::asinh(value / *axis_.linear_within) / std::numbers::ln10;
  return value > 0 ? std::log10(value) : std::numeric_limits<double>::quiet_NaN();
}

double Scale::share(double value) const {
  const double warped = warp(value);
  return std::isfinite(warped) ? (warped - low_) / span() : std::numeric_limits<double>::quiet_NaN();
}

double Scale::value_at(double share) const {
  const double warped = std::lerp(low_, high_, share);
  if (!axis_.logarithmic) return std::clamp(warped, -1e300, 1e300);
  const double decades = std::clamp(warped, -300.0, 300.0);
  if (!axis_.linear_within) return std::pow(10.0, decades);
  return std::clamp(*axis_.linear_within * std::sinh(decades * std::numbers::ln10), -1e300, 1e300);
}

void Scale::widen_to(double span) {
  const double middle = low_ / 2 + high_ / 2;
  low_ = middle - span / 2;
  high_ = middle + span / 2;
}

Unit Scale::unit() const {
  if (axis_.logarithmic) return {axis_.unit};
  return suited_unit(axis_.unit, std::max(std::abs(low_), std::abs(high_)));
}

std::string Scale::title() const {
  const std::string name = unit().name;
  return name.empty() ? axis_.label : axis_.label + " (" + name + ")";
}

std::vector<Tick> Scale::ticks(double wanted) const {
  if (!axis_.logarithmic) return even_ticks(range(), wanted, unit().size);
  std::vector<Tick> ticks = axis_.linear_within ? symmetric_ticks(wanted) : logarithmic_ticks(wanted);
  if (ticks.size() < 2 && span() < 3) ticks = even_ticks(range(), wanted, 1);
  std::erase_if(
      ticks, [&](const Tick& tick) { return !(share(tick.value) > -1e-9 && share(tick.value) < 1 + 1e-9); });
  return ticks;
}

std::vector<Tick> Scale::logarithmic_ticks(double wanted) const {
  std::vector<Tick> ticks;
  if (span() < 1) return ticks;
  if (span() < 2.5) {
    for (const double exponent : multiples(1, low_ - 1, high_)) {
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10.0, exponent);
        ticks.push_back({value, plain_number(value)});
      }
    }
    return ticks;
  }
  for (const double exponent : multiples(std::max(1.0, round_step(span() / wanted)), low_, high_)) {
    if (std::abs(exponent) <= 307) ticks.push_back({std::pow(10.0, exponent), decade_label(exponent)});
  }
  return ticks;
}

std::vector<Tick> Scale::symmetric_ticks(double wanted) const {
  const Range shown = range();
  const double stride = std::max(1.0, round_step(span() / wanted));
  // The first power of ten stands half a stride from 0, or more.
  const double first = std::ceil(std::log10(axis_.linear_within.value_or(1)) + stride / 2 - 0.3);
  std::vector<Tick> ticks;
  if (shown.min <= 0 && shown.max >= 0) ticks.push_back({0, "0"});
  for (const double above : multiples(stride, 0, std::log10(std::max(shown.max, -shown.min)) - first)) {
    const double value = std::pow(10.0, first + above);
    const std::string label = decade_label(first + above);
    if (value >= shown.min && value <= shown.max) ticks.push_back({value, label});
    if (-value >= shown.min && -value <= shown.max) ticks.insert(ticks.begin(), {-value, "−" + label});
  }
  return ticks;
}

}  // namespace phasebox::output
