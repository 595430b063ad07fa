#include "ui/stage/solids.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ui/stage/cloth_colors.hpp"

namespace phasebox::ui {
namespace {

using render::Solids;

/// A cloth has about this many checks across, however fine its mesh.
constexpr std::uint32_t checks_across = 10;

/// More shadows than this are one grey smear.
constexpr std::size_t most_ball_shadows = 3000;

/// A point's place in the picture. Null if it is behind the viewer, or as far out as only a blow-up gets.
std::optional<glm::vec3> solid_place(const Camera& camera, Vec3 point) {
  const Vec3 place(camera.project(point), camera.nearness(point) * camera.scale());
  if (!camera.faces(point) || !(std::abs(place.x) + std::abs(place.y) + std::abs(place.z) < 1e6))
    return std::nullopt;
  return place;
}

/// Straight down on the ground. What is under the ground casts no shadow.
std::optional<glm::vec3> shadow_place(const Camera& camera, Vec3 point, double ground) {
  if (point.y < ground - 4 / camera.scale()) return std::nullopt;
  return solid_place(camera, {point.x, ground, point.z});
}

/// Adds a sheet's vertices, and two triangles for each cell whose corners all have a place.
template <class Place>
void add_sheet(Solids& solids, const physics::Sheet& sheet, const sim::LaneFrame& lane, float longest,
               const Place& place_of) {
  const auto first = static_cast<std::uint32_t>(solids.vertices.size());
  std::vector<bool> placed(std::size_t{sheet.columns} * sheet.rows);
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const std::optional<glm::vec3> place = place_of(lane.positions[sheet.first + k]);
    placed[k] = place.has_value();
    solids.vertices.push_back({.at = place.value_or(glm::vec3(0))});
  }
  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (!placed[a] || !placed[b] || !placed[c]) return;
    const auto near_first = [&](std::uint32_t other) {
      return glm::distance(glm::vec2(solids.vertices[first + a].at),
                           glm::vec2(solids.vertices[first + other].at)) < longest;
    };
    if (near_first(b) && near_first(c))
      solids.triangles.insert(solids.triangles.end(), {first + a, first + b, first + c});
  };
  for (std::uint32_t row = 0; row + 1 < sheet.rows; ++row) {
    for (std::uint32_t k = row * sheet.columns; k + 1 < (row + 1) * sheet.columns; ++k) {
      add_triangle(k, k + sheet.columns, k + 1);
      add_triangle(k + sheet.columns + 1, k + 1, k + sheet.columns);
    }
  }
}

/// The triangles of a cloth that has blown up would each fill the picture, and stall software OpenGL. So
/// those longer than this are left out, and the cloth is seen to tear.
float longest_edge(const physics::Sheet& sheet, const Camera& camera) {
  const double most_pixels = 2e7;
  const double at_rest = std::max(sheet.across, sheet.down) * camera.scale();
  return static_cast<float>(std::max(4 * at_rest, std::sqrt(most_pixels / sheet.columns / sheet.rows)));
}

/// The light theme's colours are dark enough for text, and shading would turn them to mud.
Color dye_of(Color color) {
  const ImVec4 dye = ImGui::ColorConvertU32ToFloat4(color);
  const float gain = std::max(1.0F, 0.9F / std::max({dye.x, dye.y, dye.z, 0.1F}));
  return ImGui::ColorConvertFloat4ToU32({gain * dye.x, gain * dye.y, gain * dye.z, dye.w});
}

