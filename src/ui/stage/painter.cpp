#include "ui/stage/painter.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "output/units.hpp"
#include "plots/framing.hpp"
#include "scene/kind.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "ui/lab/drawings.hpp"
#include "ui/lanes.hpp"
#include "ui/lessons/drawings.hpp"
#include "ui/stage/backdrop.hpp"
#include "ui/stage/cloth_colors.hpp"
#include "ui/stage/markers.hpp"
#include "ui/stage/solids.hpp"
#include "ui/stage/traces.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

// Up to these numbers, springs are coils and particles carry their lane's marker.
constexpr std::size_t most_coils = 40;
constexpr std::size_t most_bars = 200;  ///< Rods that are drawn one by one.
constexpr std::size_t most_markers = 64;
constexpr std::size_t most_arrows = 600;

constexpr Color stretched_tint = 0xFF3C5AF0;
constexpr Color squeezed_tint = 0xFFF0A050;

/// Particles keep their own colours in `colored`, and take their lane's in `plain`.
struct Meshes {
  std::shared_ptr<const render::Mesh> colored;
  std::shared_ptr<const render::Mesh> plain;
};

Meshes meshes_of(const sim::Frame& frame, const scene::View& view) {
  const sim::Shape& shape = *frame.shape;
  auto plain = std::make_shared<render::Mesh>();
  plain->anchors = shape.anchors;
  for (const float radius : shape.radii) plain->nodes.push_back({radius, 0});
  if (shape.links.size() > most_coils) {
    for (const auto& link : shape.links) {
      if (!is_thread(link, shape, view)) plain->links.push_back({link.from, link.to, link.rest_length});
    }
  }
  for (const auto& rod : shape.rods) {
    if (shape.rods.size() > most_bars && !is_thread(rod, shape, view))
      plain->links.push_back({rod.from, rod.to, rod.rest_length});
  }
  std::shared_ptr<render::Mesh> colored;
  for (std::size_t i = 0; i < shape.radii.size(); ++i) {
    const std::optional<scene::Color> own = scene::particle_color(*frame.scene, i);
    if (!own) continue;
    if (!colored) colored = std::make_shared<render::Mesh>(*plain);
    colored->nodes[i].color = from_rgb(*own);
  }
  return {colored ? colored : plain, plain};
}

void paint_coil(Canvas& canvas, Vec3 from, Vec3 to, double rest_length, Color color) {
  const glm::dvec2 a = canvas.camera().project(from);
  const glm::dvec2 b = canvas.camera().project(to);
  const double length = glm::distance(a, b);
  const double strain = rest_length > 0 ? glm::distance(from, to) / rest_length - 1 : 0;
  if (!(length > 1) || !std::isfinite(strain)) return;
  const auto tint = static_cast<float>(std::min(0.8 * std::abs(strain), 0.35));
  const Pen pen{mixed(color, strain > 0 ? stretched_tint : squeezed_tint, tint), 1.4F};
  if (length < px(14) || length > 2e4) {
    canvas.stroke(a, b, pen);
    return;
  }
  // The number of turns follows the rest length, so that a spring is seen to stretch.
  const double resting = rest_length * canvas.camera().scale() / px(1);
  const int turns = rest_length > 0 ? static_cast<int>(std::clamp(resting / 14, 3.0, 14.0)) : 9;
  const glm::dvec2 along = (b - a) / length;
  const glm::dvec2 across(-along.y, along.x);
  const double lead = std::min<double>(0.14 * length, px(18));
  const double radius = std::min<double>(px(5.5F), 0.12 * length);
  constexpr int pieces = 12;
  std::vector<glm::dvec2> points{a};
  for (int i = 0; i <= turns * pieces + pieces / 2; ++i) {
    const double angle = 6.283185307179586 * i / pieces;
    const double share = i / (pieces * (turns + 0.5));
    const double forward =
        lead + share * (length - 2 * lead - 0.9 * radius) + 0.45 * radius * (1 - std::cos(angle));
    points.push_back(a + forward * along + radius * std::sin(angle) * across);
  }
  points.push_back(b);
  canvas.screen_polyline(points, pen);
}

