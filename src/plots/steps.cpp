// The plots of how a run was stepped: its error, the size of its steps, and its cautions.

#include <algorithm>
#include <cmath>
#include <limits>

#include "output/units.hpp"
#include "plots/axes.hpp"
#include "plots/charter.hpp"
#include "plots/lanes.hpp"

namespace phasebox::plots {
namespace {

output::Chart error_chart(const Charter& charter) {
  const sim::Frame& frame = charter.frame();
  output::Chart chart = charter.against_time(
      "Error", {.label = "error", .logarithmic = true},
      {.y = of_sample([](const sim::Sample& s) { return s.error; }), .with_reference = false});
  if (const auto from = frame.reference_unreliable_from; from && *from < frame.clock) {
    chart.bands.push_back(
        {output::Along::x, {*from, std::lerp(frame.start(), frame.clock, 1.02)}, "unsure", error_color});
    chart.caption = frame.reference->warnings.front().text;
  } else if (!frame.reference) {
    chart.caption = "Working out the reference…";
  }
  return chart;
}

output::Chart step_size_chart(const Charter& charter) {
  const Reading step = of_sample(
      [](const sim::Sample& s) { return s.h > 0 ? s.h : std::numeric_limits<double>::quiet_NaN(); });
  output::Chart chart =
      charter.against_time("Step size", {.label = "step", .logarithmic = true},
                           {.y = step, .kind = output::SeriesKind::stairs, .with_reference = false});
  for (const sim::LaneFrame& lane : charter.frame().lanes) {
    output::Series trials{.kind = output::SeriesKind::points,
                          .color = lane_series(lane.style, charter.options().dark).color,
                          .marker = output::Marker::cross,
                          .width = 1.4,
                          .opacity = 0.55};
    for (const step::RejectedTrial& trial : lane.trace.rejected) {
      if (trial.t >= charter.frame().clock) break;
      trials.x.push_back(trial.t);
      trials.y.push_back(trial.h);
    }
    if (trials.x.empty()) continue;
    chart.series.push_back(std::move(trials));
    chart.caption = "× marks a trial that was taken back";
  }
  // No step is wild, even in a lane that is.
  for (output::Series& series : chart.series) series.framed = series.ghost ? 0 : series.x.size();
  const output::Range range = framed_extent(chart, output::Along::y);
  if (range.min <= range.max) chart.y.range = {range.min / 2, range.max * 2};
  return chart;
}

output::Chart caution_chart(const Charter& charter) {
  const std::vector<scene::Caution>& all = charter.scene().cautions;
  if (all.empty()) return {.title = "Cautions", .caption = "This scene has no cautions."};
  const std::size_t which = std::min(charter.options().caution, all.size() - 1);
  output::Chart chart =
      charter.against_time("Caution: " + all[which].name, {all[which].expression},
                           {.y = of_column(which), .with_reference = false, .inside_steps = true});
  const double threshold = all[which].threshold.value_or(0);
  if (threshold > 0)
    chart.bands.push_back({output::Along::y,
                           {-threshold, threshold},
                           "within ±" + output::plain_number(threshold, 3),
                           good_color});
  const output::Range range = framed_extent(chart, output::Along::y);
  const double margin = std::max(2 * threshold, 0.05 * (range.max - range.min));
  chart.y.range = {std::min(range.min, 0.0) - margin, std::max(range.max, 0.0) + margin};
  chart.caption = all[which].name + (threshold > 0 ? ": cross 0 inside the band" : ": steps land on 0");
  return chart;
}

}  // namespace

namespace builtin {

Plot error() {
  return {.title = "Error",
          .tooltip = "How far each lane is from the reference: the exact solution, or a very accurate run.",
          .needs_reference = true,
          .draw = error_chart};
}

Plot step_size() {
  return {.title = "Step size",
          .tooltip = "The size of each accepted step, and the trials that were taken back.",
          .draw = step_size_chart};
}

Plot cautions() {
  return {.title = "Cautions",
          .tooltip = "A caution's value, and the band in which a step may cross zero.",
          .suits = [](const sim::Frame& frame) { return !frame.scene->cautions.empty(); },
          .draw = caution_chart};
}

Plot events() {
  return {.title = "Events",
          .tooltip = "Every crossing, hit and collision, the latest first",
          .suits = [](const sim::Frame& frame) { return has_events(*frame.scene); }};
}

}  // namespace builtin
}  // namespace phasebox::plots
