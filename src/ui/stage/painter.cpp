#include "ui/stage/painter.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "plots/framing.hpp"
#include "plots/health.hpp"
#include "scene/kind.hpp"
#include "scene/variables.hpp"
#include "ui/lab/drawings.hpp"
#include "ui/lanes.hpp"
#include "ui/lessons/drawings.hpp"
#include "ui/stage/backdrop.hpp"
#include "ui/stage/cloth_colors.hpp"
#include "ui/stage/lane_painter.hpp"
#include "ui/stage/markers.hpp"
#include "ui/stage/profiles.hpp"
#include "ui/stage/solids.hpp"
#include "ui/stage/traces.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// One scale for the arrows of all lanes. It stays while the longest is of a readable length, so that a
/// change of speed is seen as one.
void rescale_arrows(double& per_unit, const sim::Frame& frame,
                    std::vector<glm::vec3> sim::LaneFrame::* values, const Camera& camera) {
  double least_of_lanes = 0;
  for (const sim::LaneFrame& lane : frame.lanes) {
    float longest = 0;
    for (const glm::vec3 value : lane.*values) longest = std::max(longest, glm::dot(value, value));
    if (longest > 0 && std::isfinite(longest) && (least_of_lanes == 0 || longest < least_of_lanes)) {
      least_of_lanes = longest;
    }
  }
  const double length = std::sqrt(least_of_lanes) * camera.scale();
  if (length > 0 && (per_unit == 0 || per_unit * length > px(140)))
    per_unit = px(per_unit == 0 ? 70 : 140) / length;
}

/// Where it has strayed furthest from the run. Unnamed, a ghost that goes through a new wall would look like
/// tunnelling.
void label_ghost(Canvas& canvas, const sim::Frame& frame, const sim::Frame& before) {
  const std::size_t lane = canvas.lane().value_or(0);
  if (lane >= before.lanes.size()) return;
  const auto trail_of = [&](const sim::Frame& run) {
    const sim::Trace& trace = run.lanes[lane].trace;
    const std::size_t width = trace.trailed.empty() ? trace.marker_count : trace.trailed.size();
    const std::vector<glm::vec3>& points = trace.trailed.empty() ? trace.marker_points : trace.trail_points;
    const std::size_t count = width == 0 ? 0 : samples_until(trace, run.clock);
    std::vector<glm::vec2> trail;
    for (std::size_t i = 0; i < count; i += count / 100 + 1)
      trail.push_back(canvas.camera().to_screen(points[i * width]));
    return trail;
  };
  const std::vector<glm::vec2> present = trail_of(frame);
  std::optional<glm::vec2> place;
  float furthest = px(12);
  for (const glm::vec2 point : trail_of(before)) {
    float nearest = canvas.camera().area().grown(-px(40)).contains(point) ? HUGE_VALF : 0;
    for (const glm::vec2 other : present) nearest = std::min(nearest, glm::distance(point, other));
    if (nearest > furthest) std::tie(place, furthest) = std::pair(point, nearest);
  }
  if (place) canvas.screen_label(*place, "the run before", theme().muted, Font::tiny, 5);
}

}  // namespace

struct Painter::Cache {
  LabDrawings lab;
  std::shared_ptr<const sim::Shape> shape;
  std::shared_ptr<const scene::Scene> scene;
  Meshes meshes;
  FieldPainter field;
  double velocity_scale = 0;
  double force_scale = 0;
  double clock = 0;
  std::vector<scene::Shape> walls;
  std::optional<double> ground;
  std::pair<bool, scene::ClothLook> cloth;  ///< The view's orbit and cloth, for which the meshes were made.
  double cloth_scale = 0;

