// The numbers of the step whose dot the mouse points at in the scene.

#include <cmath>

#include "plots/readings.hpp"
#include "ui/canvas.hpp"
#include "ui/plots/crosshair.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::optional<plots::StepDot> dot_under_mouse(const Canvas& canvas, const sim::Frame& frame,
                                              const scene::View& view) {
  const glm::dvec2 mouse = vec(ImGui::GetMousePos());
  std::optional<plots::StepDot> found;
  double least = px(7);
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    if (!canvas.shows(lane)) continue;
    const sim::Trace& trace = frame.lanes[lane].trace;
    const std::size_t begin =
        view.trail_seconds ? samples_until(trace, frame.clock - *view.trail_seconds) : 0;
    for (std::size_t i = begin, end = samples_until(trace, frame.clock); i < end; ++i) {
      for (std::size_t trail = 0; trail < trace.trailed.size(); ++trail) {
        const double distance = glm::distance(canvas.camera().project(trace.trail_point(i, trail)), mouse);
        if (!(distance < least)) continue;
        least = distance;
        found = {lane, i, trail};
      }
    }
  }
  return found;
}

}  // namespace

void read_step_dots(Canvas& canvas, const Run& run, const Viewer& viewer) {
  const bool pointing = ImGui::IsWindowHovered() && !ImGui::IsAnyMouseDown() && viewer.tool == "Grab" &&
                        canvas.camera().area().contains(vec(ImGui::GetMousePos()));
  if (!pointing || !viewer.view.step_dots) return;
  const sim::Frame& frame = run.frame();
  const std::optional<plots::StepDot> dot = dot_under_mouse(canvas, frame, viewer.view);
  if (!dot) return;
  const sim::LaneFrame& lane = frame.lanes[dot->lane];
  const Vec3 place = lane.trace.trail_point(dot->sample, dot->trail);
  canvas.mark(place, render::Shape::ring, 8, theme().text);
  Readout readout{plots::moment_text(frame, dot->lane, lane.trace.samples[dot->sample].t),
                  {{lane_name(frame, dot->lane), "", lane_look(lane.style).color}}};
  for (const plots::PlotReading& reading : plots::readings_of(frame, *dot))
    readout.rows.push_back({reading.label, reading.text, theme().muted});
  draw_readout(readout, canvas.camera().to_screen(place) - glm::vec2(0, px(16)));
}

}  // namespace phasebox::ui