void shade_sheet(std::span<Solids::Vertex> vertices, const physics::Sheet& sheet, const SolidLane& drawn,
                 const SolidScene& scene, const Camera& camera) {
  const scene::ClothLook look = scene.view.cloth;
  const std::vector<float> measures =
      look == scene::ClothLook::lane ? std::vector<float>() : cloth_measures(sheet, drawn.lane, look);
  const Color own = drawn.own_colors.nodes[sheet.first].color;
  const Color dye = own != 0 ? own : dye_of(drawn.color);
  const std::uint32_t cells_to_a_check = std::max(1U, std::max(sheet.columns, sheet.rows) / checks_across);
  const auto at = [&](std::uint32_t i, std::uint32_t j) {
    return Vec3(drawn.lane.positions[sheet.first + std::min(j, sheet.rows - 1) * sheet.columns +
                                     std::min(i, sheet.columns - 1)]);
  };
  const Vec3 towards = glm::cross(camera.right(), camera.up());
  for (std::uint32_t j = 0, k = 0; j < sheet.rows; ++j) {
    for (std::uint32_t i = 0; i < sheet.columns; ++i, ++k) {
      const Vec3 normal =
          glm::cross(at(i, j + 1) - at(i, std::max(j, 1U) - 1), at(i + 1, j) - at(std::max(i, 1U) - 1, j));
      const double length = glm::length(normal);
      Solids::Vertex& vertex = vertices[k];
      vertex.normal = length > 0 && std::isfinite(length)
                          ? Vec3(glm::dot(normal, camera.right()), glm::dot(normal, camera.up()),
                                 glm::dot(normal, towards)) /
                                length
                          : Vec3(0, 0, 1);
      vertex.weave = glm::vec2(i, j) / static_cast<float>(cells_to_a_check);
      vertex.color =
          !measures.empty() ? cloth_color(static_cast<float>(measures[k] / scene.full_color), look) : dye;
    }
  }
}

void add_ball(Solids& solids, const Camera& camera, Vec3 center, double radius, Color color) {
  const std::optional<glm::vec3> place = solid_place(camera, center);
  if (place && camera.area().grown(static_cast<float>(radius)).contains(*place))
    solids.balls.push_back({*place, static_cast<float>(std::min(radius, 1e5)), color});
}

void add_round_shadow(Solids& solids, const Camera& camera, Vec3 center, double radius, double ground) {
  const std::uint32_t corners = radius * camera.scale() > 20 ? 40 : 8;
  const auto first = static_cast<std::uint32_t>(solids.vertices.size());
  for (std::uint32_t i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    const auto place =
        shadow_place(camera, center + radius * Vec3(std::cos(angle), 0, std::sin(angle)), ground);
    if (!place) return;
    solids.vertices.push_back({.at = *place});
  }
  for (std::uint32_t i = 2; i < corners; ++i)
    solids.triangles.insert(solids.triangles.end(), {first, first + i - 1, first + i});
}

std::vector<scene::Ball> solid_balls(std::span<const scene::Shape> shapes) {
  std::vector<scene::Ball> balls;
  for (const scene::Shape& shape : shapes) {
    if (const auto* ball = std::get_if<scene::Ball>(&shape); ball != nullptr && !ball->hollow)
      balls.push_back(*ball);
  }
  return balls;
}

/// A pool of light, without which a shadow would be lost on a dark background.
void paint_lit_ground(Canvas& canvas, double ground) {
  const Camera& camera = canvas.camera();
  const Vec3 middle(camera.center().x, ground, camera.center().z);
  const double radius = 0.62 * std::min(camera.area().size().x, camera.area().size().y) / camera.scale();
  const Color light = mixed(theme().canvas, theme().text, theme().dark ? 0.2F : 0.07F);
  constexpr int pieces = 48;
  const auto rim = [&](int i) {
    const double angle = 2 * std::numbers::pi * i / pieces;
    return render::Corner{camera.to_screen(middle + radius * Vec3(std::cos(angle), 0, std::sin(angle))),
                          faded(light, 0)};
  };
  for (int i = 0; i < pieces; ++i) canvas.triangle({camera.to_screen(middle), light}, rim(i), rim(i + 1));
}

}  // namespace

double ground_level(std::span<const scene::Shape> shapes, const scene::View& view) {
  std::optional<double> floor;
  for (const scene::Shape& shape : shapes) {
    const auto* wall = std::get_if<scene::HalfSpace>(&shape);
    if (wall != nullptr && wall->normal.y > 0.9999)
      floor = std::max(floor.value_or(wall->point.y), wall->point.y);
  }
  if (floor) return *floor;
  // The plane y = 0 serves if it lies in the lower part of the view.
  const double size = view.height.value_or(view.width.value_or(4));
  const double middle = view.center.value_or(Vec3(0)).y;
  return middle > 0.3 * size && middle < 0.5 * size ? 0 : middle - 0.38 * size;
}

