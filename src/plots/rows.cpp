// Rows of unknowns: their profiles now, and one row's whole past as colours over place and time.

#include <algorithm>
#include <array>
#include <cmath>

#include "output/units.hpp"
#include "plots/charter.hpp"
#include "plots/lanes.hpp"
#include "plots/readings.hpp"
#include "scene/profiles.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

constexpr const char* no_rows = "This scene has no row of unknowns. A variable with a count is one.";

/// Sorts values into bands of colour. Lightness alone orders those of one sign; values of both signs spread
/// from a pale zero to blue and to red.
class Shades {
 public:
  static constexpr std::size_t count = 21;

  Shades(double low, double high) : signed_(low < -0.2 * high && high > -0.2 * low) {
    high_ = signed_ ? std::max(high, -low) : high;
    low_ = signed_ ? -high_ : low;
  }

  std::size_t of(double value) const {
    const double share = (value - low_) / (high_ - low_);
    return share > 0 ? static_cast<std::size_t>(std::lround(std::min(share, 1.0) * (count - 1))) : 0;
  }

  /// Its value, to about a hundredth of the range.
  std::string label(std::size_t shade) const {
    const double value = std::lerp(low_, high_, static_cast<double>(shade) / (count - 1));
    const double grain = std::pow(10.0, std::floor(std::log10((high_ - low_) / 20)));
    return output::plain_number(grain > 0 ? grain * std::round(value / grain) + 0.0 : value, 8);
  }

  output::Color color(std::size_t shade) const {
    constexpr std::array<output::Color, 5> rising{0x1C1A5E, 0x6A2C8F, 0xC8456B, 0xF5923A, 0xFBEFA0};
    constexpr std::array<output::Color, 5> about_zero{0x1D4E9E, 0x6FA8DC, 0xF1EFEA, 0xEE9468, 0xB0202E};
    const std::array<output::Color, 5>& stops = signed_ ? about_zero : rising;
    constexpr std::size_t between_stops = (count - 1) / 4;
    const std::size_t stop = std::min<std::size_t>(shade / between_stops, 3);
    const double share = static_cast<double>(shade - stop * between_stops) / between_stops;
    output::Color color = 0;
    for (const int shift : {0, 8, 16}) {
      const double part = std::lerp(stops[stop] >> shift & 0xFFU, stops[stop + 1] >> shift & 0xFFU, share);
      color |= static_cast<output::Color>(std::lround(part)) << shift;
    }
    return color;
  }

 private:
  bool signed_;
  double low_;
  double high_;
};

/// The edges of the cells whose middles these are.
std::vector<double> edges_around(const std::vector<double>& middles) {
  if (middles.size() == 1) return {middles[0] - 0.5, middles[0] + 0.5};
  std::vector<double> edges{1.5 * middles[0] - 0.5 * middles[1]};
  for (std::size_t i = 1; i < middles.size(); ++i) edges.push_back((middles[i - 1] + middles[i]) / 2);
  edges.push_back(2 * middles.back() - edges.back());
  return edges;
}

/// Evenly spread over the time, and about as many as a pane can show.
std::vector<std::size_t> shown_samples(const sim::Trace& trace, std::size_t end) {
  constexpr double most = 150;
  const double least_gap = (trace.samples[end - 1].t - trace.samples[0].t) / most;
  std::vector<std::size_t> shown{0};
  for (std::size_t i = 1; i < end; ++i) {
    if (trace.samples[i].t > trace.samples[shown.back()].t + (i + 1 < end ? least_gap : 0))
      shown.push_back(i);
  }
  return shown;
}

Shades shades_of(const sim::Trace& trace, const scene::Profile& profile, std::size_t end) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t sample = 0; sample < end; ++sample) {
    for (const float value : trace.profiles(sample).subspan(profile.first_column, profile.traced.size())) {
      if (!std::isfinite(value)) continue;
      low = std::min<double>(low, value);
      high = std::max<double>(high, value);
    }
  }
  return low <= high ? Shades(low, high) : Shades(0, 1);
}

