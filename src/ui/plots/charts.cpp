#include "ui/plots/charts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <limits>

#include "base/number.hpp"
#include "scene/particles.hpp"
#include "ui/lanes.hpp"

namespace phasebox::ui {
namespace {

using output::Chart;
using output::Series;
using output::SeriesKind;
using sim::Sample;
using sim::Trace;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr output::Color grey = 0x8A93A3;
constexpr output::Color vermillion = 0xE8603C;

/// A value at one of a trace's samples.
using Reading = std::function<double(const Trace&, std::size_t)>;

Reading of_sample(std::function<double(const Sample&)> read) {
  return [read = std::move(read)](const Trace& trace, std::size_t i) { return read(trace.samples[i]); };
}

double time_of(const Trace& trace, std::size_t i) { return trace.samples[i].t; }

/// Fills a series up to the clock.
Series traced(Series series, const Trace& trace, double clock, const Reading& x, const Reading& y) {
  const std::size_t count = samples_until(trace, clock);
  series.x.reserve(count);
  series.y.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    series.x.push_back(x(trace, i));
    series.y.push_back(y(trace, i));
  }
  return series;
}

output::Range extent(const Chart& chart, std::vector<double> Series::* values) {
  output::Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  for (const Series& series : chart.series) {
    for (const double value : series.*values) {
      if (std::isfinite(value)) range = {std::min(range.min, value), std::max(range.max, value)};
    }
  }
  return range;
}

/// The size that the chart's best-behaved series reaches, or that any starts with.
double ordinary_size(const Chart& chart, std::vector<double> Series::* values) {
  double least = 0;
  for (const Series& series : chart.series) {
    double size = 0;
    const std::size_t counted =
        chart.series.size() > 1 ? series.y.size() : std::min<std::size_t>(series.y.size(), 4);
    for (const double value : std::span(series.*values).first(counted))
      size = std::max(size, std::abs(value));
    if (size > 0 && (least == 0 || size < least)) least = size;
  }
  return least;
}

/// Once one lane dwarfs the others, the axis stays with the others and lets it leave, as the camera does.
void keep_readable(Chart& chart, output::Axis& axis, std::vector<double> Series::* values) {
  const output::Range range = extent(chart, values);
  if (chart.series.size() < 2 || axis.logarithmic || range.min > range.max) return;
  const double limit = 6 * ordinary_size(chart, values);
  if (limit > 0 && std::max(range.max, -range.min) > 4 * limit) {
    axis.range = {std::max(range.min, -limit), std::min(range.max, limit)};
    if (!(axis.range->min < axis.range->max)) axis.range.reset();
  }
}

class Charter {
 public:
  Charter(const sim::Frame& frame, const ChartOptions& options) : frame_(frame), options_(options) {}

  Chart energy() const {
    Chart chart = against_time("Energy", "energy", of_sample([](const Sample& s) { return s.energy.total; }));
    const output::Range range = extent(chart, &Series::y);
    if (range.min > range.max) return chart;
    const sim::Energy& now = frame_.lanes.front().energy;
    const double start = std::abs(now.initial) > 0 ? std::abs(now.initial) : ordinary_size(chart, &Series::y);
    const double largest = std::max(range.max, -range.min);
    const bool erring = std::any_of(
        frame_.lanes.begin(), frame_.lanes.end(),
        [&](const sim::LaneFrame& lane) { return !(std::abs(lane.energy.error()) < 0.3 * largest); });
    if (start > 0 && largest > 30 * start && erring) {
      for (Series& series : chart.series) {
        for (double& value : series.y) value = std::abs(value);
      }
      const double least = std::max(extent(chart, &Series::y).min, start / std::min(largest / start, 1e3));
      chart.y = {range.min < 0 ? "|energy|, log" : "energy, log", true,
                 output::Range{least / 2, 2 * largest}};
    } else if (range.max - range.min < 1e-6 * largest) {
      // Rounding errors, filling the plot, would look like a failure.
      chart.y.range = {range.min - 0.05 * largest, range.max + 0.05 * largest};
    }
    return chart;
  }

