#pragma once

#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/playback.hpp"
#include "ui/run.hpp"
#include "ui/stage/painter.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// The middle of the window: the scene, the mouse on it, the tools and the notices.
class Viewport {
 public:
  void draw(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Playback& playback);

 private:
  void move_camera(Viewer& viewer, const Camera& camera) const;
  void use_tool(Parts& parts, Run& run, Viewer& viewer, bool hovered, std::size_t pane);

  Painter painter_;
  std::optional<Pointer> drag_;
};

/// Drags a particle and throws it; elsewhere it pans or orbits, and a click in a flow starts a curve.
void install_grab_tool(Parts& parts, Run& run, Viewer& viewer);

/// Turns an orbit camera with the mouse.
void orbit(scene::View& view, glm::vec2 by);

}  // namespace phasebox::ui
