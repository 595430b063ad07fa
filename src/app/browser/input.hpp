#pragma once

#include <emscripten/val.h>
#include <imgui.h>

#include <optional>

namespace phasebox::app {

/// Hands the page's mouse, fingers and keys to Dear ImGui. web/src/program.ts lists the events.
class BrowserInput {
 public:
  /// Ignores an event of any other kind.
  void take(const emscripten::val& event);

  /// After each frame. A finger does not hover over what its tap has opened.
  void follow_popups();

 private:
  void begin_drag(ImVec2 from, bool upright);
  void drag_to(ImVec2 to);

  /// A finger that is scrolling a panel.
  struct Scroll {
    ImGuiID panel;
    float anchor;  ///< The finger's height when the panel is at its top.
  };
  std::optional<Scroll> scroll_;
  ImGuiID popup_ = 0;
};

}  // namespace phasebox::app
