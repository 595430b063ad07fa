#include "plots/provenance.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "output/units.hpp"
#include "plots/lanes.hpp"

namespace phasebox::plots {

std::string settings_text(const sim::Frame& frame) {
  std::vector<std::string> steps;
  std::vector<std::string> tolerances;
  for (const sim::LaneFrame& lane : frame.lanes) {
    const bool adaptive = lane.method->adaptive() && !lane.settings.mystery;
    std::vector<std::string>& list = adaptive ? tolerances : steps;
    const std::string text =
        adaptive ? output::plain_number(lane.settings.tolerance) : time_text(frame, lane.settings.dt, 6);
    if (std::ranges::find(list, text) == list.end()) list.push_back(text);
  }
  std::vector<std::string> parts;
  if (!steps.empty()) parts.push_back("h = " + base::join(steps, " and "));
  if (!tolerances.empty()) parts.push_back("tolerance = " + base::join(tolerances, " and "));
  for (const scene::Parameter& parameter : frame.scene->parameters) {
    std::vector<std::string> values;
    for (const sim::LaneFrame& lane : frame.lanes) {
      const auto own = lane.settings.parameters.find(parameter.name);
      const std::string text =
          output::plain_number(own == lane.settings.parameters.end() ? parameter.value : own->second, 6);
      if (std::ranges::find(values, text) == values.end()) values.push_back(text);
    }
    parts.push_back(parameter.name + " = " + base::join(values, " and "));
  }
  const bool changed = std::ranges::any_of(
      frame.marks, [&](const sim::Mark& mark) { return mark.t > frame.start() && mark.t <= frame.clock; });
  return base::join(parts, ", ") + (changed ? " (the run was changed on the way)" : "");
}

output::Chart with_provenance(output::Chart chart, const sim::Frame& frame) {
  const std::string& scene = frame.scene->title;
  if (!scene.empty()) chart.title = chart.title.empty() ? scene : scene + ": " + chart.title;
  if (!chart.caption.empty()) chart.caption += " · ";
  chart.caption += settings_text(frame);
  return chart;
}

}  // namespace phasebox::plots
