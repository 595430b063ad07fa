#include "ui/stage/backdrop.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/overloaded.hpp"
#include "output/scale.hpp"
#include "output/units.hpp"
#include "ui/stage/outlines.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Calls visit(value) for each multiple of `spacing` between two values.
template <class Visit>
void each_multiple(double from, double to, double spacing, const Visit& visit) {
  const double first = std::ceil(from / spacing);
  for (int i = 0; i < 400 && (first + i) * spacing <= to; ++i) visit((first + i) * spacing);
}

double reach_of(const Camera& camera) { return glm::length(camera.area().size()) / camera.scale(); }

void paint_flat_grid(Canvas& canvas, std::string_view length_unit, bool numbers) {
  const Camera& camera = canvas.camera();
  const Rect area = camera.area();
  const Vec3 low = camera.to_world({area.min.x, area.max.y});
  const Vec3 high = camera.to_world({area.max.x, area.min.y});
  const output::Unit unit = output::suited_unit(length_unit, glm::distance(low, high) / 2);
  const auto label = [&](double value) {
    return output::with_unit(output::plain_number(value / unit.size, 7), unit);
  };
  // Numbers with a power of ten or a unit need more room than 0.5 does.
  const double usual = px(62) / camera.scale() / unit.size;
  const bool long_labels = usual < 1e-3 || usual > 1e4 || unit.name.size() > 2;
  const double spacing = unit.size * output::round_step(long_labels ? 1.4 * usual : usual);
  const Color ink = faintest(theme().muted, 4.5F);
  const auto color = [](double value) { return value == 0 ? theme().border : theme().grid; };
  const float thick = std::max(1.0F, std::floor(px(1)));
  each_multiple(low.x, high.x, spacing, [&](double x) {
    const float at = std::round(camera.to_screen({x, 0, 0}).x - thick / 2);
    canvas.box({{at, area.min.y}, {at + thick, area.max.y}}, color(x));
    if (numbers && at > area.min.x + px(44) && at < area.max.x - px(24)) {
      canvas.text({at, area.max.y - px(4)}, {0.5F, 1}, label(x), ink, Font::tiny);
    }
  });
  each_multiple(low.y, high.y,
                camera.stretch() == 1 ? spacing : unit.size * output::round_step(usual / camera.stretch()),
                [&](double y) {
                  const float at = std::round(camera.to_screen({0, y, 0}).y - thick / 2);
                  canvas.box({{area.min.x, at}, {area.max.x, at + thick}}, color(y));
                  if (numbers && at > area.min.y + px(14) && at < area.max.y - px(26)) {
                    // Where a card covers the right edge, the numbers go round it.
                    const double shown = std::min<double>(canvas.reach({area.center().x, at}, {1, 0}, px(8)),
                                                          area.size().x / 2 - px(6));
                    canvas.text({area.center().x + shown, at}, {1, 0.5F}, label(y), ink, Font::tiny);
                  }
                });
}

/// A level patch of floor under the middle of the view, which shows how the camera is turned.
void paint_ground(Canvas& canvas, double level, bool numbers) {
  const Camera& camera = canvas.camera();
  const double spacing = output::round_step(px(44) / camera.scale());
  const glm::vec2 size = camera.area().size();
  const int lines = std::max(2, static_cast<int>(0.5 * std::min(size.x, size.y) / camera.scale() / spacing));
  const double half = lines * spacing;
  const Vec3 middle =
      spacing * Vec3(std::round(camera.center().x / spacing), 0, std::round(camera.center().z / spacing)) +
      Vec3(0, level, 0);
  const Pen pen{faded(theme().muted, 0.16F), 1};
  for (int i = -lines; i <= lines && camera.faces(middle); ++i) {
    canvas.line(middle + Vec3(i * spacing, 0, -half), middle + Vec3(i * spacing, 0, half), pen);
    canvas.line(middle + Vec3(-half, 0, i * spacing), middle + Vec3(half, 0, i * spacing), pen);
  }
  if (!numbers) return;
  const glm::dvec2 origin = camera.area().max - glm::vec2(px(56), px(86));
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 along = double{px(30)} * glm::dvec2(camera.right()[axis], -camera.up()[axis]);
    canvas.screen_arrow(origin, origin + along, {theme().muted, 1.2F});
    canvas.text(origin + 1.3 * along, {0.5F, 0.5F}, std::string(1, "xyz"[axis]), theme().muted);
  }
}

/// The part of a line, as distances along it, that none of the other half-spaces buries.
glm::dvec2 exposed_part(Vec3 start, Vec3 along, double reach, const scene::HalfSpace& own,
                        std::span<const scene::HalfSpace> walls) {
  glm::dvec2 part(-reach, reach);
  for (const scene::HalfSpace& wall : walls.first(std::min<std::size_t>(walls.size(), 100))) {
    const double slope = &wall != &own ? glm::dot(along, wall.normal) : 0;
    if (std::abs(slope) < 1e-9) continue;
    const double crossing = glm::dot(wall.point - start, wall.normal) / slope;
    part = slope > 0 ? glm::dvec2(std::max(part.x, crossing), part.y)
                     : glm::dvec2(part.x, std::min(part.y, crossing));
  }
  return part;
}