  void update_depth(const sim::Frame& frame, const scene::View& view) {
    const bool other_look =
        std::exchange(cloth, {view.orbit, view.cloth}) != std::pair(view.orbit, view.cloth);
    if (other_look) shape.reset();
    if (other_look || scene != frame.scene || frame.clock < clock) cloth_scale = 0;
    if (shows_measure(frame, view)) cloth_scale = widened_scale(cloth_scale, frame, view.cloth);
    walls = scene::outline_of(*frame.scene, frame.clock);
    // The ground stays where it is while the camera moves.
    if (!ground || scene != frame.scene)
      ground = ground_level(walls,
                            frame.scene->view.center && frame.scene->view.height ? frame.scene->view : view);
  }

  static bool shows_measure(const sim::Frame& frame, const scene::View& view) {
    const bool measured = view.cloth == scene::ClothLook::strain || view.cloth == scene::ClothLook::speed;
    return view.orbit && measured && !frame.shape->sheets.empty();
  }

  void update(const sim::Frame& frame, const scene::View& view, const Camera& camera) {
    update_depth(frame, view);
    if (scene != frame.scene || frame.clock < clock) velocity_scale = force_scale = 0;
    clock = frame.clock;
    rescale_arrows(velocity_scale, frame, &sim::LaneFrame::velocities, camera);
    rescale_arrows(force_scale, frame, &sim::LaneFrame::forces, camera);
    if (shape == frame.shape && scene == frame.scene) return;
    shape = frame.shape;
    scene = frame.scene;
    meshes = meshes_of(frame, view);
  }

  void paint_backdrop(Canvas& canvas, const sim::Frame& frame, const scene::View& view,
                      const PaintOptions& options) {
    canvas.box(canvas.camera().area(), theme().canvas);
    if (view.grid) paint_grid(canvas, view, *ground, options.labels);
    if (options.labels && (view.orbit || !view.grid) && canvas.camera().stretch() == 1)
      paint_scale_bar(canvas, view.length_unit);
    if (options.labels) paint_axis_names(canvas, *scene, view);
    const std::size_t chosen =
        std::min(canvas.lane().value_or(options.selected.value_or(0)), frame.lanes.size() - 1);
    if (!options.close_up) field.paint(canvas, frame.lanes[chosen], view, clock);

    // A lane's own parameters may put its walls elsewhere.
    std::vector<const scene::Scene*> drawn;
    for (std::size_t i = 0; i < frame.lanes.size(); ++i) {
      const scene::Scene& own = frame.lanes[i].model->scene();
      const auto alike = [&](const scene::Scene* other) {
        return other == &own || other->walls == own.walls;
      };
      if (!canvas.shows(i) || std::ranges::any_of(drawn, alike)) continue;
      const bool first = drawn.empty();
      drawn.push_back(&own);
      if (&own == scene.get()) {
        paint_shapes(canvas, walls, view.orbit, options.labels && first);
      } else {
        paint_shapes(canvas, scene::outline_of(own, clock), view.orbit, options.labels && first);
      }
    }
  }

  void paint_ghosts(Canvas& canvas, const sim::Frame& frame, scene::View view,
                    const sim::Frame* before) const {
    view.step_dots = false;
    const plots::Health health = before != nullptr ? plots::health_of(*before) : plots::Health();
    for (std::size_t i = 0; before != nullptr && i < before->lanes.size(); ++i) {
      LaneLook look = lane_look(before->lanes[i].style);
      look.color = faintest(look.color, 3);
      if (canvas.shows(i) && before->clock == frame.clock && !health.left_at[i])
        paint_profiles(canvas, before->lanes[i], {look, 1.1F});
      if (canvas.shows(i))
        paint_trails(canvas, before->lanes[i], before->clock, view, look, 1.1F, nullptr, health.left_at[i]);
    }
    if (!view.reference || !frame.reference) return;
    paint_truth(canvas, frame, view, *frame.reference);
    for (const sim::LaneFrame& other : frame.other_references) paint_truth(canvas, frame, view, other);
  }

