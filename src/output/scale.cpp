#include "output/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/number.hpp"

namespace phasebox::output {
namespace {

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 100 && first + i <= high / step + 1e-9; ++i) values.push_back((first + i) * step + 0.0);
  return values;
}

std::vector<Tick> even_ticks(double low, double high, double wanted) {
  const double step = round_step((high - low) / wanted);
  const double largest = std::max(std::abs(low), std::abs(high));
  const int digits = std::clamp(static_cast<int>(std::log10(largest / step)) + 2, 5, 16);
  std::vector<Tick> ticks;
  for (const double value : multiples(step, low, high)) {
    std::string label = base::format_digits(std::abs(value), digits);
    ticks.push_back({value, value < 0 ? "−" + label : label});
  }
  return ticks;
}

std::string power_of_ten(int exponent) {
  if (std::abs(exponent) <= 1) return base::format_digits(std::pow(10.0, exponent));
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string label = exponent < 0 ? "10⁻" : "10";
  for (const char digit : fmt::to_string(std::abs(exponent)))
    label += raised.at(static_cast<std::size_t>(digit - '0'));
  return label;
}

}  // namespace

Scale::Scale(const Chart& chart, Along axis)
    : logarithmic_((axis == Along::x ? chart.x : chart.y).logarithmic) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const auto include = [&](double value) {
    if (!std::isfinite(warp(value))) return;
    low = std::min(low, warp(value));
    high = std::max(high, warp(value));
  };
  const auto include_range = [&](const Range& range) {
    include(range.min);
    include(range.max);
  };

  if (const auto& range = (axis == Along::x ? chart.x : chart.y).range) include_range(*range);
  const bool given = low < high;
  if (!given) {
    for (const Series& series : chart.series) {
      for (const double value : axis == Along::x ? series.x : series.y) include(value);
      if (axis == Along::x || series.kind != SeriesKind::area) continue;
      if (series.base.empty()) include(0);
      for (const double value : series.base) include(value);
    }
    for (const Region& region : chart.regions) {
      for (const Box& box : region.boxes) include_range(axis == Along::x ? box.x : box.y);
    }
  }
  if (low > high) return;

  low_ = std::max(low, -1e300);
  high_ = std::min(high, 1e300);
  const double size = std::max(std::abs(low_), std::abs(high_));
  if (!(span() > 1e-13 * size + 1e-300)) {
    widen_to(size > 1e-290 ? 0.2 * size : 2);
  } else if (!given) {
    widen_to(span() * (axis == Along::y ? 1.08 : 1.03));
  }
}

double Scale::warp(double value) const {
  if (!logarithmic_) return value;
  return value > 0 ? std::log10(value) : std::numeric_limits<double>::quiet_NaN();
}

double Scale::share(double value) const {
  const double warped = warp(value);
  return std::isfinite(warped) ? (warped - low_) / span() : std::numeric_limits<double>::quiet_NaN();
}

Range Scale::part(double from, double to) const {
  const auto at = [this](double share) {
    const double warped = std::lerp(low_, high_, share);
    return logarithmic_ ? std::pow(10.0, warped) : warped;
  };
  return {at(from), at(to)};
}

void Scale::widen_to(double span) {
  const double middle = low_ / 2 + high_ / 2;
  low_ = middle - span / 2;
  high_ = middle + span / 2;
}

std::vector<Tick> Scale::ticks(double wanted) const {
  if (!logarithmic_) return even_ticks(low_, high_, wanted);
  if (span() < 1) {
    std::vector<Tick> ticks = even_ticks(std::pow(10.0, low_), std::pow(10.0, high_), wanted);
    std::erase_if(ticks, [](const Tick& tick) { return tick.value <= 0; });
    return ticks;
  }
  std::vector<Tick> ticks;
  if (span() < 2.5) {
    for (const double exponent : multiples(1, low_ - 1, high_)) {
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10.0, exponent);
        if (share(value) >= 0 && share(value) <= 1) ticks.push_back({value, base::format_digits(value)});
      }
    }
    return ticks;
  }
  for (const double exponent : multiples(std::max(1.0, round_step(span() / wanted)), low_, high_)) {
    if (std::abs(exponent) > 307) continue;
    ticks.push_back({std::pow(10.0, exponent), power_of_ten(static_cast<int>(exponent))});
  }
  return ticks;
}

}  // namespace phasebox::output
