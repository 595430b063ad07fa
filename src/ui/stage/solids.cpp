#include "ui/stage/solids.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ui/stage/cloth_colors.hpp"

namespace phasebox::ui {
namespace {

using render::Solids;

/// A cloth has about this many checks across, however fine its mesh.
constexpr std::uint32_t checks_across = 10;

/// A shadow is blurred, so a finer cloth casts it with only this many of its cells across.
constexpr std::uint32_t shadow_cells_across = 64;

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

/// Places a sheet's many points as solid_place does, but by one matrix; with a ground, it places their
/// shadows.
struct SheetProjection {
  SheetProjection(const Camera& camera, std::optional<double> shadows_on) : matrix(camera.matrix()) {
    const Vec3 towards = camera.scale() * glm::cross(camera.right(), camera.up());
    for (int axis = 0; axis < 3; ++axis) matrix[axis].z = static_cast<float>(towards[axis]);
    matrix[3].z = static_cast<float>(-glm::dot(towards, camera.center()));
    if (!shadows_on) return;
    lowest = static_cast<float>(*shadows_on - 4 / camera.scale());
    matrix[3] += static_cast<float>(*shadows_on) * matrix[1];
    matrix[1] = glm::vec4(0);
  }

  /// False for a point that has no place.
  bool place(glm::vec3 point, glm::vec3& at) const {
    const glm::vec4 seen = matrix * glm::vec4(point, 1);
    const glm::vec3 place(glm::vec2(seen) / seen.w, seen.z);
    if (!(seen.w > 0.05F && point.y >= lowest &&
          std::abs(place.x) + std::abs(place.y) + std::abs(place.z) < 1e6F))
      return false;
    at = place;
    return true;
  }

  glm::mat4 matrix;
  float lowest = -std::numeric_limits<float>::infinity();
};

/// Adds every `stride`th of a sheet's vertices, and two triangles for each cell whose corners all have a
/// place.
void add_sheet(Solids& solids, const physics::Sheet& sheet, const sim::LaneFrame& lane, float longest,
               const SheetProjection& projection, std::uint32_t stride) {
  const std::uint32_t columns = (sheet.columns + stride - 2) / stride + 1;
  const std::uint32_t rows = (sheet.rows + stride - 2) / stride + 1;
  const auto first = static_cast<std::uint32_t>(solids.vertices.size());
  solids.vertices.resize(first + std::size_t{columns} * rows);
  const std::span<Solids::Vertex> vertices = std::span(solids.vertices).subspan(first);
  std::vector<char> placed(vertices.size());
  for (std::uint32_t j = 0, k = 0; j < rows; ++j) {
    const glm::vec3* row =
        &lane.positions[sheet.first + std::min(j * stride, sheet.rows - 1) * sheet.columns];
    for (std::uint32_t i = 0; i < columns; ++i, ++k)
      placed[k] = projection.place(row[std::min(i * stride, sheet.columns - 1)], vertices[k].at) ? 1 : 0;
  }
  const auto joined = [&, limit = longest * static_cast<float>(stride)](std::uint32_t a, std::uint32_t b) {
    const glm::vec2 edge = vertices[a].at - vertices[b].at;
    return placed[a] != 0 && placed[b] != 0 && glm::dot(edge, edge) < limit * limit;
  };
  std::size_t end = solids.triangles.size();
  solids.triangles.resize(end + 6 * vertices.size());
  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (!joined(a, b) || !joined(a, c)) return;
    solids.triangles[end++] = first + a;
    solids.triangles[end++] = first + b;
    solids.triangles[end++] = first + c;
  };
  for (std::uint32_t j = 0; j + 1 < rows; ++j) {
    for (std::uint32_t k = j * columns; k + 1 < (j + 1) * columns; ++k) {
      add_triangle(k, k + columns, k + 1);
      add_triangle(k + columns + 1, k + 1, k + columns);
    }
  }
  solids.triangles.resize(end);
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
  const auto row = [&](std::uint32_t j) { return &drawn.lane.positions[sheet.first + j * sheet.columns]; };
  // Lengths are counted in cells, so that their products fit a float in any units.
  const auto per_cell = static_cast<float>(1 / std::max(sheet.across, sheet.down));
  const glm::mat3 to_view =
      glm::transpose(glm::mat3(camera.right(), camera.up(), glm::cross(camera.right(), camera.up())));
  const float per_check = 1 / static_cast<float>(cells_to_a_check);
  for (std::uint32_t j = 0, k = 0; j < sheet.rows; ++j) {
    const glm::vec3 *above = row(std::max(j, 1U) - 1), *here = row(j),
                    *below = row(std::min(j + 1, sheet.rows - 1));
    for (std::uint32_t i = 0; i < sheet.columns; ++i, ++k) {
      const glm::vec3 along = here[std::min(i + 1, sheet.columns - 1)] - here[std::max(i, 1U) - 1];
      const glm::vec3 normal = glm::cross(per_cell * (below[i] - above[i]), per_cell * along);
      const float length = glm::length(normal);
      Solids::Vertex& vertex = vertices[k];
      vertex.normal =
          length > 0 && std::isfinite(length) ? to_view * normal * (1 / length) : glm::vec3(0, 0, 1);
      vertex.weave = glm::vec2(i, j) * per_check;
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
      add_sheet(shadows, sheet, drawn.lane, longest_edge(sheet, camera), {camera, ground},
                1 + std::max(sheet.columns, sheet.rows) / shadow_cells_across);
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
      add_sheet(bodies, sheet, drawn.lane, longest_edge(sheet, camera), {camera, std::nullopt}, 1);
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