void paint_half_space(Canvas& canvas, const scene::HalfSpace& wall, std::span<const scene::HalfSpace> walls) {
  const Camera& camera = canvas.camera();
  const Vec3 flat(wall.normal.x, wall.normal.y, 0);
  if (glm::length(flat) < 1e-9) return;  // It faces the camera.
  const Vec3 normal = glm::normalize(flat);
  const Vec3 along(-normal.y, normal.x, 0);
  const Vec3 middle(camera.center().x, camera.center().y, 0);
  const double height = glm::dot(middle - wall.point, wall.normal) / glm::length(flat);
  const double reach = reach_of(camera);
  const Vec3 foot = middle - std::clamp(height, -reach, reach) * normal;
  const std::array outline{foot - reach * along, foot + reach * along, foot + reach * (along - 2.0 * normal),
                           foot - reach * (along + 2.0 * normal)};
  canvas.fill(outline, mixed(theme().canvas, theme().wall, 0.1F));
  const glm::dvec2 part = exposed_part(foot, along, reach / 2, wall, walls);
  if (part.x > part.y) return;
  const double pitch = px(13) / camera.scale();
  const double offset = glm::dot(foot, along);
  each_multiple(offset + part.x, offset + part.y, pitch, [&](double place) {
    const Vec3 start = foot + (place - offset) * along;
    canvas.line(start, start + 0.7 * pitch * (along - normal), {faded(theme().wall, 0.35F), 1});
  });
  const Vec3 inset = px(1) / camera.scale() * normal;
  canvas.line(foot + part.x * along - inset, foot + part.y * along - inset, {theme().wall, 2});
}

void paint_pane(Canvas& canvas, Vec3 middle, Vec3 across, Vec3 deep) {
  const std::array outline{middle - across - deep, middle + across - deep, middle + across + deep,
                           middle - across + deep, middle - across - deep};
  canvas.fill(std::span(outline).first(4), faded(theme().wall, 0.1F));
  canvas.polyline(outline, {faded(theme().wall, 0.6F), 1.2F});
}

/// Walls have no end along z, so a part as deep as the view stands for each.
double half_depth(const Canvas& canvas) { return 0.24 * reach_of(canvas.camera()); }

void paint_half_space_in_depth(Canvas& canvas, const scene::HalfSpace& wall) {
  const Vec3 center = canvas.camera().center();
  const Vec3 normal = wall.normal;
  const Vec3 across =
      half_depth(canvas) *
      glm::normalize(glm::cross(normal, std::abs(normal.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(0, 1, 0)));
  paint_pane(canvas, center - glm::dot(center - wall.point, normal) * normal, across,
             glm::cross(normal, across));
}

void paint_bar(Canvas& canvas, const scene::Bar& bar, bool orbit) {
  if (orbit) {
    const Vec3 middle = (bar.from + bar.to) / 2.0;
    paint_pane(canvas, {middle.x, middle.y, canvas.camera().center().z}, bar.to - middle,
               {0, 0, half_depth(canvas)});
    return;
  }
  const auto width = static_cast<float>(std::min(bar.thickness * canvas.camera().scale() / px(1), 1e5));
  const Color color = width > 9 ? mixed(theme().wall, theme().canvas, 0.35F) : theme().wall;
  canvas.line(bar.from, bar.to, {color, std::max(width, 2.5F)});
}

void paint_ball(Canvas& canvas, const scene::Ball& ball) {
  const std::vector<Vec3> rim = trace_shape(ball, canvas.camera()).front().points;
  if (!ball.hollow)
    canvas.fill(std::span(rim).first(rim.size() - 1), mixed(theme().canvas, theme().wall, 0.18F));
  canvas.polyline(rim, {theme().wall, 2.5F});
}

void paint_scenery(Canvas& canvas, const scene::Scenery& item, bool labels) {
  Color color = item.color ? from_rgb(*item.color) : theme().muted;
  if (!item.text.empty()) {
    if (item.color && !theme().dark) color = mixed(color, theme().text, 0.25F);
    if (labels) canvas.text(canvas.camera().to_screen(item.points[0]), {0.5F, 0.5F}, item.text, color);
    return;
  }
  if (item.points.size() == 1) canvas.mark(item.points[0], render::Shape::disc, 4, color);
  const Pen pen{mixed(theme().canvas, color, 0.75F), 1.5F};
  if (item.filled) {
    canvas.fill(item.points, faded(color, 0.18F));
    canvas.line(item.points.back(), item.points.front(), pen);
  }
  canvas.polyline(item.points, pen);
}

}  // namespace

