#pragma once

// The real window on a virtual display. Input comes through the X server, as a user's does; controls are
// found by their labels (see ui::Named); and the run is read from inside.

#include <filesystem>
#include <optional>
#include <string>

#include "app/window.hpp"
#include "step/lane.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::test {

struct DriverOptions {
  glm::ivec2 size{1280, 720};
  double display_scale = 1;
  bool playing = false;
  std::optional<std::filesystem::path> folder;  ///< The settings folder.
  bool waits_for_run = true;  ///< Otherwise input goes on while a long rerun is under way, as a user's does.
  bool unfolded = true;       ///< Opens the sections of the controls, so that a test reaches them at once.
};

/// Every action returns once the window and the run have answered it. What cannot be done throws.
class Driver {
 public:
  /// A built-in scene's name, or a path.
  explicit Driver(const std::string& scene, const DriverOptions& options = {});

  app::Window& window() { return *window_; }
  ui::Workspace& ws() { return window_->workspace(); }
  const sim::Frame& frame() { return ws().run.frame(); }

  /// A lane's exact state, at the end of its last step.
  step::LaneState state(std::size_t lane);

  /// A control by its whole name, or by the last parts of it: "Lane 2/Remove", "Remove".
  bool has(std::string_view name);
  /// Whether any control's label or any paragraph holds these words.
  bool shows(std::string_view words);
  /// Scrolls to it if need be.
  ui::Rect find(std::string_view name);

  /// Where a point of the scene is drawn; in a split view, in this lane's picture.
  glm::vec2 place(Vec3 point, std::size_t lane = 0);

  void move(glm::vec2 to);
  void press(int button = 1);
  void release(int button = 1);
  void click(std::string_view name);
  void click(glm::vec2 at);
  void drag(glm::vec2 from, glm::vec2 to, int button = 1);
  /// Up for a positive number of notches.
  void wheel(int notches);

  /// Drags a slider's knob to a share of its track.
  void slide(std::string_view name, float share);

  /// As xdotool spells them, with spaces between: "ctrl+z", "Right Right Return".
  void keys(const std::string& chords);
  void type(const std::string& text);
  /// Replaces a field's text, and presses Enter unless told not to.
  void fill(std::string_view name, const std::string& text, bool enter = true);
  /// Runs an action from the list of commands.
  void command(const std::string& name);

  /// As from a file manager.
  void drop(const std::string& path);

  /// Presses Play, and waits for the pause that it has set at this time.
  void play_until(double t);
  /// Draws frames until the condition holds, for up to 30 seconds.
  void until(const std::function<bool()>& condition);

  void settle();
  void save_picture(const std::string& path);

 private:
  std::optional<ui::Landmark> landmark(std::string_view name);
  void send(std::vector<std::string> words);

  bool waits_for_run_;
  std::optional<app::Window> window_;
};

}  // namespace phasebox::test
