// How well the rods and wires hold.

#include <algorithm>

#include "plots/charter.hpp"
#include "plots/plot.hpp"
#include "scene/kind.hpp"

namespace phasebox::plots {
namespace {

output::Chart constraint_chart(const Charter& charter) {
  // Rounding would take up two thirds of a logarithmic axis, and leave the real drifts no room.
  const auto beyond_rounding = [](const sim::Sample& s) {
    return s.constraint_error > 1e-13 * s.size ? s.constraint_error : 0;
  };
  output::Chart chart = charter.against_time(
      "Drift from the constraints", {.label = "drift", .logarithmic = true}, {of_sample(beyond_rounding)});
  const auto is_exact = [](const output::Series& series) {
    return series.lane && std::ranges::none_of(series.y, [](double y) { return y > 0; });
  };
  if (std::ranges::any_of(chart.series, is_exact)) chart.caption = "A lane with no drift has no curve.";
  return chart;
}

}  // namespace

namespace builtin {

Plot constraints() {
  return {
      .title = "Constraints",
      .tooltip = "How far the worst rod is from its length, or bead from its wire, on a logarithmic axis.",
      .suits = [](const sim::Frame& frame) { return scene::has_constraints(*frame.scene); },
      .draw = constraint_chart};
}

}  // namespace builtin
}  // namespace phasebox::plots
