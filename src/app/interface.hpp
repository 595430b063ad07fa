#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>

#include "ui/context.hpp"
#include "ui/shell.hpp"

namespace phasebox::app {

/// What the desktop's window and the web page have in common: all that is on the screen, and when it must be
/// drawn again. They give Dear ImGui its input and its size, and show what it has laid out.
class Interface {
 public:
  using Clock = std::chrono::steady_clock;

  /// OpenGL must be ready. `wake` and `folder` are as for ui::Workspace.
  Interface(const sim::Setup& setup, std::function<void()> wake, std::optional<std::filesystem::path> folder);

  void note_input();
  /// Something has happened in the background.
  void note_news();

  /// How long the next frame can wait, if neither comes.
  std::chrono::milliseconds rest() const;

  /// False if the frame is like the last, and need not be shown.
  bool lay_out(float display_scale);

  Clock::time_point last_frame() const { return last_frame_; }
  Clock::duration since_input() const { return Clock::now() - last_input_; }

  /// Writes the settings that have changed.
  void keep_settings();
  /// For a setting that holds for this visit alone.
  void forget_changed_settings() { kept_ = workspace.settings; }

  ui::Context context;
  ui::Workspace workspace;

 private:
  bool lately_touched() const;

  ui::Shell shell_;
  std::optional<std::filesystem::path> folder_;
  ui::Settings kept_;
  Clock::time_point last_frame_ = Clock::now();
  Clock::time_point last_input_ = Clock::now();
  bool was_playing_ = false;
  int frames_due_ = 3;
};

}  // namespace phasebox::app
