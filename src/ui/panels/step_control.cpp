// The selected lane's max_step, absolute_tolerance and switches.

#include <algorithm>

#include "step/present.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// A setting that is off until its box is ticked, and then has a slider. True if it changed.
bool optional_slider(const char* box, const char* label, std::optional<double>& setting, double first,
                     const SliderOptions& options, std::string_view tip) {
  bool on = setting.has_value();
  if (const WithFont font(Font::small); checkbox(box, on, tip)) {
    setting = on ? std::optional(first) : std::nullopt;
    return true;
  }
  double value = setting.value_or(first);
  if (!setting || !slider(label, value, options, tip) || !(value > 0)) return false;
  setting = value;
  return true;
}

void draw_step_control(Run& run) {
  const sim::LaneFrame& lane = run.lane();
  if (lane.settings.mystery) return;
  scene::Lane settings = lane.settings;
  bool changed = false;
  if (lane.has_switches) {
    const WithFont font(Font::small);
    bool lands = step::lands_on_switches(settings, *lane.method);
    changed = checkbox(
        "Land on switches", lands,
        "Make the selected lane's steps end wherever a force jumps: at each comparison, sign or floor");
    if (changed) settings.switches = lands;
  }
  if (lane.method->adaptive()) {
    const step::Scales& scales = run.frame().scales;
    changed |= optional_slider(
        "Limit the step", "Longest step", settings.max_step, 10 * settings.dt,
        {std::min(settings.dt, scales.time) / 100, std::max(settings.dt, scales.time) * 100, true},
        "The selected lane takes no longer step");
    const double size = std::max(scales.length, scales.offset);
    changed |= optional_slider(
        "Own absolute tolerance", "Absolute tolerance", settings.absolute_tolerance,
        settings.tolerance * std::min(size, 1.0), {1e-15 * size, size, true},
        "The error allowed in values near zero. By default it follows the size of each unknown.");
  }
  if (changed) run.send(sim::ChangeLane{run.selected_lane, settings});
}

}  // namespace

void install_step_control(Parts& parts, Run& run) {
  parts.panels.push_back(
      {.name = "Step control", .place = Place::stepping, .draw = [&run] { draw_step_control(run); }});
}

}  // namespace phasebox::ui
