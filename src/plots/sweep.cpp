#include "plots/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"
#include "output/units.hpp"
#include "plots/axes.hpp"
#include "plots/curve_looks.hpp"
#include "plots/lanes.hpp"
#include "sim/sliders.hpp"

namespace phasebox::plots {
namespace {

using analysis::Landmark;
using analysis::SweepResults;
using analysis::SweptRun;

output::Axis axis_across(const scene::Scene& scene, const scene::Plot& plot) {
  const scene::Over& over = plot.over.value();
  const scene::Slider slider = find_slider(scene, over.name).value_or(scene::Slider{});
  return {.label = !plot.x_label.empty()         ? plot.x_label
                   : !slider.track.label.empty() ? slider.track.label
                                                 : over.name,
          .logarithmic = over.logarithmic,
          .range = output::Range{std::min(over.from, over.to), std::max(over.from, over.to)},
          .unit = slider.of == scene::Slider::Of::step ? scene.view.time_unit : ""};
}

/// A run that has not come yet is passed over, and one that gave nothing breaks the line.
void fill(output::Series& series, const SweepResults& results, std::size_t lane, std::size_t curve) {
  const bool joined = results.plot.at.empty();
  for (std::size_t v = 0; v < results.values.size(); ++v) {
    const SweptRun& run = results.lanes[lane].runs[v];
    for (const std::vector<double>& point : run.points) series.y.push_back(point[curve]);
    if (joined && run.done && run.points.empty()) series.y.push_back(NAN);
    series.x.resize(series.y.size(), results.values[v]);
  }
  // Markers on a curve of many runs would only be taken for its zeros and extremes.
  constexpr std::size_t few = 30;
  if (joined && results.values.size() > few) series.marker = output::Marker::none;
  if (joined && results.lanes.size() == 1) series.dash = output::Dash::solid;
  if (joined) return;
  series.kind = output::SeriesKind::points;
  series.width = results.values.size() > 100 || series.x.size() > 300 ? 0 : 1;
}

void add_landmarks(output::Chart& chart, const std::vector<std::vector<Landmark>>& by_curve) {
  constexpr std::array names{"zero", "maximum", "minimum"};
  constexpr std::array markers{output::Marker::circle, output::Marker::triangle,
                               output::Marker::triangle_down};
  std::array<output::Series, 3> of_kind;
  for (const std::vector<Landmark>& of_curve : by_curve) {
    // Where a curve swings through zero again and again, it is the zeros that are being looked for.
    const bool swings = std::ranges::count(of_curve, Landmark::Kind::zero, &Landmark::kind) > 2;
    for (const Landmark& landmark : of_curve) {
      output::Series& series = of_kind[static_cast<std::size_t>(landmark.kind)];
      series.x.push_back(landmark.x);
      series.y.push_back(landmark.y);
      const std::string place = output::plain_number(landmark.x, 5);
      if (landmark.kind == Landmark::Kind::zero) {
        chart.notes.push_back({landmark.x, 0, swings ? place : "0 at " + place});
      } else if (!swings) {
        chart.notes.push_back({landmark.x, landmark.y, output::plain_number(landmark.y, 5) + " at " + place});
      }
    }
  }
  for (std::size_t kind = 0; kind < of_kind.size(); ++kind) {
    output::Series& series = of_kind[kind];
    series.name = names[kind];
    series.kind = output::SeriesKind::points;
    series.marker = markers[kind];
    series.width = 3;
    if (!series.x.empty()) chart.series.push_back(std::move(series));
  }
}

/// How many runs there are and, if some went wrong, what became of the first.
std::string caption_of(const SweepResults& results, const sim::Frame& frame) {
  const auto done = std::ranges::count_if(results.lanes.back().runs, &SweptRun::done);
  const std::string runs = base::format_count(results.values.size()) + " runs";
  if (!results.finished) return base::format_count(static_cast<std::uint64_t>(done)) + " of " + runs;
  bool empty = true;
  for (std::size_t lane = 0; lane < results.lanes.size(); ++lane) {
    const std::vector<SweptRun>& all = results.lanes[lane].runs;
    empty = empty && std::ranges::all_of(all, [](const SweptRun& run) { return run.points.empty(); });
    const auto troubled = [](const SweptRun& run) { return !run.trouble.empty(); };
    const auto first = std::ranges::find_if(all, troubled);
    if (first == all.end()) continue;
    return fmt::format(
        "{} of {}{} did not finish. With {} = {}: {}", std::ranges::count_if(all, troubled), runs,
        results.lanes.size() > 1 ? " by " + lane_name(frame, lane) : "", results.plot.over->name,
        output::plain_number(results.values[static_cast<std::size_t>(first - all.begin())]), first->trouble);
  }
  return empty ? "In " + runs + ", no crossing of " + base::in_quotes(results.plot.at) + " counted" : runs;
}

/// The first curve's values that can be told apart on a chart of this height.
std::vector<double> distinct_values(const SweptRun& run, double height) {
  std::vector<double> values;
  for (const std::vector<double>& point : run.points) {
    if (std::isfinite(point[0])) values.push_back(point[0]);
  }
  std::ranges::sort(values);
  const auto alike = [&](double a, double b) { return std::abs(b - a) <= 2e-3 * height; };
  values.erase(std::unique(values.begin(), values.end(), alike), values.end());
  return values;
}

}  // namespace

std::vector<std::vector<Landmark>> marked_landmarks(const SweepResults& results, const sim::Frame& frame,
                                                    std::size_t chosen) {
  std::vector<std::vector<Landmark>> marked;
  std::vector<scene::ParameterValues> seen;
  for (std::size_t i = 0; i < results.lanes.size(); ++i) {
    const std::size_t lane = (chosen + i) % results.lanes.size();
    const scene::ParameterValues& own = frame.lanes[lane].settings.parameters;
    if (std::ranges::count(seen, own) > 0) continue;
    seen.push_back(own);
    marked.insert(marked.end(), results.lanes[lane].landmarks.begin(), results.lanes[lane].landmarks.end());
  }
  return marked;
}

output::Chart sweep_chart(const SweepResults& results, const sim::Frame& frame, const Options& options) {
  const scene::Plot& plot = results.plot;
  output::Chart chart{.title = plot.name,
                      .caption = caption_of(results, frame),
                      .x = axis_across(*frame.scene, plot),
                      .y = {plot.expressions.size() == 1 ? plot.label(0) : plot.name},
                      .key = key_of(plot, frame, options.dark)};
  for (std::size_t lane = 0; lane < results.lanes.size(); ++lane) {
    for (std::size_t curve = 0; curve < plot.expressions.size(); ++curve) {
      output::Series series = named_series(frame, lane, options.dark);
      fill(series, results, lane, curve);
      chart.series.push_back(dressed(std::move(series), plot, curve, frame, options.dark));
    }
  }
  add_landmarks(chart, marked_landmarks(results, frame, options.lane));
  return chart;
}

void mark_slider(output::Chart& chart, const SweepResults& results, const sim::Frame& frame,
                 const Options& options) {
  constexpr std::size_t most_rings = 8;
  const std::size_t lane = std::min(options.lane, results.lanes.size() - 1);
  const scene::Over& over = results.plot.over.value();
  const std::optional<scene::Slider> slider = find_slider(*frame.scene, over.name);
  if (!slider) return;
  const double value = sim::value_of(*slider, frame, lane);
  output::Mark mark{output::Along::x, value, over.name + " = " + output::plain_number(value, 5)};
  const auto made = std::ranges::find_if(
      results.values, [&](double each) { return std::abs(each - value) <= 1e-12 * std::abs(value); });
  if (made != results.values.end()) {
    const output::Range extent = framed_extent(chart, output::Along::y);
    const SweptRun& run = results.lanes[lane].runs[static_cast<std::size_t>(made - results.values.begin())];
    const std::vector<double> values = distinct_values(run, extent.max - extent.min);
    if (!values.empty() && values.size() <= most_rings) {
      mark.label += values.size() == 1 ? " gives " + output::plain_number(values[0], 5)
                                       : fmt::format(": {} points", values.size());
      chart.series.push_back({.kind = output::SeriesKind::points,
                              .x = std::vector(values.size(), value),
                              .y = values,
                              .marker = output::Marker::circle,
                              .width = 5,
                              .name = "at the slider",
                              .hollow = true});
    }
  }
  chart.marks.push_back(std::move(mark));
}

Plot sweep_plot(const scene::Scene& scene, std::size_t index) {
  const scene::Plot& plot = scene.plots[index];
  return {.name = plot.name,
          .title = plot.name,
          .tooltip = fmt::format(
              "{} {}, in one run for each value of {}. A click sets that slider.",
              base::join(plot.expressions, ", "),
              plot.at.empty() ? "at the end" : "each time that " + base::in_quotes(plot.at) + " is crossed",
              plot.over.value().name),
          .is_sweep = true,
          .study = [index](const Study& study) {
            analysis::PlotSweep sweep(
                study.start.setup, index,
                study.until > study.start.start() ? std::optional(study.until) : std::nullopt);
            sweep.run(study.progress);
            return sweep_chart(sweep.results(), study.start, study.options);
          }};
}

}  // namespace phasebox::plots
