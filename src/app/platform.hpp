#pragma once

#include <glm/ext/vector_int2.hpp>
#include <memory>
#include <string>

struct SDL_Window;

namespace phasebox::app {

/// SDL, one window and its OpenGL 3.3 context. Only one may exist at a time.
class Platform {
 public:
  /// A hidden one needs no display. Throws std::runtime_error, saying what to do.
  explicit Platform(bool hidden);

  void set_title(const std::string& title) const;

  SDL_Window* window() const { return window_.get(); }
  void* gl() const { return gl_.get(); }

  /// How much larger than usual the user wants things, beyond what denser pixels already give.
  float display_scale() const;

  /// Shows the window at this size, or at one that suits the screen if it is 0.
  void show(glm::ivec2 size, bool maximized);

  /// Where a window's size is in pixels, as on Windows, keeps its apparent size on a screen of another scale.
  void follow_display();

 private:
  struct Video {
    explicit Video(const char* driver);
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();
  };

  void open(const char* driver, bool hidden);

  std::unique_ptr<Video> video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> gl_;
  float sized_for_scale_ = 1;
};

}  // namespace phasebox::app
