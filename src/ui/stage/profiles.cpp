#include "ui/stage/profiles.hpp"

#include <algorithm>
#include <cmath>

#include "scene/profiles.hpp"
#include "ui/lanes.hpp"

namespace phasebox::ui {
namespace {

Vec3 point_of(const scene::Profile& profile, const sim::LaneFrame& lane, std::size_t i) {
  return {profile.places()[i], lane.variables[profile.first_slot + i], 0};
}

/// Of the elements that fall on one column of the screen, only the lowest and the highest show.
std::vector<glm::dvec2> outline_of(const Camera& camera, const scene::Profile& profile,
                                   const sim::LaneFrame& lane) {
  constexpr double far_outside = 1e5;
  std::vector<glm::dvec2> points;
  std::size_t in_column = 0;
  for (std::size_t i = 0; i < profile.variable->size(); ++i) {
    glm::dvec2 point = camera.project(point_of(profile, lane, i));
    point.y = std::clamp(point.y, -far_outside, far_outside);
    in_column = i > 0 && std::floor(point.x) == std::floor(points.back().x) ? in_column + 1 : 0;
    if (in_column < 2) {
      points.push_back(point);
      continue;
    }
    const auto [low, high] = std::minmax({points.end()[-2].y, points.back().y, point.y});
    const bool rising = points.back().y > points.end()[-2].y;
    points.end()[-2].y = rising ? low : high;
    points.back().y = rising ? high : low;
  }
  return points;
}

Color color_of_row(std::size_t row, std::size_t rows, const LaneLook& lane, bool alone) {
  return alone && rows > 1 ? lane_look(static_cast<int>(row)).color : lane.color;
}

}  // namespace

void paint_profiles(Canvas& canvas, const sim::LaneFrame& lane, const ProfileLook& look) {
  if (!scene::is_drawn_as_profiles(lane.model->scene())) return;
  const std::vector<scene::Profile> profiles = scene::profiles_of(lane.model->scene());
  for (std::size_t k = 0; k < profiles.size(); ++k) {
    const std::vector<glm::dvec2> points = outline_of(canvas.camera(), profiles[k], lane);
    const Color color = color_of_row(k, profiles.size(), look.lane, look.alone);
    canvas.screen_polyline(points, {color, look.width, look.lane.dashes});
    const double spacing =
        std::abs(points.back().x - points.front().x) / static_cast<double>(profiles[k].variable->size());
    if (!look.dots || (spacing < px(7) && points.size() > 1)) continue;
    const float radius = std::clamp(static_cast<float>(spacing) / px(4.5F), 2.4F, 5.0F);
    for (const glm::dvec2 point : points) canvas.screen_mark(point, look.lane.marker, radius, color);
  }
}

void label_profiles(Canvas& canvas, const sim::Frame& frame, std::size_t lane, bool alone, Font font) {
  const sim::LaneFrame& shown = frame.lanes[lane];
  if (!scene::is_drawn_as_profiles(shown.model->scene())) return;
  const std::vector<scene::Profile> profiles = scene::profiles_of(shown.model->scene());
  if (alone && profiles.size() == 1) return;
  for (std::size_t k = 0; k < profiles.size(); ++k) {
    const std::string& row = profiles[k].variable->name;
    const std::size_t turn = alone ? k : lane * profiles.size() + k;
    const std::size_t turns = profiles.size() * (alone ? 1 : frame.lanes.size());
    const Vec3 at = point_of(profiles[k], shown, (turn + 1) * profiles[k].variable->size() / (turns + 1));
    if (!canvas.camera().area().contains(canvas.camera().to_screen(at))) continue;
    canvas.label(at, alone ? row : lane_name(frame, lane) + (profiles.size() > 1 ? ": " + row : ""),
                 color_of_row(k, profiles.size(), lane_look(shown.style), alone), font, 10);
  }
}

}  // namespace phasebox::ui