  void paint_truth(Canvas& canvas, const sim::Frame& frame, const scene::View& view,
                   const sim::LaneFrame& ghost) const {
    if (canvas.lane() && frame.lanes[*canvas.lane()].model != ghost.model) return;
    const LaneLook look{faintest(theme().text, 3), {}, render::Shape::ring};
    paint_trails(canvas, ghost, frame.clock, view, look, 6);
    paint_profiles(canvas, ghost, {look, 6});
    const LanePainter painter{canvas, frame, ghost, meshes, {theme().text, {}, look.marker}, false, 0.3F};
    painter.crowd();
    for (const glm::vec3 marker : ghost.markers)
      canvas.mark(marker, look.marker, 13, faded(theme().text, 0.6F));
    for (std::size_t i = 0; ghost.positions.size() <= most_markers && i < ghost.positions.size(); ++i) {
      if (frame.shape->fixed[i]) continue;
      canvas.mark(ghost.positions[i], look.marker, painter.drawn_radius(i) + 5, faded(theme().text, 0.6F));
    }
  }

  void paint_lanes(Canvas& canvas, const sim::Frame& frame, const scene::View& view,
                   const PaintOptions& options) const {
    std::vector<std::size_t> order(frame.lanes.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t i) { return !canvas.shows(i); });
    std::stable_partition(order.begin(), order.end(), [&](std::size_t i) { return i != options.selected; });
    std::vector<LanePainter> painters;
    painters.reserve(order.size());
    for (const std::size_t i : order) {
      painters.push_back({canvas, frame, frame.lanes[i], meshes, lane_look(frame.lanes[i].style),
                          order.size() == 1, options.close_up ? 0.2F : 1, view.orbit ? &view : nullptr});
    }
    // At the start every lane lies on every other, and that needs no showing.
    for (std::size_t k = 0; k < order.size() && !frame.at_start() && !options.close_up; ++k) {
      const auto covers = [&](std::size_t later) {
        return plots::run_together(frame, order[k], later, px(1.5F) / canvas.camera().scale());
      };
      const auto above = std::ranges::count_if(std::span(order).subspan(k + 1), covers);
      painters[k].swell = 2.5F * static_cast<float>(std::min<std::ptrdiff_t>(above, 2));
    }
    std::vector<SolidLane> solid_lanes;
    solid_lanes.reserve(painters.size());
    for (const LanePainter& painter : painters) {
      solid_lanes.push_back({painter.lane, painter.look.color,
                             painter.alone ? *meshes.colored : *meshes.plain, painter.least_ball_radius()});
    }
    const SolidScene solids{*frame.shape, view, walls, solid_lanes, cloth_scale};
    if (view.orbit) {
      paint_shadows(canvas, solids, *ground);
      paint_round_walls(canvas, solids);
    }
    for (const LanePainter& painter : painters) painter.springs();
    for (const LanePainter& painter : painters) painter.rods();
    const plots::Health health = plots::health_of(frame);
    for (std::size_t k = 0; k < order.size(); ++k) {
      const LanePainter& painter = painters[k];
      paint_trails(canvas, painter.lane, clock, view, painter.look, 2 + 0.8F * painter.swell,
                   painter.alone ? meshes.colored.get() : nullptr, health.left_at[order[k]]);
    }
    for (const LanePainter& painter : painters) painter.crowd();
    if (view.orbit) paint_bodies(canvas, solids, options.close_up ? 0.2F : 1);
    for (const LanePainter& painter : painters) {
      const std::span anchors(painter.shape().anchors);
      for (const glm::vec3 anchor : anchors.first(std::min(anchors.size(), most_arrows)))
        canvas.mark(anchor, render::Shape::disc, 4.5F, theme().text);
    }
    for (const LanePainter& painter : painters) {
      if (view.velocities)
        painter.arrows(painter.lane.velocities, velocity_scale, {painter.look.color, 2}, "v");
      if (view.forces)
        painter.arrows(painter.lane.forces, force_scale, {mixed(painter.look.color, theme().text, 0.6F), 2},
                       "f");
      painter.particles();
    }
    for (std::size_t k = order.size(); options.labels && k-- > 0;) {
      painters[k].signpost(lane_name(frame, order[k]),
                           order[k] == options.selected ? Font::strong : Font::small);
    }
    for (const LanePainter& painter : painters) {
      if (view.rejected) paint_rejected(canvas, painter.lane, clock, options.labels);
    }
  }
};