  Chart drift() const {
    Chart chart = against_time("Energy error", "|energy error|",
                               of_sample([](const Sample& s) { return std::abs(s.energy.error()); }));
    chart.y.logarithmic = true;
    return chart;
  }

  Chart error() const {
    Chart chart = against_time("Error", "error", of_sample([](const Sample& s) { return s.error; }), false);
    chart.y.logarithmic = true;
    if (const auto from = frame_.reference_unreliable_from; from && *from < frame_.clock) {
      chart.bands.push_back({output::Along::x, {*from, chart.x.range->max}, "chaos", vermillion});
      chart.caption =
          "After t = " + base::format_digits(*from, 3) + " s the reference is unsure: chaos or stiffness.";
    } else if (!frame_.reference) {
      chart.caption = "Working out the reference…";
    }
    return chart;
  }

  Chart ledger() const {
    const std::size_t lane = std::min(options_.lane, frame_.lanes.size() - 1);
    Chart chart = timeline("Energy ledger of " + lane_name(frame_, lane), "energy");
    const auto add = [&](const char* label, output::Color color,
                         const std::function<double(const sim::Energy&)>& part) {
      Series layer = traced({.label = label, .color = color}, frame_.lanes[lane].trace, frame_.clock, time_of,
                            of_sample([&part](const Sample& s) { return part(s.energy); }));
      if (std::any_of(layer.y.begin(), layer.y.end(), [](double y) { return y != 0; }))
        chart.series.push_back(std::move(layer));
    };
    // Signed so that the layers add up to the starting energy at every moment.
    if (frame_.scene->flow) add("energy", 0x56B4E9, [](const sim::Energy& e) { return e.total; });
    // The zero of potential energy is arbitrary, and a layer below the axis would hide what the others do.
    double lowest = 0;
    for (const Sample& sample : frame_.lanes[lane].trace.samples)
      lowest = std::min(lowest, sample.energy.potential);
    add(lowest < 0 ? "potential above its lowest" : "potential", 0x3F7FD0,
        [lowest](const sim::Energy& e) { return e.potential - lowest; });
    add("kinetic", 0x56C8E9, [](const sim::Energy& e) { return e.kinetic; });
    add("dissipated", grey, [](const sim::Energy& e) { return e.dissipated; });
    add("− work put in", 0x2DB58A, [](const sim::Energy& e) { return -e.work; });
    add("method's error", vermillion, [](const sim::Energy& e) { return -e.error(); });
    output::stack(chart.series);
    chart.marks.push_back(
        {output::Along::y, frame_.lanes[lane].energy.initial - lowest, "start", std::nullopt});
    chart.caption = lane_name(frame_, lane) + ". Red below 0 was made, above it lost.";
    return chart;
  }

  Chart step_size() const {
    Chart chart = against_time("Step size", "step",
                               of_sample([](const Sample& s) { return s.h > 0 ? s.h : not_a_number; }), false,
                               SeriesKind::stairs);
    chart.y.logarithmic = true;
    for (const sim::LaneFrame& lane : frame_.lanes) {
      Series trials{.kind = SeriesKind::points,
                    .color = lane_series(lane.style, options_.dark).color,
                    .marker = output::Marker::cross,
                    .width = 1.4,
                    .opacity = 0.55};
      for (const sim::RejectedTrial& trial : lane.trace.rejected) {
        if (trial.t >= frame_.clock) break;
        trials.x.push_back(trial.t);
        trials.y.push_back(trial.h);
      }
      if (trials.x.empty()) continue;
      chart.series.push_back(std::move(trials));
      chart.caption = "× marks a trial that was taken back";
    }
    const output::Range range = extent(chart, &Series::y);
    if (range.min <= range.max) chart.y.range = {range.min / 2, range.max * 2};
    return chart;
  }

