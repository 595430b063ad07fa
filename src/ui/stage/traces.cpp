#include "ui/stage/traces.hpp"

#include <algorithm>
#include <cmath>

#include "scene/variables.hpp"
#include "ui/lanes.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Dots fade out as they crowd together, since a solid row of them would hide the line's dashes.
void paint_dots(Canvas& canvas, std::span<const glm::dvec2> points, const LaneLook& look, float radius) {
  const double crowded = px(1.7F * radius);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec2 step = points[i] - points[i > 0 ? i - 1 : std::min<std::size_t>(1, points.size() - 1)];
    const double squared = glm::dot(step, step);
    if (!(squared > crowded * crowded)) continue;
    const auto room = static_cast<float>(std::min(std::sqrt(squared) / crowded - 1, 6.0));
    canvas.screen_mark(points[i], look.marker, radius * (0.8F + 0.1F * room), faded(look.color, 2 * room));
  }
}

/// Through the ends of some steps and the bounces within them, to where the particle is at the clock.
std::vector<glm::dvec2> whole_path(const Camera& camera, const sim::LaneFrame& lane, std::size_t trail,
                                   std::pair<std::size_t, std::size_t> samples, double clock) {
  const sim::Trace& trace = lane.trace;
  const std::uint32_t particle = trace.trailed[trail];
  std::vector<glm::dvec2> points;
  auto event = trace.events.begin();
  const auto add_bounces_before = [&](double t) {
    for (; event != trace.events.end() && event->t < t; ++event) {
      if (event->turn && event->particle == particle && !points.empty())
        points.push_back(camera.project(*event->turn));
    }
  };
  for (std::size_t i = samples.first; i < samples.second; ++i) {
    add_bounces_before(trace.samples[i].t);
    points.push_back(camera.project(trace.trail_point(i, trail)));
  }
  add_bounces_before(clock);
  if (particle < lane.positions.size()) points.push_back(camera.project(lane.positions[particle]));
  return points;
}

std::optional<std::size_t> first_far_outside(const Camera& camera, const sim::Trace& trace, std::size_t begin,
                                             std::size_t end) {
  const Rect around = camera.area().grown(2 * camera.area().size().y);
  const auto outside = [&](glm::vec3 point) { return !around.contains(camera.to_screen(point)); };
  for (std::size_t i = begin; i < end; ++i) {
    const auto row = [i](const std::vector<glm::vec3>& table, std::size_t width) {
      return std::span(table).subspan(i * width, width);
    };
    if (std::ranges::any_of(row(trace.trail_points, trace.trailed.size()), outside) ||
        std::ranges::any_of(row(trace.marker_points, trace.marker_count), outside))
      return i;
  }
  return std::nullopt;
}

void paint_marker_trails(Canvas& canvas, const sim::LaneFrame& lane,
                         std::pair<std::size_t, std::size_t> samples, const scene::View& view,
                         const LaneLook& look, float width, bool to_present) {
  if (lane.markers.empty()) return;
  const std::vector<scene::Marker> markers = scene::drawn_markers(lane.model->scene());
  std::vector<glm::dvec2> points;
  for (std::size_t k = 0; k < markers.size(); ++k) {
    if (!markers[k].trail) continue;
    points.clear();
    for (std::size_t i = samples.first; i < samples.second; ++i)
      points.push_back(canvas.camera().project(lane.trace.marker_points[i * markers.size() + k]));
    points.push_back(to_present ? canvas.camera().project(lane.markers[k]) : points.back());
    if (view.trails)
      canvas.screen_polyline(points, {mixed(theme().canvas, look.color, 0.85F), width, look.dashes});
    if (view.step_dots) paint_dots(canvas, std::span(points).first(points.size() - 1), look, 1.35F * width);
  }
}

}  // namespace

