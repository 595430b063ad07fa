#include "plots/lanes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "output/units.hpp"
#include "scene/words.hpp"
#include "sim/styles.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::plots {
namespace {

std::string plain_name(const sim::LaneFrame& lane) {
  if (!lane.settings.label.empty()) return lane.settings.label;
  if (lane.settings.mystery) return sim::label_at(lane.settings, static_cast<std::size_t>(lane.style));
  return lane.method->name;
}

/// In full if someone may have typed it so, and short if it is a fraction such as 1/60.
std::string setting_text(double value) {
  const std::string full = base::format_digits(value, 7);
  return base::parse_number(full) == value ? full : base::format_digits(value, 3);
}

/// The first setting in which `lane` differs from its namesake.
std::string distinction(const sim::LaneFrame& lane, const scene::Lane& other) {
  const scene::Lane& own = lane.settings;
  if (own.dt != other.dt) return ", h = " + setting_text(own.dt);
  if (own.tolerance != other.tolerance) return ", tolerance " + setting_text(own.tolerance);
  if (own.cautions != other.cautions) return own.cautions ? ", cautions on" : ", cautions off";
  if (own.contacts != other.contacts) {
    constexpr std::array modes{", naive", ", caution", ", swept"};
    return modes.at(static_cast<std::size_t>(own.contacts));
  }
  if (own.constraints != other.constraints)
    return ", " + std::string(scene::constraint_mode_words.at(static_cast<std::size_t>(own.constraints)));
  if (own.feedback != other.feedback) return ", feedback " + setting_text(own.feedback);
  if (own.penalty != other.penalty) return ", penalty " + setting_text(own.penalty);
  if (own.iterations != other.iterations)
    return ", " + std::to_string(own.iterations) + (own.iterations == 1 ? " sweep" : " sweeps");
  if (own.precision != other.precision)
    return own.precision == scene::Precision::single ? ", single" : ", double";
  if (own.switches != other.switches)
    return (own.switches ? *own.switches : !*other.switches) ? ", switches on" : ", switches off";
  if (own.max_step != other.max_step) return own.max_step ? ", h ≤ " + setting_text(*own.max_step) : "";
  if (own.absolute_tolerance != other.absolute_tolerance)
    return ", absolute tolerance " + base::format_digits(own.absolute_tolerance.value_or(own.tolerance), 2);
  if (own.corrections == other.corrections) return {};
  return own.corrections < 0 ? ", converged" : " ×" + std::to_string(own.corrections);
}

/// A lane that solves another equation must say so, or its method gets the blame.
std::string own_values(const scene::Lane& lane) {
  std::string text;
  for (const auto& [name, value] : lane.parameters)
    text += ", " + name + " = " + base::format_digits(value, 9);
  return text;
}

}  // namespace

std::string lane_name(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& named = frame.lanes[lane];
  const std::string name = plain_name(named);
  bool shows_values = named.settings.label.empty() && !named.settings.mystery;
  std::string more;
  for (const sim::LaneFrame& other : frame.lanes) {
    if (&other == &named || plain_name(other) != name) continue;
    shows_values = true;
    if (more.empty()) more = distinction(named, other.settings);
  }
  return name + more + (shows_values ? own_values(named.settings) : "");
}

output::Series lane_series(int style, bool dark) {
  using output::Dash;
  using output::Marker;
  // The first three are Okabe and Ito's. The others differ in lightness too, so that no two look alike to an
  // eye that lacks the red or the green cones.
  constexpr std::array<output::Color, sim::style_colors> on_dark{0xE69F00, 0x56B4E9, 0x22C497, 0xC15BA8,
                                                                 0xFFEB00, 0xF0DCFF, 0xCC5F56, 0xCAF780,
                                                                 0xA3FCB2, 0xBB6E25, 0x297CFA};
  constexpr std::array<output::Color, sim::style_colors> on_light{0xD08400, 0x0072B2, 0x009E73, 0x820A75,
                                                                  0x5E5C00, 0x2A28CA, 0xFE0E5E, 0x374D23,
                                                                  0x259BAB, 0x6F3250, 0x5775FE};
  constexpr std::array dashes{Dash::solid, Dash::dashed, Dash::dotted, Dash::dash_dot, Dash::long_dash};
  constexpr std::array markers{Marker::circle,   Marker::square,        Marker::diamond,
                               Marker::triangle, Marker::triangle_down, Marker::plus};
  const auto pick = [style](const auto& from) {
    return from.at(static_cast<std::size_t>(style) % from.size());
  };
  return {.color = pick(dark ? on_dark : on_light), .dash = pick(dashes), .marker = pick(markers)};
}

output::Series named_series(const sim::Frame& frame, std::size_t lane, bool dark) {
  output::Series series = lane_series(frame.lanes[lane].style, dark);
  series.label = lane_name(frame, lane);
  series.lane = lane;
  return series;
}

std::string clock_text(const sim::Frame& frame) {
  const sim::LaneFrame& lane = frame.lanes.front();
  // An adaptive lane's dt is only a first guess, which may be longer than the whole run, or a tiny part of
  // it.
  const double elapsed = frame.clock - frame.start();
  double step = lane.settings.dt;
  if (lane.method->adaptive() && !frame.at_start())
    step = elapsed < step / 100 ? elapsed / 100 : std::max(step, elapsed / 1000);
  const output::Unit unit =
      output::suited_unit(frame.scene->view.time_unit, std::max(std::abs(frame.clock), 100 * step));
  const double shown = frame.clock / unit.size;
  const double size = std::abs(shown);
  const double decimals = std::ceil(-std::log10(step / unit.size) - 1e-9);
  if (size >= 1e6 || (decimals > 6 && size < 1e-3))
    return output::with_unit(output::plain_number(shown, 3), unit);
  // A long time gives up its decimals, to stay within the clock's room.
  const double room = size >= 1e4 ? 0 : size >= 1e3 ? 1 : size >= 100 ? 3 : 6;
  const int kept = static_cast<int>(std::min(room, std::clamp(decimals, 2.0, unit.size > 1 ? 2.0 : 6.0)));
  return output::with_unit(fmt::format("{:.{}f}", shown, kept), unit);
}

std::string time_text(const sim::Frame& frame, double t, int digits) {
  return output::quantity_text(t, frame.scene->view.time_unit, digits);
}

bool has_events(const scene::Scene& scene) {
  return !scene.cautions.empty() || !scene.walls.empty() || scene.contacts.particles;
}

sim::Sample sample_at_clock(const sim::Frame& frame, const sim::LaneFrame& lane) {
  const std::size_t count = samples_until(lane.trace, frame.clock);
  return count > 0 ? lane.trace.samples[count - 1] : sim::Sample{.t = frame.clock, .energy = lane.energy};
}

std::size_t samples_until(const sim::Trace& trace, double t) {
  // 126 steps of 0.1 end a hair after a clock that stands at 12.6.
  const auto end = std::ranges::upper_bound(trace.samples, sim::just_after(t), {}, &sim::Sample::t);
  return static_cast<std::size_t>(end - trace.samples.begin());
}

}  // namespace phasebox::plots
