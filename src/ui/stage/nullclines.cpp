#include "ui/stage/nullclines.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "scene/edit/equation_lines.hpp"
#include "scene/variables.hpp"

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
  return !scene::stage_field(scene).axes.empty() && !analysis::PhaseField(scene).names().empty();
}

Nullclines::Nullclines(const scene::Scene& scene) : scene_(scene), field_(scene) {}

void Nullclines::paint(Canvas& canvas, const sim::LaneFrame& lane, double clock) {
  constexpr std::size_t most_named = 12;
  const Camera& camera = canvas.camera();
  const Rect area = camera.area();
  const bool moves = !field_.autonomous() && field_.names().size() == 2;
  Question question{{camera.to_world({area.min.x, area.max.y}), camera.to_world({area.max.x, area.min.y})},
                    area.size(),
                    lane.variables,
                    moves ? clock : 0};
  for (const scene::Unknown& unknown : scene::unknowns(scene_)) question.constants[unknown.slot] = 0;
  if (std::exchange(asked_, question) != question) find(camera);

  for (const int axis : {0, 1}) paint_nullcline(canvas, axis);
  for (const Equilibrium& each : equilibria_) {
    if (each.isolated) paint_equilibrium(canvas, place_of(each), each.kind);
    if (equilibria_.size() > most_named) continue;
    canvas.label(place_of(each), std::string(each.isolated ? word_for(each.kind) : "equilibria all along"),
                 theme().text, Font::small, 11);
  }
}

void Nullclines::find(const Camera& camera) {
  // A population's nullcline crosses itself, which coarse cells show as a kink.
  const double cell = field_.autonomous() ? 3 : 9;
  analysis::PhaseBox box = asked_.seen;
  field_.load(asked_.constants, asked_.t);
  if (field_.names().size() == 1) {
    box = {{box.low.y, -1}, {box.high.y, 1}};
    const auto rate = [&](const Vec3& at) {
      field_.load(asked_.constants, at.x);
      return field_.rates({at.y, 0}).x;
    };
    curves_[1] = trace_zeros({.function = rate}, camera);
  } else {
    curves_[0] = trace_zeros({.function = [&](const Vec3& at) { return field_.rates(at).x; }}, camera, cell);
    curves_[1] = trace_zeros({.function = [&](const Vec3& at) { return field_.rates(at).y; }}, camera, cell);
  }
  if (field_.autonomous()) equilibria_ = analysis::find_equilibria(field_, box);
}

/// A lone unknown's is a level line, which is marked part of the way along.
Vec3 Nullclines::place_of(const Equilibrium& equilibrium) const {
  if (field_.names().size() == 2) return {equilibrium.state, 0};
  return {std::lerp(asked_.seen.low.x, asked_.seen.high.x, 0.6), equilibrium.state.x, 0};
}

/// Ticks show which way the motion crosses it, so that the two differ by more than colour.
void Nullclines::paint_nullcline(Canvas& canvas, int axis) const {
  const Camera& camera = canvas.camera();
  const Pen pen{ink_of(axis), 1.6F};
  const glm::dvec2 arm = axis == 0 ? glm::dvec2(0, px(4)) : glm::dvec2(px(4), 0);
  const Rect inner = camera.area().grown(-px(50));
  // The two names go towards opposite sides, clear of the equilibria.
  const glm::dvec2 goal =
      inner.min + inner.size() * (axis == 0 ? glm::vec2(0.1F, 0.5F) : glm::vec2(0.6F, 0.6F));
  constexpr std::size_t most_ticks = 300;
  std::vector<glm::dvec2> ticks;
  std::optional<glm::dvec2> named_at;
  for (const Line& piece : curves_[static_cast<std::size_t>(axis)]) {
    canvas.polyline(piece.points, pen);
    const glm::dvec2 at = camera.project(piece.points.front());
    const auto is_near = [&](glm::dvec2 tick) { return glm::distance(tick, at) < px(26); };
    if (ticks.size() == most_ticks || std::any_of(ticks.rbegin(), ticks.rend(), is_near)) continue;
    ticks.push_back(at);
    canvas.stroke(at - arm, at + arm, pen);
    const auto is_beside = [&](const Equilibrium& each) {
      return glm::distance(camera.project(place_of(each)), at) < px(70);
    };
    const bool better = !named_at || glm::distance(at, goal) < glm::distance(*named_at, goal);
    if (better && inner.contains(at) && std::ranges::none_of(equilibria_, is_beside)) named_at = at;
  }
  const std::string& name = axis == 0 ? field_.names().front() : field_.names().back();
  if (named_at) canvas.screen_label(*named_at, scene::with_primes(name) + "' = 0", pen.color, Font::strong);
}

}  // namespace phasebox::ui
