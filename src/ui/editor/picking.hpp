#pragma once

// Where the scene's things are on the screen, and which of them the mouse means.

#include <optional>
#include <vector>

#include "ui/canvas.hpp"
#include "ui/editor/editor.hpp"
#include "ui/stage/outlines.hpp"

namespace phasebox::ui {

/// The editor's scene as one lane shows it now, through one camera.
class Picker {
 public:
  Picker(const Editor& editor, const Camera& camera, std::size_t lane);

  /// A particle by its index in the editor's scene.
  std::optional<std::uint32_t> particle_at(glm::vec2 screen) const;
  std::optional<scene::Thing> thing_at(glm::vec2 screen) const;
  std::vector<scene::Thing> things_within(glm::vec2 corner, glm::vec2 opposite) const;

  Vec3 place_of(const scene::End& end) const;

  /// The corners of its link and its outline; failing those, a sample of its particles.
  std::vector<Vec3> points_of(scene::Thing thing) const;

  /// The point that it is dragged by.
  Vec3 grip_of(scene::Thing thing) const;

  /// The spacing of the snapping grid; with snapping off or Alt held, about a pixel.
  double step() const;
  Vec3 snapped(Vec3 point) const;

  void highlight(Canvas& canvas, scene::Thing thing, Color color) const;

 private:
  std::vector<Line> lines_of(scene::Thing thing) const;
  double distance_to(scene::Thing thing, glm::dvec2 screen) const;

  const Editor& editor_;
  const scene::Scene& scene_;
  const sim::Frame& frame_;
  Camera camera_;
  std::size_t lane_;
};

/// How near the mouse must be, in points.
float reach();

/// A velocity's arrow is the way that it goes in this long.
double arrow_seconds(const Run& run);

/// The things that have a place in the scene.
std::vector<scene::Thing> visible_things(const scene::Scene& scene);

}  // namespace phasebox::ui
