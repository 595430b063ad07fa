#include "plots/readings.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

#include "base/number.hpp"
#include "output/legible.hpp"
#include "plots/health.hpp"
#include "plots/lanes.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

/// Lanes with steps of 0.1 and 0.01 meet at 0.3, but for rounding.
bool same_moment(double a, double b) { return output::without_rounding(a - b, std::abs(a)) == 0; }

/// What is no more than the rounding error of the value that the series began with reads 0.
std::string value_text(double value, const std::vector<double>& all, const output::Axis& axis) {
  const double first = all.empty() || axis.logarithmic ? 0 : std::abs(all.front());
  return output::quantity_text(output::without_rounding(value, 1e-2 * first), axis.unit, 4);
}

/// Without z, if that is 0.
std::string vector_text(Vec3 vector, int digits) {
  const auto part = [&](double value) {
    return output::plain_number(output::without_rounding(value, glm::length(vector)), digits);
  };
  return "(" + part(vector.x) + ", " + part(vector.y) + (vector.z == 0 ? "" : ", " + part(vector.z)) + ")";
}

}  // namespace

std::vector<PlotReading> readings_at(const output::Chart& chart, double t) {
  std::vector<PlotReading> readings;
  for (const output::Series& series : chart.series) {
    if (series.label.empty() || series.kind == output::SeriesKind::points || series.x.empty()) continue;
    const std::vector<double>& times = series.times();
    const auto near = std::ranges::lower_bound(times, t - 1e-12 * std::abs(t));
    const bool exact = near != times.end() && same_moment(*near, t);
    glm::dvec2 point = output::point_at(series, exact ? *near : t);
    if (!series.base.empty())
      point.y -= output::point_at({.x = series.x, .y = series.base}, exact ? *near : t).y;
    if (std::isnan(point.y)) continue;
    std::string text = exact || series.kind == output::SeriesKind::stairs ? "" : "≈ ";
    if (chart.time == output::Time::along_series) text += "(" + value_text(point.x, series.x, chart.x) + ", ";
    text += value_text(point.y, series.y, chart.y);
    if (chart.time == output::Time::along_series) text += ")";
    readings.push_back({series.label, series.color, series.lane, std::move(text)});
  }
  return readings;
}

std::vector<PlotReading> readings_of(const sim::Frame& frame, const StepDot& dot) {
  const sim::Trace& trace = frame.lanes[dot.lane].trace;
  const sim::Sample& sample = trace.samples[dot.sample];
  const std::uint32_t particle = trace.trailed[dot.trail];
  std::vector<PlotReading> readings;
  const auto add = [&](std::string label, std::string text) {
    readings.push_back({.label = std::move(label), .text = std::move(text)});
  };
  if (sample.h > 0) add("step h", time_text(frame, sample.h, 4));
  if (particle == frame.focus && !std::isnan(sample.position.x)) {
    add("position", vector_text(sample.position, 6));
    add("velocity", vector_text(sample.velocity, 6));
  } else {
    // A trail is kept in single precision.
    add("position", vector_text(trace.trail_point(dot.sample, dot.trail), 5));
  }
  const double energy = output::without_rounding(sample.energy.total, sample.energy.kinetic);
  if (has_energy(frame)) add("energy", output::plain_number(energy, 6));
  if (!std::isnan(sample.error))
    add("error", output::plain_number(output::without_rounding(sample.error, 1e-3 * sample.size), 3));
  return readings;
}

double nearest_step(const sim::Frame& frame, std::size_t lane, double t) {
  const sim::Trace& trace = frame.lanes[lane].trace;
  const std::size_t shown = samples_until(trace, frame.clock);
  const std::size_t after = samples_until(trace, t);
  t = std::clamp(t, frame.start(), std::max({frame.start(), frame.end, frame.clock}));
  if (after == 0 || shown == 0) return t;
  if (after >= shown) {
    const sim::Sample& last = trace.samples[shown - 1];
    return t - last.t <= last.h ? last.t : t;
  }
  const double earlier = trace.samples[after - 1].t;
  const double later = trace.samples[after].t;
  return t - earlier < later - t ? earlier : later;
}

std::string moment_text(const sim::Frame& frame, std::size_t lane, double t) {
  const sim::Trace& trace = frame.lanes[lane].trace;
  const std::size_t count = samples_until(trace, t);
  if (count == 0 || trace.samples[count - 1].t != t) return "t = " + time_text(frame, t, 4);
  return "t = " + time_text(frame, t, 6) + ", step " + base::format_count(trace.samples[count - 1].step);
}

std::vector<Vec3> focus_places(const sim::Frame& frame, double t) {
  std::vector<Vec3> places(frame.lanes.size(), Vec3(std::numeric_limits<double>::quiet_NaN()));
  const std::optional<std::size_t> marker = scene::leading_marker(*frame.scene);
  for (std::size_t lane = 0; lane < places.size() && (frame.focus || marker); ++lane) {
    const sim::Trace& trace = frame.lanes[lane].trace;
    const std::vector<sim::Sample>& samples = trace.samples;
    const auto place_at = [&](std::size_t i) {
      return frame.focus ? samples[i].position : Vec3(trace.marker_points[i * trace.marker_count + *marker]);
    };
    const std::size_t after = samples_until(frame.lanes[lane].trace, t);
    if (after == 0) continue;
    const sim::Sample& from = samples[after - 1];
    if (same_moment(from.t, t)) {
      places[lane] = place_at(after - 1);
    } else if (after < samples.size() && !trace.skips_to(after)) {
      places[lane] =
          glm::mix(place_at(after - 1), place_at(after), (t - from.t) / (samples[after].t - from.t));
    }
  }
  return places;
}

}  // namespace phasebox::plots