/// Draws one lane on one canvas.
struct LanePainter {
  Canvas& canvas;
  const sim::Frame& frame;
  const sim::LaneFrame& lane;
  const Meshes& meshes;
  LaneLook look;
  bool alone;  ///< No other lane shares the canvas.
  float opacity = 1;
  const scene::View* deep = nullptr;  ///< The view, if its cloth and its particles are drawn as solids.
  float swell = 0;  ///< How much wider it is drawn, to show on both sides of lanes that lie on top of it.

  const sim::Shape& shape() const { return lane.own_shape ? *lane.own_shape : *frame.shape; }

  Vec3 end_of(std::uint32_t node) const {
    return node < lane.positions.size() ? lane.positions[node]
                                        : shape().anchors[node - lane.positions.size()];
  }

  float true_radius(std::size_t i) const {
    return static_cast<float>(std::min(shape().radii[i] * canvas.camera().scale() / px(1), 1e5));
  }

  bool collides() const { return !frame.scene->walls.empty() || frame.scene->contacts.particles; }

  /// Enlarged to be seen from the back row, unless its outline is where it collides.
  float drawn_radius(std::size_t i) const {
    const std::size_t count = lane.positions.size();
    return std::max(true_radius(i), count > 8 || collides() ? 4.5F : count > 2 ? 7.0F : 9.5F);
  }

  /// In 3-D, specks stay dots: shading would only darken them.
  float least_ball_radius() const {
    if (lane.positions.size() <= most_markers) return px(lane.positions.size() > 8 || collides() ? 4.5F : 9);
    const bool visible = true_radius(lane.positions.size() - 1) > 2.5F || !shape().sheets.empty();
    return visible ? px(2) : 0;
  }

  void springs() const {
    if (shape().links.size() > most_coils) return;
    for (const sim::Shape::Link& link : shape().links) {
      if (deep != nullptr && is_thread(link, shape(), *deep)) continue;
      const Color color = mixed(theme().canvas, look.color | 0xFF000000U, (alone ? 0.8F : 0.6F) * opacity);
      paint_coil(canvas, end_of(link.from), end_of(link.to), link.rest_length, color);
    }
  }

  void rods() const {
    if (shape().rods.size() > most_bars) return;
    const Pen pen{mixed(theme().canvas, look.color | 0xFF000000U, (alone ? 0.9F : 0.75F) * opacity),
                  shape().rods.size() > most_coils ? 1.6F : 2.6F};
    for (const sim::Shape::Link& rod : shape().rods) {
      if (deep == nullptr || !is_thread(rod, shape(), *deep))
        canvas.line(end_of(rod.from), end_of(rod.to), pen);
    }
  }

  void crowd() const {
    const bool many = lane.positions.size() > most_markers;
    if (!many && meshes.plain->links.empty()) return;
    // Where springs are shorter than the dots would be wide, the springs alone show the cloth.
    const double spring =
        meshes.plain->links.empty() ? 0 : meshes.plain->links[0].rest_length * canvas.camera().scale();
    const bool dense = meshes.plain->links.size() >= lane.positions.size() && spring < px(9);
    canvas.crowd({.mesh = alone ? meshes.colored : meshes.plain,
                  .positions = lane.positions,
                  .to_screen = canvas.camera().matrix(),
                  .scale = static_cast<float>(canvas.camera().scale()),
                  .least_radius = px(lane.positions.size() > 2000 ? 1 : 2),
                  .link_width = px(dense ? static_cast<float>(std::max(0.25, spring / px(9))) : 1.1F),
                  .nodes = many && !dense && (deep == nullptr || least_ball_radius() == 0),
                  .color = faded(look.color, (alone ? 0.95F : 0.7F) * opacity),
                  .stretched = stretched_tint,
                  .squeezed = squeezed_tint});
  }

