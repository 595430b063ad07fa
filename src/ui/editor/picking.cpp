#include "ui/editor/picking.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/round_step.hpp"
#include "plots/framing.hpp"
#include "ui/stage/outlines.hpp"

namespace phasebox::ui {
namespace {

using scene::Thing;

double distance_to_segment(glm::dvec2 point, glm::dvec2 from, glm::dvec2 to) {
  const glm::dvec2 along = to - from;
  const double squared = glm::dot(along, along);
  const double share = squared > 0 ? std::clamp(glm::dot(point - from, along) / squared, 0.0, 1.0) : 0;
  return glm::distance(point, from + share * along);
}

}  // namespace

float reach() { return px(8); }

double arrow_seconds(const Run& run) { return 0.25 * plots::suited_speed(run.frame()); }

std::vector<Thing> visible_things(const scene::Scene& scene) {
  std::vector<Thing> things = scene::things_of(scene);
  std::erase_if(things, [](Thing thing) {
    return thing.kind->makes.count == nullptr && thing.kind->link == nullptr &&
           thing.kind->outline == nullptr;
  });
  return things;
}

Picker::Picker(const Editor& editor, const Camera& camera, std::size_t lane)
    : editor_(editor),
      scene_(editor.scene()),
      frame_(editor.run.frame()),
      camera_(camera),
      lane_(std::min(lane, frame_.lanes.size() - 1)) {}

std::optional<std::uint32_t> Picker::particle_at(glm::vec2 screen) const {
  // By name, since the frame may be an edit behind, and also counts a flow's added tracers.
  const auto shown = pick_particle(camera_, frame_, lane_, screen, reach());
  return shown ? scene::find_particle(scene_, scene::particle_name(*frame_.scene, *shown)) : std::nullopt;
}

Vec3 Picker::place_of(const scene::End& end) const {
  if (!end.particle) return end.point;
  const std::size_t listed = scene_.particles.size();
  const std::size_t shown_listed = frame_.scene->particles.size();
  const std::size_t index = *end.particle;
  if (index < listed &&
      (index >= shown_listed || frame_.scene->particles[index].name != scene_.particles[index].name)) {
    return scene_.particles[index].position;
  }
  const std::size_t shown = index < listed ? index : index - listed + shown_listed;
  const auto& positions = frame_.lanes[lane_].positions;
  if (shown >= positions.size()) return Vec3{std::nan("")};
  // The frame has only floats.
  return index < listed && frame_.at_start() ? scene_.particles[index].position : Vec3(positions[shown]);
}

std::vector<Line> Picker::lines_of(Thing thing) const {
  std::vector<Line> lines;
  if (thing.kind->link != nullptr) {
    const scene::Link link = thing.kind->link(scene_, thing.index);
    lines.push_back({{place_of(link.from), place_of(link.to)}});
  }
  if (thing.kind->outline == nullptr) return lines;
  for (const scene::Shape& shape : thing.kind->outline(scene_, thing.index, frame_.clock))
    std::ranges::move(trace_shape(shape, camera_), std::back_inserter(lines));
  return lines;
}

std::vector<Vec3> Picker::points_of(Thing thing) const {
  std::vector<Vec3> points;
  for (const Line& line : lines_of(thing))
    points.insert(points.end(), line.points.begin(), line.points.end());
  if (!points.empty()) return points;
  const auto [first, count] = particles_of(scene_, thing);
  for (std::size_t i = 0; i < count; i += 1 + count / 400) {
    points.push_back(place_of({.particle = static_cast<std::uint32_t>(first + i)}));
  }
  return points;
}

Vec3 Picker::grip_of(Thing thing) const {
  if (thing.kind->outline == nullptr) return points_of(thing).front();
  return extent_of(thing.kind->outline(scene_, thing.index, frame_.clock).front()).front().center;
}

double Picker::distance_to(Thing thing, glm::dvec2 screen) const {
  double nearest = HUGE_VAL;
  for (const auto& [points, width] : lines_of(thing)) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3 next = points[std::min(i + 1, points.size() - 1)];
      const double distance = distance_to_segment(screen, camera_.project(points[i]), camera_.project(next));
      nearest = std::min(nearest, distance - width / 2 * camera_.scale());
    }
  }
  return nearest;
}

std::optional<Thing> Picker::thing_at(glm::vec2 screen) const {
  if (const auto particle = particle_at(screen)) return owner_of(scene_, *particle);
  std::optional<Thing> best;
  double nearest = reach();
  for (const scene::Kind& kind : kinds_of(scene_)) {
    if (kind.link == nullptr && kind.outline == nullptr) continue;
    for (std::size_t i = 0; i < kind.list.count(scene_); ++i) {
      const double distance = distance_to({&kind, i}, screen);
      if (!(distance < nearest)) continue;
      nearest = distance;
      best = Thing{&kind, i};
    }
  }
  return best;
}

std::vector<Thing> Picker::things_within(glm::vec2 corner, glm::vec2 opposite) const {
  const glm::dvec2 low = glm::min(corner, opposite);
  const glm::dvec2 high = glm::max(corner, opposite);
  const auto inside = [&](Vec3 point) {
    const glm::dvec2 at = camera_.project(point);
    return glm::clamp(at, low, high) == at;
  };
  std::vector<Thing> things = visible_things(scene_);
  std::erase_if(things, [&](Thing thing) {
    const std::vector<Vec3> points = points_of(thing);
    return points.empty() || !std::all_of(points.begin(), points.end(), inside);
  });
  return things;
}

double Picker::step() const {
  const bool snaps = editor_.snapping && !ImGui::GetIO().KeyAlt;
  return base::round_step((snaps ? px(7) : 0.5) / camera_.scale());
}

Vec3 Picker::snapped(Vec3 point) const {
  const double spacing = step();
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = scene::without_noise(std::round(point[axis] / spacing) * spacing);
  return point;
}

void Picker::highlight(Canvas& canvas, Thing thing, Color color) const {
  const std::vector<Line> lines = lines_of(thing);
  if (!lines.empty() && lines.front().points.size() > 1) {
    for (const Line& line : lines) canvas.polyline(line.points, {faded(color, 0.4F), 9});
    return;
  }
  const std::vector<Vec3> points = points_of(thing);
  const bool is_particle = thing.kind->named == scene::Named::particle;
  const double radius = is_particle ? scene_.particles[thing.index].radius * camera_.scale() / px(1) : 0;
  const float ring = points.size() > 1 ? 7 : static_cast<float>(std::clamp(radius + 6, 13.0, 2000.0));
  for (const Vec3& point : points) canvas.mark(point, render::Shape::ring, ring, color);
}

}  // namespace phasebox::ui
