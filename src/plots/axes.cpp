#include "plots/axes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "output/scale.hpp"

namespace phasebox::plots {
namespace {

template <class Visit>
void each_framed(const output::Chart& chart, output::Along axis, const Visit& visit) {
  for (const output::Series& series : chart.series) {
    const std::vector<double>& values = axis == output::Along::x ? series.x : series.y;
    for (std::size_t i = 0; i < std::min(values.size(), series.framed); ++i) {
      if (std::isfinite(values[i])) visit(values[i]);
    }
  }
}

/// The power of ten that nine values in ten lie beyond: a symmetric axis spends its length on those.
double linear_part(const output::Chart& chart, output::Along axis) {
  std::vector<double> sizes;
  each_framed(chart, axis, [&](double value) {
    if (value != 0) sizes.push_back(std::abs(value));
  });
  if (sizes.empty()) return 1;
  const auto tenth = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 10);
  std::ranges::nth_element(sizes, tenth);
  // Further below the largest than a double has digits, there is only rounding.
  return std::pow(10.0, std::floor(std::log10(std::max({*tenth, 1e-15 * std::ranges::max(sizes), 1e-290}))));
}

void set_axis(output::Chart& chart, output::Along along, const scene::Axis& chosen) {
  output::Axis& axis = along == output::Along::x ? chart.x : chart.y;
  if (chosen.scaling) {
    const bool logarithmic = chosen.scaling != scene::Scaling::linear;
    if (logarithmic != axis.logarithmic) axis.range.reset();
    axis.logarithmic = logarithmic;
    if (chosen.scaling != scene::Scaling::symmetric) axis.linear_within.reset();
  }
  if (chosen.range) axis.range = {chosen.range->low, chosen.range->high};
  if (axis.logarithmic && !axis.linear_within) {
    const bool reaches_zero = chosen.range ? chosen.range->low <= 0 : framed_extent(chart, along).min < 0;
    if (reaches_zero || chosen.scaling == scene::Scaling::symmetric)
      axis.linear_within = linear_part(chart, along);
  }
  if (axis.logarithmic || chosen.range) chart.equal_scale = false;
}

/// An earlier run stays in view only for as long as it leaves the present one about half of each axis.
void frame_ghosts(output::Chart& chart) {
  if (std::ranges::none_of(chart.series, &output::Series::ghost)) return;
  const output::Scale x(chart, output::Along::x);
  const output::Scale y(chart, output::Along::y);
  const auto far = [](double share) { return share < -0.5 || share > 1.5; };
  for (output::Series& series : chart.series) {
    std::size_t& i = series.framed;
    while (series.ghost && i < series.x.size() && !far(x.share(series.x[i])) && !far(y.share(series.y[i])))
      ++i;
  }
}

}  // namespace

scene::Axes axes_of(const scene::Scene& scene, const scene::View& view, std::string_view plot) {
  const auto in_view = view.axes.find(plot);
  scene::Axes axes = in_view == view.axes.end() ? scene::Axes{} : in_view->second;
  const auto own = std::ranges::find(scene.plots, plot, &scene::Plot::name);
  if (own == scene.plots.end()) return axes;
  for (const auto axis : {&scene::Axes::x, &scene::Axes::y}) {
    if (!(axes.*axis).scaling) (axes.*axis).scaling = (own->axes.*axis).scaling;
    if (!(axes.*axis).range) (axes.*axis).range = (own->axes.*axis).range;
  }
  return axes;
}

output::Chart with_axes(output::Chart chart, const scene::Axes& axes) {
  set_axis(chart, output::Along::x, axes.x);
  set_axis(chart, output::Along::y, axes.y);
  frame_ghosts(chart);
  return chart;
}

output::Range framed_extent(const output::Chart& chart, output::Along axis) {
  output::Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  each_framed(chart, axis,
              [&](double value) { range = {std::min(range.min, value), std::max(range.max, value)}; });
  return range;
}

}  // namespace phasebox::plots