bool is_surface(const physics::Sheet& sheet, const scene::View& view) {
  return view.orbit && view.cloth != scene::ClothLook::springs && sheet.columns > 1 && sheet.rows > 1;
}

bool in_a_surface(std::uint32_t particle, const sim::Shape& shape, const scene::View& view) {
  return std::ranges::any_of(shape.sheets, [&](const physics::Sheet& sheet) {
    return particle - sheet.first < sheet.columns * sheet.rows && is_surface(sheet, view);
  });
}

bool is_thread(const sim::Shape::Link& link, const sim::Shape& shape, const scene::View& view) {
  return in_a_surface(link.from, shape, view) && in_a_surface(link.to, shape, view);
}

void paint_shadows(Canvas& canvas, const SolidScene& scene, double ground) {
  const Camera& camera = canvas.camera();
  if (!scene.view.shadows || scene.view.pitch <= 0 ||
      !solid_place(camera, {camera.center().x, ground, camera.center().z}))
    return;
  paint_lit_ground(canvas, ground);
  Solids shadows{.finish = Solids::Finish::shadow, .opacity = theme().dark ? 0.55F : 0.22F};
  for (const scene::Ball& ball : solid_balls(scene.walls))
    add_round_shadow(shadows, camera, ball.center, ball.radius, ground);
  for (const SolidLane& drawn : scene.lanes) {
    for (const physics::Sheet& sheet : scene.shape.sheets) {
      if (!is_surface(sheet, scene.view)) continue;
      add_sheet(shadows, sheet, drawn.lane, longest_edge(sheet, camera),
                [&](Vec3 point) { return shadow_place(camera, point, ground); });
    }
    const std::size_t count = drawn.lane.positions.size();
    for (std::uint32_t i = 0; i < count && count <= most_ball_shadows; ++i) {
      const double radius =
          std::max<double>(scene.shape.radii[i], std::max(drawn.least_radius, px(3)) / camera.scale());
      if (!in_a_surface(i, scene.shape, scene.view))
        add_round_shadow(shadows, camera, drawn.lane.positions[i], radius, ground);
    }
  }
  canvas.solids(std::move(shadows));
}

void paint_round_walls(Canvas& canvas, const SolidScene& scene) {
  Solids walls;
  for (const scene::Ball& ball : solid_balls(scene.walls))
    add_ball(walls, canvas.camera(), ball.center, ball.radius * canvas.camera().scale_at(ball.center),
             mixed(theme().wall, theme().canvas, 0.25F));
  canvas.solids(std::move(walls));
}

void paint_bodies(Canvas& canvas, const SolidScene& scene, float opacity) {
  const Camera& camera = canvas.camera();
  Solids bodies{.opacity = opacity};
  // A cloth's flat triangles cut a little into the ball that it lies on, and should be seen all the same.
  for (const scene::Ball& ball : solid_balls(scene.walls))
    add_ball(bodies, camera, ball.center, 0.95 * ball.radius * camera.scale_at(ball.center), 0);
  for (const SolidLane& drawn : scene.lanes) {
    for (const physics::Sheet& sheet : scene.shape.sheets) {
      if (!is_surface(sheet, scene.view)) continue;
      const std::size_t first = bodies.vertices.size();
      add_sheet(bodies, sheet, drawn.lane, longest_edge(sheet, camera),
                [&](Vec3 point) { return solid_place(camera, point); });
      shade_sheet(std::span(bodies.vertices).subspan(first), sheet, drawn, scene, camera);
    }
    for (std::uint32_t i = 0; i < drawn.lane.positions.size(); ++i) {
      const bool pin = scene.shape.fixed[i];
      if (!pin && (drawn.least_radius == 0 || in_a_surface(i, scene.shape, scene.view))) continue;
      const Vec3 center = drawn.lane.positions[i];
      const double least = (pin ? px(4.5F) : drawn.least_radius) / camera.scale();
      const Color own = drawn.own_colors.nodes[i].color;
      add_ball(bodies, camera, center,
               std::max<double>(scene.shape.radii[i], least) * camera.scale_at(center),
               own != 0 ? own
               : pin    ? theme().wall
                        : drawn.color);
    }
  }
  canvas.solids(std::move(bodies));
}

}  // namespace phasebox::ui