void paint_trails(Canvas& canvas, const sim::LaneFrame& lane, double clock, const scene::View& view,
                  LaneLook look, float width, const render::Mesh* own_colors,
                  std::optional<std::size_t> left_at) {
  const sim::Trace& trace = lane.trace;
  std::size_t end = samples_until(trace, clock);
  const std::size_t begin = view.trail_seconds ? samples_until(trace, clock - *view.trail_seconds) : 0;
  const std::optional<std::size_t> lost =
      left_at ? first_far_outside(canvas.camera(), trace, *left_at, end) : std::nullopt;
  if (lost && *lost < begin) return;
  if (lost) end = *lost + 1;
  if (trace.trailed.size() + trace.marker_count > 12) width *= 0.6F;
  paint_marker_trails(canvas, lane, {begin, end}, view, look, width, !lost);
  const Color lane_color = look.color;
  std::vector<glm::dvec2> points;
  for (std::size_t trail = 0; trail < trace.trailed.size(); ++trail) {
    const bool known = own_colors != nullptr && trace.trailed[trail] < own_colors->nodes.size();
    const Color own = known ? own_colors->nodes[trace.trailed[trail]].color : 0;
    look.color = own != 0 ? own : lane_color;
    const Pen pen{mixed(theme().canvas, look.color, 0.85F), width, look.dashes};
    if (view.trails) {
      points = whole_path(canvas.camera(), lane, trail, {begin, end}, lost ? trace.samples[*lost].t : clock);
      canvas.screen_polyline(std::span(points).first(points.size() - (lost ? 1 : 0)), pen);
    }
    if (!view.step_dots) continue;
    points.clear();
    for (std::size_t i = begin; i < end; ++i)
      points.push_back(canvas.camera().project(trace.trail_point(i, trail)));
    paint_dots(canvas, points, look, 1.35F * width);
  }
}

void label_true_path(Canvas& canvas, const sim::Frame& frame, const scene::View& view) {
  const sim::LaneFrame& truth = frame.reference.value();
  const std::optional<std::size_t> marker = frame.focus ? std::nullopt : scene::leading_marker(*frame.scene);
  if (!marker && (!frame.focus || *frame.focus >= truth.positions.size())) return;
  // On the trail, a little way in: there the label stays put, away from the lanes' own at the trail's head.
  const double when = view.trail_seconds ? frame.clock - std::min(frame.clock, *view.trail_seconds) / 2
                                         : std::min(frame.clock / 2, 2 * view.speed);
  const std::size_t count = view.trails ? samples_until(truth.trace, when) : 0;
  const Vec3 now = marker ? truth.markers[*marker] : truth.positions[*frame.focus];
  const Vec3 at = count == 0 ? now
                  : marker ? Vec3(truth.trace.marker_points[(count - 1) * truth.trace.marker_count + *marker])
                           : truth.trace.samples[count - 1].position;
  canvas.label(at, "true path", theme().muted, Font::small, 5);
}

std::string trial_name(const sim::RejectedTrial& trial) {
  if (trial.cause == sim::Rejection::error) return "h = " + number(trial.h, 2);
  return trial.halvings == 0 ? "h" : "h/" + number(std::ldexp(1.0, trial.halvings), 7);
}

void paint_rejected(Canvas& canvas, const sim::LaneFrame& lane, double clock, bool labels) {
  constexpr std::ptrdiff_t most = 150;
  const std::vector<sim::RejectedTrial>& trials = lane.trace.rejected;
  const auto end = std::partition_point(trials.begin(), trials.end(),
                                        [clock](const sim::RejectedTrial& trial) { return trial.t < clock; });
  const Color color = lane_look(lane.style).color;
  std::vector<glm::dvec2> drawn;
  std::optional<glm::dvec2> labelled;
  // From the newest back. Steps that close in on one crossing try nearly the same places, drawn once.
  for (std::ptrdiff_t age = 0; age < std::min(most, end - trials.begin()); ++age) {
    const sim::RejectedTrial& trial = *(end - age - 1);
    const bool latest = trial.t == (end - 1)->t;
    const glm::dvec2 from = canvas.camera().project(trial.from);
    const glm::dvec2 to = canvas.camera().project(trial.to);
    const auto close = [&](glm::dvec2 other) { return glm::distance(other, to) < px(6); };
    if (close(from) || std::any_of(drawn.begin(), drawn.end(), close)) continue;
    drawn.push_back(to);
    if (latest) canvas.stroke(from, to, {faded(color, 0.35F), 1, dashes_of(output::Dash::dotted, 1.5F)});
    canvas.screen_mark(to, render::Shape::cross, latest ? 5.5F : 4, faded(color, latest ? 0.9F : 0.38F));
    if (latest && labels && trial.halvings < 4 && (!labelled || glm::distance(*labelled, to) > px(12))) {
      canvas.screen_label(to, trial_name(trial), faded(color, 0.9F), Font::tiny, 7, Canvas::Side::above);
      labelled = to;
    }
  }
}

}  // namespace phasebox::ui
