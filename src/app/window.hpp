#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "app/interface.hpp"
#include "app/platform.hpp"

union SDL_Event;

namespace phasebox::app {

struct WindowOptions {
  glm::ivec2 size{0};   ///< By default the one remembered, or one that suits the screen.
  bool hidden = false;  ///< Drawn only into pictures, and deaf to input.
  bool playing = true;
  std::optional<std::filesystem::path> folder;  ///< For settings and recovery; with none, nothing is kept.
};

/// The desktop's window, one frame at a time.
class Window {
 public:
  Window(const sim::Setup& setup, const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Sleeps until there is input or something new to show, then draws it. False once the user has quit.
  bool turn();

  /// The three parts of a turn, for tests and benchmarks.
  void read_input();
  bool lay_out();
  void present();

  /// The frame that was last laid out.
  output::Image picture();

  /// Lays out frames until the run has caught up and nothing is being worked out in the background.
  void settle();

  ui::Workspace& workspace() { return interface_.workspace; }
  ui::Context& context() { return interface_.context; }
  SDL_Window* handle() const { return platform_.window(); }

  void keep_settings() { interface_.keep_settings(); }

 private:
  static int draw_while_resized(void* window, SDL_Event* event);
  void wake();
  void take(SDL_Event& event);
  void follow_workspace();

  WindowOptions options_;
  Platform platform_;
  std::uint32_t wake_event_;
  std::atomic<bool> woken_ = false;
  Interface interface_;

  bool laying_out_ = false;
  bool fullscreen_ = false;
  std::string title_;
};

}  // namespace phasebox::app
