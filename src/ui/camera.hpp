#pragma once

// The mapping between a scene and a rectangle of the window. A 3-D view has perspective, about the plane
// through its centre: there the scale is what it would be without.

#include <glm/ext/vector_double2.hpp>
#include <optional>

#include "render/picture.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

class Camera {
 public:
  Camera() = default;
  Camera(const scene::View& view, render::Rect area);

  render::Rect area() const { return area_; }
  Vec3 center() const { return center_; }
  Vec3 right() const { return right_; }
  Vec3 up() const { return up_; }

  /// Points of the window to a unit of the scene, at the centre's depth or at a point's.
  double scale() const { return scale_; }
  double scale_at(Vec3 point) const { return scale_ / remoteness(point); }

  /// How many times larger the scale is upwards than across: 1, unless the view is stretched.
  double stretch() const { return stretch_; }

  /// How far a point is in front of the centre, towards the viewer.
  double nearness(Vec3 point) const { return glm::dot(point - center_, glm::cross(right_, up_)); }

  /// False for a point that is behind the viewer, or nearly so.
  bool faces(Vec3 point) const { return remoteness(point) > least_remoteness; }

  /// In doubles, as a lane that has blown up lies beyond any float.
  glm::dvec2 project(Vec3 point) const;
  glm::vec2 to_screen(Vec3 point) const;

  /// The point under `screen` in the plane that faces the camera and passes through `through`.
  Vec3 to_world(glm::vec2 screen, Vec3 through = Vec3{0}) const;

  glm::mat4 matrix() const;

 private:
  static constexpr double least_remoteness = 0.05;

  /// A point's depth from the eye, as a share of the centre's.
  double remoteness(Vec3 point) const;

  render::Rect area_;
  Vec3 center_{0};
  Vec3 right_{1, 0, 0};
  Vec3 up_{0, 1, 0};
  double scale_ = 1;
  double stretch_ = 1;
  double convergence_ = 0;  ///< One over the distance to the eye; 0 is no perspective.
};

/// The part of a view that panning and zooming change.
struct CameraPlace {
  std::optional<Vec3> center;
  std::optional<double> width;
  std::optional<double> height;

  bool operator==(const CameraPlace&) const = default;
};

inline CameraPlace camera_place(const scene::View& view) { return {view.center, view.width, view.height}; }
void place_camera(scene::View& view, const CameraPlace& place);

/// Moves the picture with the mouse.
void pan(scene::View& view, const Camera& camera, glm::vec2 by);

/// Magnifies, keeping the point under `about` in its place.
void zoom(scene::View& view, const Camera& camera, glm::vec2 about, double factor);

/// Sets the view's centre and size to hold the sane lanes, their trails, the walls and the scenery. At the
/// start it holds where they are about to go.
void fit(scene::View& view, const sim::Frame& frame);

/// Where the stage is the space of the unknowns, widens the view as far as their curve has left it. If
/// `may_narrow`, it also closes in on a curve that has become tiny.
void follow_curve(scene::View& view, const sim::Frame& frame, bool may_narrow);
/// The view, with a centre, a size and a speed fitted where it has none.
scene::View completed(scene::View view, const sim::Frame& frame);

/// The lane's particle nearest to `screen`, if that is on it or within `reach` points of it.
std::optional<std::uint32_t> pick_particle(const Camera& camera, const sim::Frame& frame, std::size_t lane,
                                           glm::vec2 screen, float reach);

}  // namespace phasebox::ui
