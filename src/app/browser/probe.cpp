#include "app/browser/probe.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "sim/runner.hpp"

namespace phasebox::app {

emscripten::val report_on(const Interface& interface) {
  using emscripten::val;
  val controls = val::object();
  for (const auto& [name, landmark] : interface.context.landmarks) {
    const glm::vec2 from = glm::max(landmark.area.min, landmark.clip.min);
    const glm::vec2 to = glm::min(landmark.area.max, landmark.clip.max);
    const std::array edges{from.x, from.y, to.x, to.y};
    if (from.x < to.x && from.y < to.y) controls.set(name, val::array(edges.begin(), edges.end()));
  }
  const ui::Workspace& ws = interface.workspace;
  val notices = val::array();
  for (const ui::Notice& notice : ws.notices.list) notices.call<void>("push", notice.text);
  const sim::Frame& frame = ws.run.frame();

  val report = val::object();
  report.set("controls", controls);
  report.set("notices", notices);
  report.set("clock", frame.clock);
  report.set("dt", ws.run.lane().settings.dt);
  report.set("lanes", frame.lanes.size());
  report.set("zoom", ws.viewer.cameras.empty() ? 0 : ws.viewer.cameras.front().scale());
  report.set("dark", ws.settings.dark);
  report.set("playing", ws.run.playing());
  report.set("settled", interface.context.settled() && !ws.viewer.loading());
  report.set("busy", frame.heading_for || std::ranges::any_of(ws.parts.busy, ui::holds));
  return report;
}

void run_to(ui::Run& run, double t) {
  run.play(false);
  run.runner().reset();
  run.runner().advance_to(t);
}

}  // namespace phasebox::app
