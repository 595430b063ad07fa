#include "ui/lanes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"

namespace phasebox::ui {
namespace {

std::string plain_name(const sim::LaneFrame& lane) {
  if (!lane.settings.label.empty()) return lane.settings.label;
  if (lane.settings.mystery) return std::string("Mystery ") + static_cast<char>('A' + lane.style % 26);
  return lane.method->name;
}

/// The first setting in which `lane` differs from its namesake.
std::string distinction(const sim::LaneFrame& lane, const scene::Lane& other) {
  const scene::Lane& own = lane.settings;
  if (own.dt != other.dt) return ", dt " + base::format_digits(own.dt, 3);
  if (own.tolerance != other.tolerance) return ", tolerance " + base::format_digits(own.tolerance, 2);
  if (own.cautions != other.cautions) return own.cautions ? ", cautions on" : ", cautions off";
  if (own.contacts != other.contacts) {
    constexpr std::array modes{", naive", ", caution", ", swept"};
    return modes.at(static_cast<std::size_t>(own.contacts));
  }
  if (own.corrections == other.corrections) return {};
  return own.corrections < 0 ? ", converged" : " ×" + std::to_string(own.corrections);
}

}  // namespace

std::string lane_name(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& named = frame.lanes[lane];
  std::string name = plain_name(named);
  for (const sim::LaneFrame& other : frame.lanes) {
    if (&other == &named || plain_name(other) != name) continue;
    if (const std::string more = distinction(named, other.settings); !more.empty()) return name + more;
  }
  return name;
}

output::Series lane_series(int style, bool dark) {
  using output::Dash;
  using output::Marker;
  // Okabe and Ito's colours, each lightened or darkened as far as its background needs.
  constexpr std::array<output::Color, 7> on_dark{0xE69F00, 0x56B4E9, 0x22C497, 0xDB8AB8,
                                                 0xF0E442, 0xF0722A, 0x5C8DF0};
  constexpr std::array<output::Color, 7> on_light{0xD08400, 0x0072B2, 0x009E73, 0xBC5A94,
                                                  0x857A00, 0xD54A00, 0x3A9FD8};
  constexpr std::array dashes{Dash::solid, Dash::dashed, Dash::dotted, Dash::dash_dot, Dash::long_dash};
  constexpr std::array markers{Marker::circle,   Marker::square,        Marker::diamond,
                               Marker::triangle, Marker::triangle_down, Marker::plus};
  const auto pick = [style](const auto& from) {
    return from.at(static_cast<std::size_t>(style) % from.size());
  };
  return {.color = pick(dark ? on_dark : on_light), .dash = pick(dashes), .marker = pick(markers)};
}

std::string stop_sentence(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& stopped = frame.lanes[lane];
  if (stopped.status == sim::Status::ok) return {};
  const std::string_view message = stopped.message;  // "Diverged at t = ..."
  return lane_name(frame, lane) + " " +
         base::lowercase(message.substr(0, 1))
             .append(message.substr(std::min<std::size_t>(1, message.size())));
}

std::string clock_text(const sim::Frame& frame) {
  const double dt = frame.lanes.front().settings.dt;
  const int decimals = static_cast<int>(std::clamp(std::ceil(-std::log10(dt) - 1e-9), 2.0, 9.0));
  return (frame.clock < 1e6 ? fmt::format("{:.{}f}", frame.clock, decimals)
                            : base::format_digits(frame.clock, 6)) +
         " s";
}

double threshold_of(const sim::Frame& frame, const scene::Caution& caution) {
  const auto moved = frame.setup.thresholds.find(caution.name);
  return moved == frame.setup.thresholds.end() ? caution.threshold : moved->second;
}

bool has_events(const scene::Scene& scene) {
  return !scene.cautions.empty() || !scene.walls.empty() || scene.contacts.particles;
}

std::size_t samples_until(const sim::Trace& trace, double t) {
  const auto end = std::partition_point(trace.samples.begin(), trace.samples.end(),
                                        [t](const sim::Sample& sample) { return sample.t <= t; });
  return static_cast<std::size_t>(end - trace.samples.begin());
}

}  // namespace phasebox::ui