  void particle(std::size_t i) const {
    const Vec3 at = lane.positions[i];
    const Color own = meshes.colored->nodes[i].color;
    if (deep != nullptr) {
      const bool marked =
          !alone && !shape().fixed[i] && !in_a_surface(static_cast<std::uint32_t>(i), shape(), *deep);
      if (marked && canvas.camera().faces(at))
        canvas.mark(at, look.marker, 0.4F * std::min(drawn_radius(i), 12.0F), faded(theme().canvas, 0.7F));
      return;
    }
    if (shape().fixed[i]) {
      canvas.mark(at, render::Shape::disc, std::max(true_radius(i), 4.5F), own != 0 ? own : theme().wall);
      return;
    }
    const float radius = drawn_radius(i);
    const Color color = faded(alone && own != 0 ? own : look.color, opacity);
    if (radius > 13 || (collides() && radius > 6)) {
      canvas.mark(at, render::Shape::disc, radius, faded(own != 0 ? own : color, alone ? 0.85F : 0.35F));
      canvas.mark(at, render::Shape::ring, radius, color);
      if (!alone) canvas.mark(at, look.marker, std::min(0.45F * radius, 7.0F), color);
      return;
    }
    canvas.mark(at, look.marker, radius + swell + 1.5F, faded(theme().canvas, 0.8F * opacity));
    canvas.mark(at, look.marker, radius + swell, color);
    if (own != 0 && !alone) canvas.mark(at, render::Shape::disc, 0.55F * radius, own);
  }

  void particles() const {
    paint_markers(canvas, lane, look, alone, opacity, swell);
    if (lane.positions.size() > most_markers) return;
    for (std::size_t i = 0; i < lane.positions.size(); ++i) particle(i);
  }

  void arrows(std::span<const glm::vec3> values, double per_unit, const Pen& pen, const char* name) const {
    const std::size_t stride = values.size() / most_arrows + 1;
    for (std::size_t i = 0; i < values.size(); i += stride) {
      if (shape().fixed[i]) continue;
      const Vec3 tip = Vec3(lane.positions[i]) + per_unit * Vec3(values[i]);
      canvas.arrow(lane.positions[i], tip, pen);
      if (frame.focus == i && values[i] != glm::vec3(0)) canvas.label(tip, name, pen.color, Font::tiny, 3);
    }
  }

