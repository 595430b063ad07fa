#include "ui/stage/nullclines.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "scene/edit/equation_lines.hpp"
#include "scene/variables.hpp"
#include "ui/stage/zeros.hpp"

namespace phasebox::ui {
namespace {

using analysis::Equilibrium;

Color ink_of(int axis) { return mixed(axis == 0 ? theme().warning : theme().accent, theme().text, 0.15F); }

/// As books draw them: full if stable, empty if not, and crossed if a saddle.
void paint_equilibrium(Canvas& canvas, Vec3 at, Equilibrium::Kind kind) {
  using enum Equilibrium::Kind;
  const render::Shape shape = kind == degenerate ? render::Shape::diamond : render::Shape::disc;
  canvas.mark(at, shape, 7, theme().text);
  if (kind == stable_node || kind == stable_spiral) return;
  canvas.mark(at, shape, 5.2F, theme().canvas);
  if (kind == saddle) canvas.mark(at, render::Shape::cross, 5, theme().text);
  if (kind == centre) canvas.mark(at, render::Shape::disc, 2, theme().text);
}

}  // namespace

bool has_nullclines(const scene::Scene& scene) {
  return (scene.flow || !scene::phase_axes(scene).empty()) && !analysis::PhaseField(scene).names().empty();
}

Nullclines::Nullclines(const scene::Scene& scene) : scene_(scene), field_(scene) {}

void Nullclines::paint(Canvas& canvas, const sim::LaneFrame& lane, double clock) {
  if (field_.names().size() == 1) {
    paint_nullcline(canvas, 1, [&](const Vec3& at) {
      field_.load(lane.variables, at.x);
      return field_.rates({at.y, 0}).x;
    });
  } else {
    field_.load(lane.variables, clock);
    for (const int axis : {0, 1})
      paint_nullcline(canvas, axis, [&](const Vec3& at) { return field_.rates(at)[axis]; });
  }
  if (field_.autonomous()) paint_equilibria(canvas, lane);
}

/// Ticks show which way the motion crosses it, so that the two differ by more than colour.
void Nullclines::paint_nullcline(Canvas& canvas, int axis,
                                 const std::function<double(const Vec3&)>& rate) const {
  constexpr std::size_t most_ticks = 300;
  const Camera& camera = canvas.camera();
  const Pen pen{ink_of(axis), 1.6F};
  const glm::dvec2 arm = axis == 0 ? glm::dvec2(0, px(4)) : glm::dvec2(px(4), 0);
  const Rect inner = camera.area().grown(-px(50));
  // The two names go towards the lower left and the right, away from the story's card and from each other.
  const glm::dvec2 goal =
      inner.min + inner.size() * (axis == 0 ? glm::vec2(0.3F, 0.8F) : glm::vec2(0.9F, 0.5F));
  std::vector<glm::dvec2> ticks;
  std::optional<glm::dvec2> named_at;
  for (const Line& piece : trace_zeros({.function = rate}, camera)) {
    canvas.polyline(piece.points, pen);
    const glm::dvec2 at = camera.project(piece.points.front());
    if (inner.contains(at) && (!named_at || glm::distance(at, goal) < glm::distance(*named_at, goal)))
      named_at = at;
    const auto is_near = [&](glm::dvec2 tick) { return glm::distance(tick, at) < px(26); };
    if (ticks.size() < most_ticks && std::ranges::none_of(ticks, is_near)) ticks.push_back(at);
  }
  for (const glm::dvec2 at : ticks) canvas.stroke(at - arm, at + arm, pen);
  const std::string& name = axis == 0 ? field_.names().front() : field_.names().back();
  if (named_at) canvas.screen_label(*named_at, scene::with_primes(name) + "' = 0", pen.color, Font::strong);
}

void Nullclines::paint_equilibria(Canvas& canvas, const sim::LaneFrame& lane) {
  constexpr std::size_t most_named = 12;
  const Camera& camera = canvas.camera();
  const Rect area = camera.area();
  const Vec3 low = camera.to_world({area.min.x, area.max.y});
  const Vec3 high = camera.to_world({area.max.x, area.min.y});
  const bool lone = field_.names().size() == 1;
  const analysis::PhaseBox box =
      lone ? analysis::PhaseBox{{low.y, -1}, {high.y, 1}} : analysis::PhaseBox{low, high};
  std::vector<double> constants = lane.variables;
  for (const scene::Unknown& unknown : scene::unknowns(scene_)) constants[unknown.slot] = 0;
  if (box != box_ || constants != constants_) equilibria_ = analysis::find_equilibria(field_, box);
  box_ = box;
  constants_ = std::move(constants);

  for (const Equilibrium& each : equilibria_) {
    const Vec3 at = lone ? Vec3(std::lerp(low.x, high.x, 0.7), each.state.x, 0) : Vec3(each.state, 0);
    if (each.isolated) paint_equilibrium(canvas, at, each.kind);
    if (equilibria_.size() <= most_named)
      canvas.label(at, std::string(each.isolated ? word_for(each.kind) : "equilibria all along"),
                   theme().text, Font::small, 11);
  }
}

}  // namespace phasebox::ui
