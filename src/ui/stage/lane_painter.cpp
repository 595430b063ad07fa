#include "ui/stage/lane_painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

#include "output/units.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "ui/stage/markers.hpp"
#include "ui/stage/profiles.hpp"
#include "ui/stage/solids.hpp"

namespace phasebox::ui {
namespace {

constexpr Color stretched_tint = 0xFF3C5AF0;
constexpr Color squeezed_tint = 0xFFF0A050;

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

}  // namespace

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

Vec3 LanePainter::end_of(std::uint32_t node) const {
  return node < lane.positions.size() ? lane.positions[node] : shape().anchors[node - lane.positions.size()];
}

float LanePainter::true_radius(std::size_t i) const {
  return static_cast<float>(std::min(shape().radii[i] * canvas.camera().scale() / px(1), 1e5));
}

float LanePainter::drawn_radius(std::size_t i) const {
  const std::size_t count = lane.positions.size();
  return std::max(true_radius(i), count > 8 || collides() ? 4.5F : count > 2 ? 7.0F : 9.5F);
}

float LanePainter::least_ball_radius() const {
  if (lane.positions.size() <= most_markers) return px(lane.positions.size() > 8 || collides() ? 4.5F : 9);
  const bool visible = true_radius(lane.positions.size() - 1) > 2.5F || !shape().sheets.empty();
  return visible ? px(2) : 0;
}

void LanePainter::springs() const {
  if (shape().links.size() > most_coils) return;
  for (const sim::Shape::Link& link : shape().links) {
    if (deep != nullptr && is_thread(link, shape(), *deep)) continue;
    const Color color = mixed(theme().canvas, look.color | 0xFF000000U, (alone ? 0.8F : 0.6F) * opacity);
    paint_coil(canvas, end_of(link.from), end_of(link.to), link.rest_length, color);
  }
}

void LanePainter::rods() const {
  // A rope has no mass and no shape of its own. Slack is shown as a sag of about the right length.
  const Vec3& gravity = frame.scene->world.gravity;
  const Vec3 down = gravity == Vec3(0) ? Vec3(0, -1, 0) : glm::normalize(gravity);
  for (const sim::Shape::Link& rope : shape().ropes) {
    const Vec3 from = end_of(rope.from);
    const Vec3 chord = end_of(rope.to) - from;
    const double slack =
        std::max(rope.rest_length - glm::length(chord) - frame.scene->contacts.threshold, 0.0);
    const double sag = 0.45 * std::sqrt(slack * (rope.rest_length + glm::length(chord)));
    std::array<Vec3, 25> points{};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double s = static_cast<double>(i) / (points.size() - 1);
      points[i] = from + s * chord + 4 * s * (1 - s) * sag * down;
    }
    canvas.polyline(points, {mixed(theme().canvas, look.color | 0xFF000000U, 0.85F * opacity), 1.6F});
  }
  if (shape().rods.size() > most_bars) return;
  const Pen pen{mixed(theme().canvas, look.color | 0xFF000000U, (alone ? 0.9F : 0.75F) * opacity),
                shape().rods.size() > most_coils ? 1.6F : 2.6F};
  for (const sim::Shape::Link& rod : shape().rods) {
    if (deep == nullptr || !is_thread(rod, shape(), *deep))
      canvas.line(end_of(rod.from), end_of(rod.to), pen);
  }
}

void LanePainter::crowd() const {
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

void LanePainter::particle(std::size_t i) const {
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
    // In the close-up of a step a ball can be larger than the picture, and would tint all of it.
    if (opacity == 1)
      canvas.mark(at, render::Shape::disc, radius, faded(own != 0 ? own : color, alone ? 0.85F : 0.35F));
    canvas.mark(at, render::Shape::ring, radius, color);
    if (!alone) canvas.mark(at, look.marker, std::min(0.45F * radius, 7.0F), color);
    return;
  }
  canvas.mark(at, look.marker, radius + swell + 1.5F, faded(theme().canvas, 0.8F * opacity));
  canvas.mark(at, look.marker, radius + swell, color);
  if (own != 0 && !alone) canvas.mark(at, render::Shape::disc, 0.55F * radius, own);
}

void LanePainter::particles() const {
  paint_markers(canvas, lane, look, alone, opacity, swell);
  paint_profiles(canvas, lane,
                 {{faded(look.color, opacity), look.dashes, look.marker}, 2.2F + 0.8F * swell, alone, true});
  if (lane.positions.size() > most_markers) return;
  for (std::size_t i = 0; i < lane.positions.size(); ++i) particle(i);
}

void LanePainter::arrows(std::span<const glm::vec3> values, double per_unit, const Pen& pen,
                         const char* name) const {
  const std::size_t stride = values.size() / most_arrows + 1;
  for (std::size_t i = 0; i < values.size(); i += stride) {
    if (shape().fixed[i]) continue;
    const Vec3 tip = Vec3(lane.positions[i]) + per_unit * Vec3(values[i]);
    canvas.arrow(lane.positions[i], tip, pen);
    if (frame.focus == i && values[i] != glm::vec3(0)) canvas.label(tip, name, pen.color, Font::tiny, 3);
  }
}

void LanePainter::signpost(const std::string& name, Font font) const {
  label_profiles(canvas, frame, static_cast<std::size_t>(&lane - frame.lanes.data()), alone, font);
  const std::optional<std::size_t> marker = frame.focus ? std::nullopt : scene::leading_marker(*frame.scene);
  if (!marker && (!frame.focus || *frame.focus >= lane.positions.size())) return;
  const Camera& camera = canvas.camera();
  const Rect area = camera.area();
  Vec3 focus = marker ? lane.markers[*marker] : lane.positions[*frame.focus];
  // A blow-up soon passes the range of the picture's floats; the trace keeps doubles.
  const bool overflowed = !std::isfinite(glm::length(focus)) && !marker && frame.scene->emitters.empty();
  if (overflowed && !lane.trace.samples.empty()) focus = lane.trace.samples.back().position;
  if (canvas.in_sight(camera.to_screen(focus))) {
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
  const glm::dvec2 half = glm::max(area.size() / 2.0F - glm::vec2(px(12), px(canvas.lane() ? 32 : 12)), 1.0F);
  const double outside = std::max(std::abs(away.x) / half.x, std::abs(away.y) / half.y);
  if (!std::isfinite(outside)) return;
  const glm::dvec2 to_edge = away / outside;
  const glm::dvec2 tip =
      glm::dvec2(area.center()) + to_edge * std::min(canvas.reach(area.center(), to_edge, px(12)), 1.0);
  const glm::dvec2 tail = tip - double{px(26)} * glm::normalize(to_edge);
  canvas.screen_arrow(tail, tip, {look.color, 3});
  const std::string distance =
      marker || outside <= 1 || outside > 1e4
          ? "out of view"
          : output::quantity_text(glm::distance(focus, camera.center()), frame.scene->view.length_unit) +
                " away";
  canvas.screen_label((tail + tip) / 2.0, alone ? distance : name + ", " + distance, look.color, font, 18);
}

}  // namespace phasebox::ui
