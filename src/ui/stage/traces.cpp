#include "ui/stage/traces.hpp"

#include <algorithm>
#include <cmath>

#include "output/joins.hpp"
#include "scene/variables.hpp"
#include "ui/lanes.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Dots fade out as they crowd together, since a solid row of them would hide the line's dashes. There are
/// none where steps were left out, since those that remain would look long.
void paint_dots(Canvas& canvas, std::span<const glm::dvec2> points, const sim::Trace& trace,
                std::size_t first_sample, const LaneLook& look, float radius) {
  const double crowded = px(1.7F * radius);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec2 step = points[i] - points[i > 0 ? i - 1 : std::min<std::size_t>(1, points.size() - 1)];
    const double squared = glm::dot(step, step);
    if (!(squared > crowded * crowded) || trace.skips_to(first_sample + i)) continue;
    const auto room = static_cast<float>(std::min(std::sqrt(squared) / crowded - 1, 6.0));
    canvas.screen_mark(points[i], look.marker, radius * (0.8F + 0.1F * room), faded(look.color, 2 * room));
  }
}

/// Where a particle or a marker was, as the window shows it.
struct Trail {
  std::vector<glm::dvec2> points;
  std::vector<double> times;
  std::vector<bool> skips;

  void add(glm::dvec2 point, double t, bool skip = false) {
    if (!points.empty() && points.back() == point && times.back() == t) return;
    points.push_back(point);
    times.push_back(t);
    skips.push_back(skip);
  }

  /// Whether it was put at point i, rather than went there: far faster than just before and just after.
  bool leaps_to(std::size_t i) const {
    const auto speed = [&](std::size_t k) {
      const bool timed = k > 0 && k < points.size() && times[k] > times[k - 1];
      return timed ? glm::distance(points[k], points[k - 1]) / (times[k] - times[k - 1]) : 0;
    };
    if (i == 0 || !(glm::distance(points[i], points[i - 1]) > px(12))) return false;
    return times[i] == times[i - 1] ||
           (points.size() > 3 && speed(i) > 10 * std::max(speed(i - 1), speed(i + 1)));
  }

  /// A line where the way is known, and elsewhere the points alone.
  void paint(Canvas& canvas, const Pen& pen, bool may_leap) const {
    const std::vector<bool> breaks = output::breaks_in({points, times, skips});
    for (std::size_t first = 0, i = 1; i <= points.size(); ++i) {
      if (i < points.size() && !breaks[i] && !(may_leap && leaps_to(i))) continue;
      if (i == first + 1) canvas.screen_mark(points[first], render::Shape::disc, 0.6F * pen.width, pen.color);
      canvas.screen_polyline(std::span(points).subspan(first, i - first), pen);
      first = i;
    }
  }
};

/// Whether a `do` or a rule can put something elsewhere in no time.
bool assigns(const scene::Scene& scene) {
  return !scene.rules.empty() || std::ranges::any_of(scene.cautions, [](const scene::Caution& each) {
    return !each.assignments.empty();
  });
}

