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
  /// `card` floats over its right side, and may be empty. Unless it is folded, the scene is framed to the
  /// left of it.
  void draw(Parts& parts, Run& run, Viewer& viewer, Notices& notices, const Playback& playback,
            Rect card = {}, bool folded = false);

  /// Of all that floats over the picture.
  void keep_labels_clear(Canvas& canvas) const;

 private:
  void move_camera(Viewer& viewer, const Camera& camera) const;
  void use_tool(Parts& parts, Run& run, Viewer& viewer, bool hovered, std::size_t pane);
  void draw_menu(const Parts& parts, const Run& run, const Viewer& viewer, std::size_t pane);

  Painter painter_;
  std::optional<Pointer> drag_;
  Pointer menu_at_;
  Rect tool_bar_;  ///< As last drawn.
  Rect banners_;
};

/// A column of icons in the top left corner of `area`. Returns what it covers.
Rect draw_tool_bar(const Parts& parts, Viewer& viewer, Rect area);

/// Drags a particle and throws it; elsewhere it pans or orbits, and a click in a flow starts a curve.
void install_grab_tool(Parts& parts, Run& run, Viewer& viewer);

/// Turns an orbit camera with the mouse.
void orbit(scene::View& view, glm::vec2 by);

}  // namespace phasebox::ui
