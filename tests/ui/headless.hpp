#pragma once
// The whole interface with no display and no OpenGL. Input goes straight to Dear ImGui, and controls are
// found by their labels (see ui::Named). It is cheap enough to try every scene, under the sanitizers too.

#include <imgui.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/context.hpp"
#include "ui/shell.hpp"
#include "ui/workspace.hpp"

namespace phasebox::ui {

struct HeadlessOptions {
  glm::vec2 size{1600, 1400};  ///< Tall enough that nothing needs scrolling to.
  float scale = 1;
  std::optional<std::filesystem::path> folder;  ///< The settings folder.
};

/// The run stands still unless it is told to go. Every action returns once the run has answered it.
class Headless {
 public:
  /// A built-in scene's name, or a path.
  explicit Headless(const std::string& scene, const HeadlessOptions& options = {});

  Workspace& ws() { return ws_; }
  const sim::Frame& frame() const { return ws_.run.frame(); }
  const Landmarks& landmarks() const { return context_.landmarks; }
  /// By its whole name or the last parts of it. Null if there is none.
  const Landmark* find(std::string_view name) const;
  /// Whether all of it can be seen without scrolling.
  bool in_sight(std::string_view name) const;

  void draw(int frames = 1);
  void run_until(double t);
  /// Draws until no work in the background is due to change the picture.
  void settle();
  void perform(std::string_view action);
  void click(std::string_view name) { click(area_of(name).center()); }
  void click(glm::vec2 at, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void drag(glm::vec2 from, glm::vec2 to);
  /// Drags a slider's knob to a share of its track.
  void slide(std::string_view name, float share);
  /// Replaces a field's text, and presses Enter unless told not to.
  void fill(std::string_view name, const std::string& text, bool enter = true);
  glm::vec2 place(Vec3 point) const { return ws_.viewer.cameras.at(0).to_screen(point); }

 private:
  Rect area_of(std::string_view name) const;
  void key(ImGuiKey key, bool with_ctrl = false);

  HeadlessOptions options_;
  Context context_{Context::Graphics::none};
  Workspace ws_;
  Shell shell_{ws_};
};

}  // namespace phasebox::ui
