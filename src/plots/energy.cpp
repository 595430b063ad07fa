// The plots of energy: its total, the part that the method made up, and where the rest went.

#include <algorithm>
#include <cmath>

#include "output/units.hpp"
#include "plots/axes.hpp"
#include "plots/charter.hpp"
#include "plots/lanes.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

/// After a blow-up, a symmetric logarithmic axis shows how fast it went, and the sane lanes with their signs.
void make_room_for_blow_up(output::Chart& chart, const Health& health) {
  const output::Range sane = framed_extent(chart, output::Along::y);
  const double size = std::max(sane.max, -sane.min);
  // If the sane lanes differ little beside their distance from 0, a logarithm would flatten them.
  if (!(std::max(sane.max - sane.min, health.energy_swing) > 0.1 * size)) return;
  // Two more powers of ten leave the sane lanes a third of the height.
  const double limit = health.all_left() ? 1e300 : 100 * size;
  output::Range all = sane;
  for (const output::Series& series : chart.series) {
    for (const double value : series.y) {
      if (!std::isnan(value) && !series.ghost) all = {std::min(all.min, value), std::max(all.max, value)};
    }
  }
  chart.y.logarithmic = true;
  chart.y.linear_within = size / 10;
  chart.y.range = {std::max(std::min(all.min, 0.0), -limit) * 1.3 - size / 30,
                   std::min(std::max(all.max, 0.0), limit) * 1.3 + size / 30};
}

/// What a force with no potential gives is booked as work, and the total rises and falls with it.
bool leaves_out_a_force(const Charter& charter) {
  const auto works = [&](const sim::Sample& s) {
    return std::abs(s.energy.work) > 0.01 * charter.health().energy_swing;
  };
  return std::ranges::any_of(charter.scene().forces,
                             [](const scene::Force& force) { return !force.potential; }) &&
         std::ranges::any_of(charter.frame().lanes, [&](const sim::LaneFrame& lane) {
           return std::ranges::any_of(lane.trace.samples, works);
         });
}

output::Chart energy_chart(const Charter& charter) {
  output::Chart chart = charter.against_time(
      "Energy", {"energy"}, {of_sample([](const sim::Sample& s) { return s.energy.total; })});
  if (!has_energy(charter.frame())) {
    chart.caption = "This scene has no energy of its own.";
    if (const auto shown = scene::stage_field(charter.scene()).energy)
      chart.caption += " This is " + *shown + ".";
  } else if (leaves_out_a_force(charter)) {
    chart.caption = "A force with no potential adds and takes energy here. Drift shows the method's share.";
  }
  const output::Range range = framed_extent(chart, output::Along::y);
  if (range.min > range.max) return chart;
  const double size = std::max({range.max, -range.min, charter.health().energy_swing});
  const scene::Axis& chosen = charter.axes().y;
  if (charter.health().any_left() && (chosen == scene::Axis{} || chosen.scaling == scene::Scaling::symmetric))
    make_room_for_blow_up(chart, charter.health());
  // An error in the seventh digit, filling the plot, would look like a failure. The drift plot shows it.
  if (!chart.y.range && range.max - range.min < 1e-6 * size)
    chart.y.range = {range.min - 0.05 * size, range.max + 0.05 * size};
  return chart;
}

output::Chart ledger_chart(const Charter& charter) {
  const sim::Frame& frame = charter.frame();
  const std::size_t index = charter.selected_lane();
  const sim::LaneFrame& lane = frame.lanes[index];
  output::Chart chart = charter.timeline("Energy ledger of " + lane_name(frame, index), {"energy"}, index);
  const auto add = [&](const char* label, output::Color color, const auto& part) {
    output::Series layer = traced({.label = label, .color = color}, lane.trace, frame.clock,
                                  {of_sample([&part](const sim::Sample& s) { return part(s.energy); })});
    layer.framed = charter.health().left_at[index].value_or(layer.x.size()) + 1;
    const double size = std::abs(lane.energy.initial);
    if (std::ranges::any_of(layer.y, [size](double y) { return output::without_rounding(y, size) != 0; }))
      chart.series.push_back(std::move(layer));
  };
  // Signed so that the layers add up to the starting energy at every moment.
  if (frame.scene->tracers) add("energy", 0x56B4E9, [](const step::Energy& e) { return e.total; });
  // The zero of potential energy is arbitrary, and a layer below the axis would hide what the others do.
  double lowest = 0;
  for (std::size_t i = 0; i < charter.health().left_at[index].value_or(lane.trace.samples.size()); ++i)
    lowest = std::min(lowest, lane.trace.samples[i].energy.potential);
  add(lowest < 0 ? "potential above its lowest" : "potential", 0x3F7FD0,
      [lowest](const step::Energy& e) { return e.potential - lowest; });
  add("kinetic", 0x56C8E9, [](const step::Energy& e) { return e.kinetic; });
  add("dissipated", neutral_color, [](const step::Energy& e) { return e.dissipated; });
  add("− work put in", good_color, [](const step::Energy& e) { return -e.work; });
  add("method's error", error_color, [](const step::Energy& e) { return -e.error(); });
  output::stack(chart.series);
  chart.marks.push_back({output::Along::y, lane.energy.initial - lowest, "start", std::nullopt});
  chart.caption = chart.series.empty() ? "There is no energy to account for."
                                       : lane_name(frame, index) + ". Red below 0 was made, above it lost.";
  return chart;
}

}  // namespace

namespace builtin {

Plot energy() {
  return {.title = "Energy",
          .tooltip = "Each lane's total energy. After a blow-up the axis is logarithmic on both sides of 0.",
          .suits = has_energy,
          .draw = energy_chart};
}

Plot drift() {
  return {.title = "Drift",
          .tooltip = "The energy that no physical cause accounts for, on a logarithmic axis.",
          .suits = has_energy,
          .draw = [](const Charter& charter) {
            return charter.against_time(
                "Energy error", {.label = "|energy error|", .logarithmic = true},
                {of_sample([](const sim::Sample& s) { return std::abs(s.energy.error()); })});
          }};
}

Plot ledger() {
  return {.title = "Ledger",
          .tooltip =
              "Where the selected lane's energy went, with the method's own error set apart from friction.",
          .suits = has_energy,
          .draw = ledger_chart};
}

}  // namespace builtin
}  // namespace phasebox::plots
