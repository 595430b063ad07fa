#pragma once

#include <memory>

#include "ui/canvas.hpp"

namespace phasebox::ui {

// Up to these numbers, springs are coils and particles carry their lane's marker.
constexpr std::size_t most_coils = 40;
constexpr std::size_t most_bars = 200;  ///< Rods that are drawn one by one.
constexpr std::size_t most_markers = 64;
constexpr std::size_t most_arrows = 600;

/// Particles keep their own colours in `colored`, and take their lane's in `plain`.
struct Meshes {
  std::shared_ptr<const render::Mesh> colored;
  std::shared_ptr<const render::Mesh> plain;
};

Meshes meshes_of(const sim::Frame& frame, const scene::View& view);

/// Draws one lane on one canvas.
struct LanePainter {
  Canvas& canvas;
  const sim::Frame& frame;
  const sim::LaneFrame& lane;
  const Meshes& meshes;
  LaneLook look;
  bool alone;  ///< No other lane shares the canvas.
  float opacity = 1;
  const scene::View* deep = nullptr;  ///< The view, if its cloth and its particles are drawn as solids.
  float swell = 0;  ///< How much wider it is drawn, to show on both sides of lanes that lie on top of it.

  const sim::Shape& shape() const { return lane.own_shape ? *lane.own_shape : *frame.shape; }

  Vec3 end_of(std::uint32_t node) const;

  float true_radius(std::size_t i) const;

  bool collides() const { return !frame.scene->walls.empty() || frame.scene->contacts.particles; }

  /// Enlarged to be seen from the back row, unless its outline is where it collides.
  float drawn_radius(std::size_t i) const;

  /// In 3-D, specks stay dots: shading would only darken them.
  float least_ball_radius() const;
  void springs() const;
  void rods() const;
  void crowd() const;
  void particle(std::size_t i) const;
  void particles() const;
  void arrows(std::span<const glm::vec3> values, double per_unit, const Pen& pen, const char* name) const;

  /// Its name beside the focus particle or the leading marker; or, if none of it is in view, an arrow at the
  /// edge.
  void signpost(const std::string& name, Font font) const;
};

}  // namespace phasebox::ui
