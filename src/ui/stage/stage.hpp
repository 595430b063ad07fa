#pragma once

#include "ui/stage/painter.hpp"
#include "ui/workspace.hpp"

namespace phasebox::ui {

/// The middle of the window: the scene, the mouse on it, the tools and the notices.
class Stage {
 public:
  void draw(Workspace& ws);

 private:
  void move_camera(Workspace& ws, const Camera& camera) const;
  void use_tool(Workspace& ws, bool hovered, std::size_t pane);

  Painter painter_;
  std::optional<Pointer> drag_;
};

/// Drags a particle and throws it; elsewhere it pans or orbits, and a click in a flow starts a curve.
void install_grab_tool(Workspace& ws);

/// Turns an orbit camera with the mouse.
void orbit(scene::View& view, glm::vec2 by);

}  // namespace phasebox::ui