/// Through the ends of some steps, and the ways and bounces within them up to the clock.
Trail trail_of(const Camera& camera, const sim::Trace& trace, std::size_t column,
               std::pair<std::size_t, std::size_t> samples, double clock) {
  Trail trail;
  auto event = trace.events.begin();
  const auto add_bounces_before = [&](double t, bool skipped) {
    for (; event != trace.events.end() && event->t < t; ++event) {
      if (event->turn && event->particle == trace.trailed[column] && !trail.points.empty())
        trail.add(camera.project(*event->turn), event->t, skipped);
    }
  };
  const auto add = [&](const sim::Trace& from, std::size_t i) {
    add_bounces_before(from.samples[i].t, from.skips_to(i));
    trail.add(camera.project(from.trail_point(i, column)), from.samples[i].t, from.skips_to(i));
  };
  for (std::size_t i = samples.first; i < samples.second; ++i) {
    add(trace, i);
    trace.on_the_way_to(i + 1, clock, add);
  }
  add_bounces_before(clock, false);
  return trail;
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
                         const LaneLook& look, float width, std::optional<double> present) {
  if (lane.markers.empty()) return;
  const std::vector<scene::Marker> markers = scene::drawn_markers(lane.model->scene());
  const sim::Trace& trace = lane.trace;
  for (std::size_t k = 0; k < markers.size(); ++k) {
    if (!markers[k].trail) continue;
    Trail trail;
    std::vector<glm::dvec2> step_ends;
    const auto add = [&](const sim::Trace& from, std::size_t i) {
      trail.add(canvas.camera().project(from.marker_points[i * markers.size() + k]), from.samples[i].t,
                from.skips_to(i));
    };
    for (std::size_t i = samples.first; i < samples.second; ++i) {
      add(trace, i);
      step_ends.push_back(trail.points.back());
      if (present) trace.on_the_way_to(i + 1, *present, add);
    }
    if (present) trail.add(canvas.camera().project(lane.markers[k]), *present);
    if (view.trails) trail.paint(canvas, {look.color, width, look.dashes}, assigns(lane.model->scene()));
    if (view.step_dots) paint_dots(canvas, step_ends, trace, samples.first, look, 1.35F * width);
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
  paint_marker_trails(canvas, lane, {begin, end}, view, look, width,
                      lost ? std::nullopt : std::optional(clock));
  const Color lane_color = look.color;
  std::vector<glm::dvec2> points;
  for (std::size_t trail = 0; trail < trace.trailed.size(); ++trail) {
    const bool known = own_colors != nullptr && trace.trailed[trail] < own_colors->nodes.size();
    const Color own = known ? own_colors->nodes[trace.trailed[trail]].color : 0;
    look.color = own != 0 ? own : lane_color;
    const Pen pen{look.color, width, look.dashes};
    if (view.trails) {
      Trail path =
          trail_of(canvas.camera(), trace, trail, {begin, end}, lost ? trace.samples[*lost].t : clock);
      if (!lost && trace.trailed[trail] < lane.positions.size())
        path.add(canvas.camera().project(lane.positions[trace.trailed[trail]]), clock);
      path.paint(canvas, pen, assigns(lane.model->scene()));
    }
    if (!view.step_dots) continue;
    points.clear();
    for (std::size_t i = begin; i < end; ++i)
      points.push_back(canvas.camera().project(trace.trail_point(i, trail)));
    paint_dots(canvas, points, trace, begin, look, 1.35F * width);
  }
}

void label_true_path(Canvas& canvas, const sim::Frame& frame, const scene::View& view) {
  const sim::LaneFrame& truth = frame.reference.value();
  const std::optional<std::size_t> marker = frame.focus ? std::nullopt : scene::leading_marker(*frame.scene);
  if (!marker && (!frame.focus || *frame.focus >= truth.positions.size())) return;
  // On the trail, a little way in: there the label stays put, away from the lanes' own at the trail's head.
  const double elapsed = frame.clock - frame.start();
  const double when = view.trail_seconds ? frame.clock - std::min(elapsed, *view.trail_seconds) / 2
                                         : frame.start() + std::min(elapsed / 2, 2 * view.speed);
  const std::size_t count = view.trails ? samples_until(truth.trace, when) : 0;
  const Vec3 now = marker ? truth.markers[*marker] : truth.positions[*frame.focus];
  const Vec3 at = count == 0 ? now
                  : marker ? Vec3(truth.trace.marker_points[(count - 1) * truth.trace.marker_count + *marker])
                           : truth.trace.samples[count - 1].position;
  canvas.label(at, "true path", theme().muted, Font::small, 5);
}

std::string trial_name(const step::RejectedTrial& trial) {
  if (trial.cause == step::Rejection::error || trial.aimed) return "h = " + number(trial.h, 2);
  return trial.halvings == 0 ? "h" : "h/" + number(std::ldexp(1.0, trial.halvings), 7);
}

void paint_rejected(Canvas& canvas, const sim::LaneFrame& lane, double clock, bool labels) {
  constexpr std::ptrdiff_t most = 150;
  const std::vector<step::RejectedTrial>& trials = lane.trace.rejected;
  const auto end = std::partition_point(
      trials.begin(), trials.end(), [clock](const step::RejectedTrial& trial) { return trial.t < clock; });
  const Color color = lane_look(lane.style).color;
  std::vector<glm::dvec2> drawn;
  std::optional<glm::dvec2> labelled;
  // From the newest back. Steps that close in on one crossing try nearly the same places, drawn once.
  for (std::ptrdiff_t age = 0; age < std::min(most, end - trials.begin()); ++age) {
    const step::RejectedTrial& trial = *(end - age - 1);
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
