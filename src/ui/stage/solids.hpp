#pragma once

// What makes a 3-D view read as one: cloth as a lit surface, particles and round walls as shaded balls, and
// their shadows on the ground.

#include <span>

#include "scene/shapes.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// The level on which shadows fall: the scene's floor, or else one under all that this view shows.
double ground_level(std::span<const scene::Shape> shapes, const scene::View& view);

/// A grid that is no mere row is drawn as a surface, unless the view asks for its springs.
bool is_surface(const physics::Sheet& sheet, const scene::View& view);
bool in_a_surface(std::uint32_t particle, const sim::Shape& shape, const scene::View& view);

/// A spring or a rod within a surface, which is then not drawn.
bool is_thread(const sim::Shape::Link& link, const sim::Shape& shape, const scene::View& view);

struct SolidLane {
  const sim::LaneFrame& lane;
  Color color;
  const render::Mesh& own_colors;
  float least_radius;  ///< In points. 0 leaves the loose particles to be drawn as dots.
};

struct SolidScene {
  const sim::Shape& shape;
  const scene::View& view;
  std::span<const scene::Shape> walls;
  std::span<const SolidLane> lanes;
  double full_color;  ///< The strain or speed at the end of the scale of colours.
};

void paint_shadows(Canvas& canvas, const SolidScene& scene, double ground);
void paint_round_walls(Canvas& canvas, const SolidScene& scene);

/// Round walls hide what is behind them here, but are not drawn again: trails and springs lie in between.
void paint_bodies(Canvas& canvas, const SolidScene& scene, float opacity);

}  // namespace phasebox::ui