  /// Its name beside the focus particle or the leading marker; or, if none of it is in view, an arrow at the
  /// edge.
  void signpost(const std::string& name, Font font) const {
    const std::optional<std::size_t> marker =
        frame.focus ? std::nullopt : scene::leading_marker(*frame.scene);
    if (!marker && (!frame.focus || *frame.focus >= lane.positions.size())) return;
    const Camera& camera = canvas.camera();
    const Rect area = camera.area();
    Vec3 focus = marker ? lane.markers[*marker] : lane.positions[*frame.focus];
    // A blow-up soon passes the range of the picture's floats; the trace keeps doubles.
    const bool overflowed = !std::isfinite(glm::length(focus)) && !marker && frame.scene->emitters.empty();
    if (overflowed && !lane.trace.samples.empty()) focus = lane.trace.samples.back().position;
    if (area.contains(camera.to_screen(focus))) {
      const float clearance = (marker ? 8 : std::min(drawn_radius(*frame.focus), 60.0F)) + 7;
      canvas.keep_clear(Rect{camera.to_screen(focus), camera.to_screen(focus)}.grown(px(clearance - 7)));
      if (!alone) canvas.label(focus, name, look.color, font, clearance);
      return;
    }
    const std::size_t stride = lane.positions.size() / 200 + 1;
    for (std::size_t i = 0; lane.positions.size() > 8 && i < lane.positions.size(); i += stride) {
      if (!shape().fixed[i] && area.contains(camera.to_screen(lane.positions[i]))) return;
    }
    const glm::dvec2 away = camera.project(focus) - glm::dvec2(area.center());
    const glm::dvec2 half =
        glm::max(area.size() / 2.0F - glm::vec2(px(12), px(canvas.lane() ? 32 : 12)), 1.0F);
    const double outside = std::max(std::abs(away.x) / half.x, std::abs(away.y) / half.y);
    if (!std::isfinite(outside)) return;
    const glm::dvec2 tip = glm::dvec2(area.center()) + away / outside;
    const glm::dvec2 tail = tip - double{px(26)} * glm::normalize(away / outside);
    canvas.screen_arrow(tail, tip, {look.color, 3});
    const std::string distance =
        marker ? "out of view"
               : output::quantity_text(glm::distance(focus, camera.center()), frame.scene->view.length_unit) +
                     " away";
    canvas.screen_label((tail + tip) / 2.0, alone ? distance : name + ", " + distance, look.color, font, 18);
  }
};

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
      paint_scale_bar(canvas);
    if (options.labels) paint_axis_names(canvas, *scene, view);
    const std::size_t chosen =
        std::min(canvas.lane().value_or(options.selected.value_or(0)), frame.lanes.size() - 1);
    if (!view.landscape && !view.rectangles) field.paint(canvas, frame.lanes[chosen], clock);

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
    for (std::size_t i = 0; before != nullptr && i < before->lanes.size(); ++i) {
      LaneLook look = lane_look(before->lanes[i].style);
      look.color = mixed(theme().canvas, look.color, 0.4F);
      if (canvas.shows(i)) paint_trails(canvas, before->lanes[i], before->clock, view, look, 1.6F);
    }
    if (!view.reference || !frame.reference) return;
    paint_truth(canvas, frame, view, *frame.reference);
    for (const sim::LaneFrame& other : frame.other_references) paint_truth(canvas, frame, view, other);
  }

  void paint_truth(Canvas& canvas, const sim::Frame& frame, const scene::View& view,
                   const sim::LaneFrame& ghost) const {
    if (canvas.lane() && frame.lanes[*canvas.lane()].model != ghost.model) return;
    const LaneLook look{mixed(theme().canvas, theme().text, 0.2F), {}, render::Shape::ring};
    paint_trails(canvas, ghost, frame.clock, view, look, 6);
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
    for (std::size_t k = 0; k < order.size() && frame.clock > 0 && !options.close_up; ++k) {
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
    for (const LanePainter& painter : painters) {
      paint_trails(canvas, painter.lane, clock, view, painter.look, 2 + 0.8F * painter.swell,
                   painter.alone ? meshes.colored.get() : nullptr);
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

    cache_->paint_backdrop(canvas, frame, view, options);
    cache_->lab.paint(canvas, frame, view);
    paint_drawings(canvas, frame, view.drawings, DrawingLayer::under, options.labels);
    if (options.parts != nullptr) {
      for (const auto& underlay : options.parts->underlays) underlay(canvas);
    }
    cache_->paint_ghosts(canvas, frame, view, options.before);
    cache_->paint_lanes(canvas, frame, view, options);
    paint_drawings(canvas, frame, view.drawings, DrawingLayer::over, options.labels);
    const bool first_truth = !canvas.lane() || frame.lanes[*canvas.lane()].model == frame.lanes[0].model;
    if (options.labels && view.reference && frame.reference && first_truth)
      label_true_path(canvas, frame, view);
    if (options.parts != nullptr) {
      for (const auto& overlay : options.parts->overlays) overlay(canvas);
    }
    if (split && options.labels) {
      const Rect area = cameras[i].area();
      canvas.text({area.center().x, area.min.y + px(8)}, {0.5F, 0}, lane_name(frame, i),
                  lane_look(frame.lanes[i].style).color, Font::strong);
      if (view.orbit && !frame.shape->sheets.empty())
        paint_stretch_note(canvas, *frame.shape, frame.lanes[i]);
    }
    if (i == 0 && options.labels && Cache::shows_measure(frame, view))
      paint_cloth_key(canvas, view.cloth, cache_->cloth_scale);
    canvas.finish(list);
  }
}

}  // namespace phasebox::ui
