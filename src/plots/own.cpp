// A scene's own [[plot]]s: curves, points at a caution's crossings, and histograms.

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "output/scale.hpp"
#include "plots/charter.hpp"
#include "plots/curve_looks.hpp"
#include "plots/lanes.hpp"
#include "plots/sweep.hpp"
#include "sim/plot_values.hpp"

namespace phasebox::plots {
namespace {

output::Chart empty_chart(const Charter& charter, const scene::Plot& plot) {
  const bool single = plot.expressions.size() == 1;
  if (plot.x == "t") {
    output::Chart chart =
        charter.timeline(plot.name, {single && !plot.labels.empty() ? plot.label(0) : plot.name});
    if (!plot.x_label.empty()) chart.x.label = plot.x_label;
    return chart;
  }
  return {.title = plot.name,
          .x = {plot.x_label.empty() ? plot.x : plot.x_label},
          .y = {single ? plot.label(0) : plot.name},
          .time = output::Time::along_series};
}

output::Chart curves_chart(const Charter& charter, const scene::Plot& plot, std::size_t index) {
  const sim::PlotColumns columns = sim::plot_columns(charter.scene(), index);
  output::Chart chart = empty_chart(charter, plot);
  for (std::size_t curve = 0; curve < plot.expressions.size(); ++curve) {
    const std::size_t first = chart.series.size();
    charter.add_lanes(chart, {.y = of_column(columns.first_curve + curve),
                              .x = columns.x ? of_column(*columns.x) : Reading(),
                              .inside_steps = true});
    for (std::size_t i = first; i < chart.series.size(); ++i)
      chart.series[i] =
          dressed(std::move(chart.series[i]), plot, curve, charter.frame(), charter.options().dark);
  }
  const std::string& expression = plot.expressions.front();
  if (plot.expressions.size() == 1 && plot.labels.empty() && chart.y.label != expression &&
      expression.size() < 50)
    chart.caption = expression;
  const sim::Trace& trace = charter.frame().lanes.front().trace;
  const Reading first = of_column(columns.first_curve);
  if (trace.samples.size() > 2 && std::isnan(first(trace, 0)) && std::isnan(first(trace, 1)))
    chart.caption = "It has no value at the start. If the plot is newer than the run, Reset fills that in.";
  return chart;
}

output::Chart section_chart(const Charter& charter, std::size_t index) {
  const sim::Frame& frame = charter.frame();
  const scene::Plot& plot = charter.scene().plots[index];
  output::Chart chart = empty_chart(charter, plot);
  chart.caption = "A point each time that " + base::in_quotes(plot.at) + " is crossed.";
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    const sim::Trace& trace = frame.lanes[lane].trace;
    const std::optional<std::size_t> left = charter.health().left_at[lane];
    if (!frame.lanes[lane].settings.cautions)
      chart.caption += " " + lane_name(frame, lane) + " has cautions off.";
    for (std::size_t curve = 0; curve < plot.expressions.size(); ++curve) {
      output::Series dots = named_series(frame, lane, charter.options().dark);
      dots.kind = output::SeriesKind::points;
      dots.framed = 0;
      for (const sim::SectionPoint& point : trace.section_points) {
        if (point.plot != index || point.curve != curve || point.t > frame.clock) continue;
        dots.x.push_back(point.x);
        dots.y.push_back(point.y);
        dots.t.push_back(point.t);
        if (!left || point.t < trace.samples[*left].t) ++dots.framed;
      }
      // Many points draw a curve or a sea, which large ones would blur.
      dots.width = dots.x.size() > 300 ? 0 : dots.x.size() > 40 ? 0.7 : 1.6;
      chart.series.push_back(dressed(std::move(dots), plot, curve, charter.frame(), charter.options().dark));
    }
  }
  return chart;
}

/// Equal bins that all lanes share. On a logarithmic axis they are equal in the logarithm.
class Bins {
 public:
  Bins(const Charter& charter, std::size_t index)
      : logarithmic_(charter.axes().x.scaling == scene::Scaling::logarithmic) {
    double high = -HUGE_VAL;
    std::size_t most = 0;
    for (std::size_t lane = 0; lane < charter.frame().lanes.size(); ++lane) {
      const bool stopped = charter.frame().lanes[lane].status != step::Status::ok;
      if (stopped || (charter.health().left_at[lane] && !charter.health().all_left())) continue;
      for (const sim::Distribution& each : charter.frame().lanes[lane].trace.distributions) {
        if (each.plot != index) continue;
        most = std::max(most, each.values.size());
        for (const double value : each.values) {
          if (!std::isfinite(warp(value))) continue;
          low_ = std::min(low_, warp(value));
          high = std::max(high, warp(value));
        }
      }
    }
    const std::optional<int> chosen = charter.scene().plots[index].bins;
    const double wanted =
        chosen ? *chosen : std::clamp(std::round(1.5 * std::sqrt(static_cast<double>(most))), 6.0, 60.0);
    if (const auto range = charter.axes().x.range; range && std::isfinite(warp(range->low))) {
      low_ = warp(range->low);
      width_ = (warp(range->high) - low_) / wanted;
      count_ = static_cast<std::size_t>(wanted);
    } else if (chosen && low_ < high) {
      width_ = (high - low_) / wanted * (1 + 1e-12);
      count_ = static_cast<std::size_t>(wanted);
    } else if (low_ <= high) {
      // Round edges stay put while the extremes move. Values that are all alike get bins on either side.
      const double size = std::max(std::abs(low_), std::abs(high));
      const bool alike = output::without_rounding(high - low_, size) == 0;
      width_ = output::round_step(alike ? (size > 0 ? size / 20 : 1) : (high - low_) / wanted);
      low_ = alike ? low_ - 5.5 * width_ : std::floor(low_ / width_) * width_;
      count_ = alike ? 11 : static_cast<std::size_t>((high - low_) / width_) + 1;
    }
  }