void paint_grid(Canvas& canvas, const scene::View& view, double ground, bool numbers) {
  if (view.orbit) {
    paint_ground(canvas, ground, numbers);
  } else {
    paint_flat_grid(canvas, view.length_unit, numbers);
  }
}

void paint_scale_bar(Canvas& canvas, const std::string& unit) {
  const Camera& camera = canvas.camera();
  const double length = output::round_step(px(56) / camera.scale());
  const glm::dvec2 right = camera.area().max - glm::vec2(px(22), px(16));
  const glm::dvec2 left = right - glm::dvec2(length * camera.scale(), 0);
  const Pen pen{theme().muted, 1.4F};
  canvas.stroke(left, right, pen);
  for (const glm::dvec2 end : {left, right}) canvas.stroke(end, end - glm::dvec2(0, px(5)), pen);
  canvas.text((left + right) / 2.0 - glm::dvec2(0, px(4)), {0.5F, 1}, output::quantity_text(length, unit),
              theme().muted);
}

void paint_field(Canvas& canvas, const std::function<Vec3(Vec3)>& velocity) {
  const Camera& camera = canvas.camera();
  const double spacing = output::round_step(px(52) / camera.scale()) / 2;
  const glm::dvec2 half = glm::dvec2(camera.area().size()) / (2 * camera.scale());
  // The arrows are laid out, and their lengths compared, as they look in a stretched view.
  const Vec3 stretch(1, camera.stretch(), 1);
  const Vec3 center = stretch * camera.center();
  const glm::dvec2 middle(glm::dot(center, camera.right()), glm::dot(center, camera.up()));
  const Vec3 origin = center - middle.x * camera.right() - middle.y * camera.up();
  std::vector<std::pair<Vec3, Vec3>> arrows;
  std::vector<double> speeds;
  // The arrows keep clear of the grid's numbers, at the right and the foot.
  const glm::dvec2 numbers = glm::dvec2(px(30), px(22)) / camera.scale() + 0.36 * spacing;
  each_multiple(middle.x - half.x, middle.x + half.x - numbers.x, spacing, [&](double x) {
    each_multiple(middle.y - half.y + numbers.y, middle.y + half.y, spacing, [&](double y) {
      const Vec3 at = origin + x * camera.right() + y * camera.up();
      const Vec3 value = stretch * velocity(at / stretch);
      const double speed = glm::length(value);
      if (!std::isfinite(speed) || speed == 0) return;
      arrows.emplace_back(at, value);
      speeds.push_back(speed);
    });
  });
  if (speeds.empty()) return;
  // Lengths go as the root of the speed, and ignore the fastest tenth, so that a pole does not hide the rest.
  const auto fast = speeds.begin() + static_cast<std::ptrdiff_t>(speeds.size() * 9 / 10);
  std::nth_element(speeds.begin(), fast, speeds.end());
  for (const auto& [at, value] : arrows) {
    const double strength = std::sqrt(std::min(glm::length(value) / *fast, 1.0));
    const Vec3 arm = 0.36 * spacing * strength * glm::normalize(value);
    const Color color = mixed(theme().canvas, theme().muted, static_cast<float>(0.25 + 0.25 * strength));
    canvas.arrow((at - arm) / stretch, (at + arm) / stretch, {color, 1.1F});
  }
}

void paint_shapes(Canvas& canvas, std::span<const scene::Shape> shapes, bool orbit, bool labels) {
  // Drawings lie at the back, then the half-spaces, which bury each other's edges.
  std::vector<scene::HalfSpace> half_spaces;
  for (const scene::Shape& shape : shapes) {
    if (const auto* scenery = std::get_if<scene::Scenery>(&shape)) paint_scenery(canvas, *scenery, labels);
    if (const auto* half = std::get_if<scene::HalfSpace>(&shape)) half_spaces.push_back(*half);
  }
  for (const scene::HalfSpace& half : half_spaces) {
    if (orbit) paint_half_space_in_depth(canvas, half);
    if (!orbit) paint_half_space(canvas, half, half_spaces);
  }
  std::set<std::pair<std::string, double>> traced;
  const base::Overloaded paint{
      [&](const scene::Bar& bar) { paint_bar(canvas, bar, orbit); },
      [&](const scene::Ball& ball) {
        if (!orbit || ball.hollow) paint_ball(canvas, ball);  // A solid one is shaded, in solids.cpp.
      },
      [&](const scene::Spot& spot) { canvas.mark(spot.at, render::Shape::ring, 8, theme().wall); },
      [&](const scene::ZeroSet& set) {
        if (!traced.emplace(set.formula, set.near.z).second) return;
        for (const Line& piece : trace_shape(set, canvas.camera()))
          canvas.polyline(piece.points, {mixed(theme().wall, theme().canvas, 0.3F), 2.5F});
      },
      [](const scene::HalfSpace&) {},
      [](const scene::Scenery&) {}};
  for (const scene::Shape& shape : shapes) std::visit(paint, shape);
}

}  // namespace phasebox::ui
