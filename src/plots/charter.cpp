#include "plots/charter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "plots/lanes.hpp"
#include "scene/track.hpp"
#include "sim/plot_values.hpp"

namespace phasebox::plots {
namespace {

void flag_last(std::vector<bool>& flags, std::size_t count) {
  flags.resize(count);
  flags.back() = true;
}

}  // namespace

Reading of_sample(std::function<double(const sim::Sample&)> read) {
  return [read = std::move(read)](const sim::Trace& trace, std::size_t i) { return read(trace.samples[i]); };
}

Reading of_column(std::size_t column) {
  return [column](const sim::Trace& trace, std::size_t i) {
    return column < trace.value_count ? trace.value(i, column) : std::numeric_limits<double>::quiet_NaN();
  };
}

output::Series traced(output::Series series, const sim::Trace& trace, double clock, const Curve& curve) {
  const std::size_t count = samples_until(trace, clock);
  series.kind = curve.kind;
  series.x.reserve(count);
  series.y.reserve(count);
  const auto add = [&](const sim::Trace& from, std::size_t i) {
    const double x = curve.x ? curve.x(from, i) : from.samples[i].t;
    const double y = curve.y(from, i);
    const bool between = &from != &trace;
    if (between && std::isnan(x + y)) return;
    series.x.push_back(x);
    series.y.push_back(y);
    if (curve.x) series.t.push_back(from.samples[i].t);
    if (between) flag_last(series.between, series.x.size());
    if (!between && trace.skips_to(i)) flag_last(series.skips, series.x.size());
  };
  const std::size_t framed_samples = series.framed;
  for (std::size_t i = 0; i <= count; ++i) {
    if (i == framed_samples) series.framed = series.x.size();
    if (curve.inside_steps) trace.on_the_way_to(i, sim::just_after(clock), add);
    if (i < count) add(trace, i);
  }
  if (framed_samples > count) series.framed = std::numeric_limits<std::size_t>::max();
  if (!series.skips.empty()) series.skips.resize(series.x.size());
  return series;
}

output::Series reference_series(bool dark) {
  return {.label = "True path",
          .color = dark ? neutral_color : 0x59626D,
          .width = 5,
          .opacity = 0.7,
          .name = "Reference"};
}

Charter::Charter(const sim::Frame& frame, const Options& options, const scene::View& view,
                 const scene::Axes& axes)
    : frame_(frame), options_(options), view_(view), axes_(axes), health_(health_of(frame)) {}

std::size_t Charter::selected_lane() const { return std::min(options_.lane, frame_.lanes.size() - 1); }

output::Chart Charter::timeline(std::string title, output::Axis y,
                                std::optional<std::size_t> only_lane) const {
  const sim::LaneFrame& first = frame_.lanes.front();
  const double start = frame_.start();
  const bool paced = frame_.at_start() || !first.method->adaptive();
  double end = std::max({frame_.clock, frame_.end, paced ? start + 4 * first.settings.dt : start});
  // Once every lane has stopped, more time would only squeeze what they did.
  double reached = start;
  for (const sim::LaneFrame& lane : frame_.lanes)
    reached = std::max(reached, lane.status == step::Status::ok && !lane.finished ? end : lane.t);
  if (reached > start && reached < end) {
    end = reached;
  } else if (options_.before != nullptr) {
    end = std::max(end, options_.before->clock);
  }
  output::Chart chart{.title = std::move(title),
                      .x = {.label = "time",
                            .range = output::Range{start, start + 1.02 * (end - start)},
                            .unit = scene().view.time_unit},
                      .y = std::move(y),
                      .time = output::Time::along_x};
  for (const sim::Mark& mark : frame_.marks) {
    if (mark.t > start && mark.t <= frame_.clock)
      chart.marks.push_back({output::Along::x, mark.t, mark.text, neutral_color});
  }
  for (std::size_t i = 0; i < frame_.lanes.size(); ++i) {
    const scene::Track* const track = frame_.lanes[i].settings.track.get();
    if (track != nullptr && track->flag && track->flag->t <= frame_.clock && only_lane.value_or(i) == i) {
      chart.marks.push_back({output::Along::x, track->flag->t, track->flag->text,
                             lane_series(frame_.lanes[i].style, options_.dark).color});
    }
    const std::optional<std::size_t> left = health_.left_at[i];
    if (!left || only_lane.value_or(i) != i) continue;
    chart.marks.push_back({output::Along::x, frame_.lanes[i].trace.samples[*left].t,
                           only_overstretched(frame_.lanes[i]) ? "overstretched" : "blows up",
                           lane_series(frame_.lanes[i].style, options_.dark).color});
  }
  std::ranges::stable_sort(chart.marks, {}, &output::Mark::at);
  return chart;
}

output::Chart Charter::against_time(std::string title, output::Axis y, const Curve& curve) const {
  output::Chart chart = timeline(std::move(title), std::move(y));
  add_lanes(chart, curve);
  return chart;
}

void Charter::add_ghosts(output::Chart& chart, const Curve& curve) const {
  const sim::Frame& before = *options_.before;
  // Under other plots or cautions its recorded values would mean something else.
  if (sim::column_expressions(*before.scene) != sim::column_expressions(scene())) return;
  for (std::size_t i = 0; i < before.lanes.size(); ++i) {
    output::Series ghost = lane_series(before.lanes[i].style, options_.dark);
    ghost.name = lane_name(before, i) + ", before";
    ghost.dash = output::Dash::solid;
    ghost.marker = output::Marker::none;
    ghost.width = 1.5;
    ghost.opacity = 0.35;
    ghost.ghost = true;
    ghost.framed = 0;
    chart.series.push_back(traced(std::move(ghost), before.lanes[i].trace, before.clock, curve));
  }
}

void Charter::add_lanes(output::Chart& chart, const Curve& curve) const {
  if (curve.x) chart.time = output::Time::along_series;
  if (curve.with_reference && shows_reference() && frame_.reference)
    chart.series.push_back(
        traced(reference_series(options_.dark), frame_.reference->trace, frame_.clock, curve));
  if (options_.before != nullptr) add_ghosts(chart, curve);
  for (std::size_t i = 0; i < frame_.lanes.size(); ++i) {
    output::Series series = named_series(frame_, i, options_.dark);
    // With no sane lane to stay on, the first wild point is shown too, or a quick blow-up would leave
    // nothing.
    if (const auto left = health_.left_at[i]) series.framed = *left + (health_.all_left() ? 1 : 0);
    chart.series.push_back(traced(std::move(series), frame_.lanes[i].trace, frame_.clock, curve));
  }
}

}  // namespace phasebox::plots