  Chart cautions() const {
    const std::vector<scene::Caution>& all = frame_.scene->cautions;
    if (all.empty()) return {.title = "Cautions", .caption = "This scene has no cautions."};
    const std::size_t which = std::min(options_.caution, all.size() - 1);
    Chart chart = against_time("Caution: " + all[which].name, all[which].expression, value(which), false);
    const double threshold = threshold_of(frame_, all[which]);
    chart.bands.push_back({output::Along::y,
                           {-threshold, threshold},
                           "within ±" + base::format_digits(threshold, 3),
                           0x2DB58A});
    keep_readable(chart, chart.y, &Series::y);
    const output::Range range = chart.y.range.value_or(extent(chart, &Series::y));
    const double margin = std::max(2 * threshold, 0.05 * (range.max - range.min));
    chart.y.range = {std::min(range.min, 0.0) - margin, std::max(range.max, 0.0) + margin};
    chart.caption = all[which].name + ": cross 0 inside the band";
    return chart;
  }

  Chart own(std::size_t index) const {
    const scene::Plot& plot = frame_.scene->plots[index];
    Chart chart = against_time(plot.name, plot.name, value(frame_.scene->cautions.size() + index), true);
    chart.y.logarithmic = plot.logarithmic;
    if (plot.name != plot.expression && plot.expression.size() < 50) chart.caption = plot.expression;
    keep_readable(chart, chart.y, &Series::y);
    return chart;
  }

  Chart motion(const char* title, const char* prefix, Vec3 Sample::* quantity) const {
    Chart chart = against_time(title, symbol(prefix), component(quantity));
    keep_readable(chart, chart.y, &Series::y);
    return chart;
  }

  Chart jerk() const {
    const auto read = [axis = axis()](const Trace& trace, std::size_t i) {
      if (i == 0 || !(trace.samples[i].t > trace.samples[i - 1].t)) return not_a_number;
      const Sample& from = trace.samples[i - 1];
      return (trace.samples[i].acceleration[axis] - from.acceleration[axis]) / (trace.samples[i].t - from.t);
    };
    Chart chart =
        against_time("Jerk", std::string("jerk along ") + "xyz"[axis()], read, false, SeriesKind::stairs);
    chart.caption = "change of acceleration ÷ step";
    keep_readable(chart, chart.y, &Series::y);
    return chart;
  }

  Chart phase() const {
    Chart chart{.title = "Phase", .x = {symbol("")}, .y = {symbol("v")}};
    add_lanes(chart, component(&Sample::position), component(&Sample::velocity), true, SeriesKind::line);
    keep_readable(chart, chart.x, &Series::x);
    keep_readable(chart, chart.y, &Series::y);
    // Where both axes have much the same size, a circle should look like one.
    const output::Range x = extent(chart, &Series::x);
    const output::Range y = extent(chart, &Series::y);
    const double ratio = (x.max - x.min) / (y.max - y.min);
    chart.equal_scale = ratio > 0.5 && ratio < 2;
    return chart;
  }

 private:
  /// The axis along which the focus is first pushed, or else first moves.
  int axis() const {
    if (options_.axis) return *options_.axis;
    for (const auto quantity : {&Sample::acceleration, &Sample::velocity}) {
      if (quantity == &Sample::acceleration && frame_.scene->flow) continue;
      for (const Sample& sample : frame_.lanes.front().trace.samples) {
        const Vec3 size = glm::abs(sample.*quantity);
        if (size.x + size.y + size.z > 0)
          return size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
      }
    }
    return 0;
  }

  std::string symbol(const char* prefix) const {
    const std::string owner = frame_.focus ? scene::particle_name(*frame_.scene, *frame_.focus) + "." : "";
    return owner + prefix + "xyz"[axis()];
  }

  Reading component(Vec3 Sample::* quantity) const {
    return [quantity, axis = axis()](const Trace& trace, std::size_t i) {
      return (trace.samples[i].*quantity)[axis];
    };
  }

  static Reading value(std::size_t which) {
    return [which](const Trace& trace, std::size_t i) {
      return which < trace.value_count ? trace.value(i, which) : not_a_number;
    };
  }