output::Chart space_time_chart(const Charter& charter) {
  const sim::Frame& frame = charter.frame();
  const std::size_t lane = charter.selected_lane();
  const std::vector<scene::Profile> profiles = scene::profiles_of(frame.lanes[lane].model->scene());
  if (profiles.empty()) return {.caption = no_rows};
  const auto chosen = std::ranges::find(profiles, charter.axes().coordinate,
                                        [](const scene::Profile& each) { return each.variable->name; });
  const scene::Profile& profile = chosen != profiles.end() ? *chosen : profiles.front();
  const sim::Trace& trace = frame.lanes[lane].trace;
  const std::size_t end = std::max<std::size_t>(samples_until(trace, frame.clock), 1);
  const Shades shades = shades_of(
      trace, profile, std::clamp<std::size_t>(charter.health().left_at[lane].value_or(end), 1, end));

  std::vector<double> places;
  places.reserve(profile.traced.size());
  for (const std::size_t i : profile.traced) places.push_back(profile.places()[i]);
  const std::vector<double> sides = edges_around(places);
  const std::vector<std::size_t> samples = shown_samples(trace, end);
  output::Chart chart{.title = "Space and time",
                      .caption = profile.variable->name + ", by " + lane_name(frame, lane),
                      .x = {.label = "place", .unit = charter.scene().view.length_unit},
                      .y = {.label = "t", .unit = charter.scene().view.time_unit}};
  for (std::size_t shade = 0; shade < Shades::count; ++shade) {
    chart.regions.push_back({.color = shades.color(shade), .solid = true});
    if (shade % (Shades::count / 4) != 0) continue;
    chart.key.push_back(
        {.label = shades.label(shade), .kind = output::SeriesKind::area, .color = shades.color(shade)});
  }
  output::Map& map = chart.map.emplace(output::Map{profile.variable->name, places});
  const auto time = [&](std::size_t k) { return trace.samples[samples[std::min(k, samples.size() - 1)]].t; };
  const double last = samples.size() > 1 ? time(samples.size()) : time(0) + frame.lanes[lane].settings.dt;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    const output::Range during{k == 0 ? time(0) : (time(k - 1) + time(k)) / 2,
                               k + 1 == samples.size() ? last : (time(k) + time(k + 1)) / 2};
    const std::span<const float> values =
        trace.profiles(samples[k]).subspan(profile.first_column, places.size());
    map.y.push_back(time(k));
    map.values.insert(map.values.end(), values.begin(), values.end());
    for (std::size_t from = 0, to = 1; from < values.size(); from = to++) {
      if (std::isnan(values[from])) continue;
      const std::size_t shade = shades.of(values[from]);
      while (to < values.size() && shades.of(values[to]) == shade) ++to;
      chart.regions[shade].boxes.push_back(
          {{std::min(sides[from], sides[to]), std::max(sides[from], sides[to])}, during});
    }
  }
  const auto [left, right] = std::ranges::minmax(sides);
  if (left < right) chart.x.range = {left, right};
  chart.y.range = {time(0), last};
  return chart;
}

output::Chart profile_chart(const Charter& charter) {
  const sim::Frame& frame = charter.frame();
  const std::vector<scene::Profile> rows = scene::profiles_of(charter.scene());
  if (rows.empty()) return {.caption = no_rows};
  output::Chart chart{.title = "Profile",
                      .caption = "at t = " + clock_text(frame),
                      .x = {.label = "place", .unit = charter.scene().view.length_unit},
                      .y = {rows.size() == 1 ? rows[0].variable->name : "value"}};
  const auto add = [&](const sim::LaneFrame& lane, const output::Series& look, bool framed) {
    int row = 0;
    for (const scene::Profile& profile : scene::profiles_of(lane.model->scene())) {
      output::Series& series = chart.series.emplace_back(look);
      const auto values = std::span(lane.variables).subspan(profile.first_slot, profile.variable->size());
      series.x = profile.places();
      series.y.assign(values.begin(), values.end());
      series.lane.reset();
      if (!framed) series.framed = 0;
      if (rows.size() == 1) continue;
      if (look.lane && frame.lanes.size() == 1)
        series.color = lane_series(row++, charter.options().dark).color;
      series.label += ": " + profile.variable->name;
      series.name = series.label;
    }
  };
  if (charter.shows_reference()) add(*frame.reference, reference_series(charter.options().dark), true);
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    add(frame.lanes[lane], named_series(frame, lane, charter.options().dark),
        !charter.health().left_at[lane] || charter.health().all_left());
  }
  return chart;
}

bool has_rows(const sim::Frame& frame) { return scene::has_stepped_row(*frame.scene); }

}  // namespace

namespace builtin {

Plot space_time() {
  return {.title = "Space-time",
          .tooltip = "A row's values as colours, over its places and the time. It shows the selected lane.",
          .suits = has_rows,
          .draw = space_time_chart};
}

Plot profile() {
  return {.title = "Profile",
          .tooltip = "Each row's values against its places, as they are now.",
          .group = Group::motion,
          .suits = has_rows,
          .draw = profile_chart};
}

}  // namespace builtin
}  // namespace phasebox::plots