std::vector<Camera> cameras_for(const sim::Frame& frame, const scene::View& view, Rect area) {
  const int count = view.layout == scene::Layout::split ? static_cast<int>(frame.lanes.size()) : 1;
  const float gap = std::round(px(3));
  const auto cell = [&](int columns, int i) {
    const glm::vec2 cells(columns, (count + columns - 1) / columns);
    const glm::vec2 pitch = (area.size() + gap) / cells;
    const int row = i / columns;
    const glm::vec2 corner = area.min + pitch * glm::vec2(i % columns, row);
    return Camera(view, {glm::round(corner), glm::round(corner + pitch - gap)});
  };
  // An arrangement that leaves a cell empty has to be clearly better.
  const auto merit = [&](int columns) {
    return cell(columns, 0).scale() * (count % columns == 0 ? 1 : 0.75);
  };
  int best = count;
  for (int columns = count - 1; columns > 0; --columns) {
    if (merit(columns) > 1.01 * merit(best)) best = columns;
  }
  std::vector<Camera> cameras;
  cameras.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) cameras.push_back(cell(best, i));
  return cameras;
}

Painter::Painter() : cache_(std::make_unique<Cache>()) {}
Painter::~Painter() = default;

void Painter::paint(ImDrawList& list, std::span<const Camera> cameras, const sim::Frame& frame,
                    const scene::View& view, const PaintOptions& options) {
  cache_->update(frame, view, cameras.front());
  const bool split = cameras.size() > 1;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    Canvas canvas(cameras[i], split ? std::optional(i) : options.close_up);
    canvas.cover(options.card);
    cache_->paint_backdrop(canvas, frame, view, options);
    cache_->lab.paint(canvas, frame, view);
    paint_drawings(canvas, frame, view.drawings, DrawingLayer::under, options.labels);
    if (options.parts != nullptr) {
      for (const auto& underlay : options.parts->underlays) underlay(canvas);
    }
    cache_->paint_ghosts(canvas, frame, view, options.before);
    cache_->paint_lanes(canvas, frame, view, options);
    if (options.labels && options.before != nullptr && view.trails)
      label_ghost(canvas, frame, *options.before);
    paint_drawings(canvas, frame, view.drawings, DrawingLayer::over, options.labels);
    const bool first_truth = !canvas.lane() || frame.lanes[*canvas.lane()].model == frame.lanes[0].model;
    if (options.labels && view.reference && frame.reference && first_truth)
      label_true_path(canvas, frame, view);
    if (options.parts != nullptr) {
      for (const auto& overlay : options.parts->overlays) overlay(canvas);
    }
    if (split && options.labels) {
      const Rect area = cameras[i].area();
      const bool cloth = view.orbit && !frame.shape->sheets.empty();
      // A cloth that bursts fills its pane.
      if (cloth && plots::has_blown_up(frame, i))
        canvas.box({area.min, {area.max.x, area.min.y + px(58)}}, faded(theme().canvas, 0.9F));
      canvas.text({area.center().x, area.min.y + px(8)}, {0.5F, 0}, lane_name(frame, i),
                  lane_look(frame.lanes[i].style).color, Font::strong);
      if (cloth) paint_stretch_note(canvas, *frame.shape, frame.lanes[i]);
    }
    if (i == 0 && options.labels && Cache::shows_measure(frame, view))
      paint_cloth_key(canvas, view.cloth, cache_->cloth_scale);
    canvas.finish(list);
  }
}

}  // namespace phasebox::ui