  void add_lanes(Chart& chart, const Reading& x, const Reading& y, bool reference, SeriesKind kind) const {
    if (reference && options_.reference && frame_.reference) {
      chart.series.push_back(traced({.label = "Reference", .color = grey, .width = 5, .opacity = 0.4},
                                    frame_.reference->trace, frame_.clock, x, y));
    }
    for (const sim::Frame* run : {options_.before, &frame_}) {
      for (std::size_t i = 0; run != nullptr && i < run->lanes.size(); ++i) {
        Series series = lane_series(run->lanes[i].style, options_.dark);
        series.label = lane_name(*run, i) + (run == &frame_ ? "" : ", before");
        series.kind = kind;
        series.opacity = run == &frame_ ? 1 : 0.4;
        chart.series.push_back(traced(std::move(series), run->lanes[i].trace, run->clock, x, y));
      }
    }
  }

  Chart timeline(std::string title, std::string y_label) const {
    const double end = std::max({frame_.clock, options_.before != nullptr ? options_.before->clock : 0,
                                 4 * frame_.lanes.front().settings.dt});
    Chart chart{.title = std::move(title),
                .x = {"time (s)", false, output::Range{0, 1.02 * end}},
                .y = {std::move(y_label)}};
    for (const sim::Mark& mark : frame_.marks) {
      if (mark.t > 0 && mark.t <= frame_.clock)
        chart.marks.push_back({output::Along::x, mark.t, mark.text, grey});
    }
    return chart;
  }

  Chart against_time(std::string title, std::string y_label, const Reading& y, bool reference = true,
                     SeriesKind kind = SeriesKind::line) const {
    Chart chart = timeline(std::move(title), std::move(y_label));
    add_lanes(chart, time_of, y, reference, kind);
    return chart;
  }

  const sim::Frame& frame_;
  const ChartOptions& options_;
};

}  // namespace

const std::vector<RunPlot>& builtin_plots() {
  static const std::vector<RunPlot> plots{
      {"energy", "Energy", "Each lane's total energy. The axis turns logarithmic when one blows up."},
      {"error", "Error",
       "How far each lane is from the reference: the exact solution, or a very accurate run."},
      {"ledger", "Ledger",
       "Where the selected lane's energy went, with the method's own error set apart from friction."},
      {"step-size", "Step size", "The size of each accepted step, and the trials that were taken back."},
      {"cautions", "Cautions", "A caution's value, and the band in which a step may cross zero."},
      {"energy-error", "Drift", "The energy that no physical cause accounts for, on a logarithmic axis."},
      {"phase", "Phase", "Velocity against position. Click a particle to follow it.", true},
      {"position", "Position", "The followed particle's position against time.", true},
      {"velocity", "Velocity", "The followed particle's velocity against time.", true},
      {"acceleration", "Acceleration", "The followed particle's acceleration at the end of each step.", true},
      {"jerk", "Jerk", "How fast the acceleration changes. Methods err most where this is large.", true}};
  return plots;
}

std::optional<Chart> run_chart(std::string_view name, const sim::Frame& frame, const ChartOptions& options) {
  const Charter charter(frame, options);
  if (name == "energy") return charter.energy();
  if (name == "energy-error") return charter.drift();
  if (name == "error") return charter.error();
  if (name == "ledger") return charter.ledger();
  if (name == "step-size") return charter.step_size();
  if (name == "cautions") return charter.cautions();
  if (name == "phase") return charter.phase();
  if (name == "position") return charter.motion("Position", "", &Sample::position);
  if (name == "velocity") return charter.motion("Velocity", "v", &Sample::velocity);
  if (name == "acceleration") return charter.motion("Acceleration", "a", &Sample::acceleration);
  if (name == "jerk") return charter.jerk();
  for (std::size_t i = 0; i < frame.scene->plots.size(); ++i) {
    if (frame.scene->plots[i].name == name) return charter.own(i);
  }
  return std::nullopt;
}

}  // namespace phasebox::ui