  bool empty() const { return count_ == 0; }
  output::Range range() const { return {edge(0), edge(static_cast<double>(count_))}; }

  void count(const std::vector<double>& values, output::Series& bars) const {
    bars.kind = output::SeriesKind::bars;
    bars.y.assign(count_, 0);
    for (std::size_t i = 0; i < count_; ++i) bars.x.push_back(edge(static_cast<double>(i) + 0.5));
    for (const double value : values) {
      // The last bin holds its upper edge too, and the first what rounding puts a hair below its lower one.
      const double place = (warp(value) - low_) / width_;
      if (place > -1e-9 && place <= static_cast<double>(count_))
        ++bars.y[std::min(static_cast<std::size_t>(std::max(place, 0.0)), count_ - 1)];
    }
  }

 private:
  double warp(double value) const { return logarithmic_ ? std::log10(value) : value; }
  double edge(double bins) const {
    return logarithmic_ ? std::pow(10.0, low_ + bins * width_) : low_ + bins * width_;
  }

  bool logarithmic_;
  double low_ = HUGE_VAL;
  double width_ = 1;
  std::size_t count_ = 0;
};

output::Chart histogram_chart(const Charter& charter, std::size_t index) {
  const sim::Frame& frame = charter.frame();
  const scene::Plot& plot = charter.scene().plots[index];
  const Bins bins(charter, index);
  output::Chart chart{
      .title = plot.name, .x = {plot.x_label.empty() ? plot.name : plot.x_label}, .y = {"particles"}};
  if (bins.empty()) {
    chart.caption = "No moving particle has a value to count.";
    return chart;
  }
  chart.x.range = bins.range();
  chart.caption = "at t = " + clock_text(frame);
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    // A lane that has stopped has no present.
    if (frame.lanes[lane].status != step::Status::ok) continue;
    for (const sim::Distribution& each : frame.lanes[lane].trace.distributions) {
      if (each.plot != index) continue;
      output::Series bars = named_series(frame, lane, charter.options().dark);
      bins.count(each.values, bars);
      chart.series.push_back(
          dressed(std::move(bars), plot, each.curve, charter.frame(), charter.options().dark));
    }
  }
  return chart;
}

std::string tooltip_of(const scene::Plot& plot) {
  const std::string what = base::join(plot.expressions, ", ");
  if (plot.histogram) return "How many particles have each value of " + what;
  return what + ", against " + (plot.x == "t" ? "time" : plot.x) +
         (plot.at.empty() ? "" : ", each time that " + base::in_quotes(plot.at) + " is crossed");
}

output::Chart variables_chart(const Charter& charter) {
  const scene::Plot plot = sim::variables_plot(charter.scene());
  if (plot.expressions.empty())
    return {.caption = "This scene has no variable with a rate or an acceleration."};
  output::Chart chart = curves_chart(charter, plot, charter.scene().plots.size());
  chart.key = key_of(plot, charter.frame(), charter.options().dark);
  chart.y.label = plot.expressions.size() == 1 ? plot.expressions.front() : "value";
  chart.caption.clear();
  return chart;
}

}  // namespace

namespace builtin {

Plot variables() {
  return {.title = "Variables",
          .tooltip = "The first eight variables that have a rate or an acceleration, against time.",
          .suits =
              [](const sim::Frame& frame) {
                return std::ranges::any_of(frame.scene->variables, &scene::Variable::stepped);
              },
          .draw = variables_chart};
}

}  // namespace builtin

Plot own_plot(const scene::Scene& scene, std::size_t index) {
  const scene::Plot& described = scene.plots[index];
  if (described.over) return sweep_plot(scene, index);
  return {.name = described.name,
          .title = described.name,
          .tooltip = tooltip_of(described),
          .draw = [index](const Charter& charter) {
            const scene::Plot& plot = charter.scene().plots.at(index);
            output::Chart chart = plot.histogram    ? histogram_chart(charter, index)
                                  : plot.at.empty() ? curves_chart(charter, plot, index)
                                                    : section_chart(charter, index);
            chart.key = key_of(plot, charter.frame(), charter.options().dark);
            return chart;
          }};
}

}  // namespace phasebox::plots
