#include "app/platform.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <imgui_impl_sdl2.h>

#include <algorithm>
#include <clocale>
#include <glm/common.hpp>
#include <glm/ext/vector_float2.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "app/placement.hpp"
#include "output/painter.hpp"
#include "render/renderer.hpp"

namespace phasebox::app {
namespace {

std::runtime_error no_display() {
  return std::runtime_error(
      "there is no display to open the window on. Start Phasebox from a desktop, or through `ssh -X`. "
      "`phasebox simulate` and `phasebox shot` work without one.");
}

/// Null leaves the choice to SDL. On Linux X11 comes first, through XWayland if need be, because GNOME and
/// weston give a Wayland window no title bar.
const char* desktop_driver() {
#ifdef __linux__
  if (SDL_getenv("SDL_VIDEODRIVER") == nullptr)
    return SDL_getenv("WAYLAND_DISPLAY") == nullptr ? "x11" : "x11,wayland";
#endif
  return nullptr;
}

Placement screen_of(SDL_Window* window) {
  SDL_Rect screen{0, 0, 1280, 720};
  SDL_GetDisplayUsableBounds(std::max(SDL_GetWindowDisplayIndex(window), 0), &screen);
  return {{screen.x, screen.y}, {screen.w, screen.h}};
}

/// X11 knows none before a window is shown, and its window managers keep the title bar in reach themselves.
Borders borders_of(SDL_Window* window) {
  Borders borders;
  SDL_GetWindowBordersSize(window, &borders.left_top.y, &borders.left_top.x, &borders.right_bottom.y,
                           &borders.right_bottom.x);
  return borders;
}

std::runtime_error no_opengl(const std::string& reason) {
  return std::runtime_error("Phasebox draws with OpenGL 3.3, which could not be started (" + reason +
                            "). Update the graphics driver; on Debian or Ubuntu, install libgl1-mesa-dri, "
                            "libglx-mesa0 and libegl-mesa0. `phasebox simulate` works without it.");
}

/// Forward Euler winding out of its circle.
void set_icon(SDL_Window* window) {
  constexpr int side = 64;
  output::PixelPainter painter(side, side, 1);
  painter.fill({{{0, 0}, {side, 0}, {side, side}, {0, side}}}, {.color = 0x161B24});
  std::vector<output::Point> spiral{{-2.5, -3.5}};
  while (spiral.size() < 15)
    spiral.push_back(spiral.back() + 0.55 * output::Point(-spiral.back().y, spiral.back().x));
  for (output::Point& point : spiral) point += side / 2;
  painter.stroke({spiral}, {.color = 0xE69F00, .width = 4});
  output::Image image = painter.finish();
  SDL_Surface* surface = SDL_CreateRGBSurfaceWithFormatFrom(image.pixels.data(), side, side, 32, 4 * side,
                                                            SDL_PIXELFORMAT_RGBA32);
  SDL_SetWindowIcon(window, surface);
  SDL_FreeSurface(surface);
}

}  // namespace

Platform::Video::Video(const char* driver) {
  SDL_SetMainReady();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  // At any lower priority sdl2-compat would set it back to "unaware", which blurs a scaled screen.
  SDL_SetHintWithPriority(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2", SDL_HINT_OVERRIDE);
  SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
  SDL_SetHint(SDL_HINT_APP_NAME, "Phasebox");
  // These two are SDL 3's. sdl2-compat would have Wayland measure the window in pixels, which halves the
  // interface on a dense screen; and SDL would report a French keyboard's "-" as "6".
  SDL_SetHintWithPriority("SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY", "0", SDL_HINT_OVERRIDE);
  SDL_SetHint("SDL_KEYCODE_OPTIONS", "latin_letters");
  if (driver != nullptr) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, driver, SDL_HINT_OVERRIDE);
  if (SDL_Init(SDL_INIT_VIDEO) == 0) return;
  SDL_Quit();
  throw no_display();
}

Platform::Video::~Video() { SDL_Quit(); }

void Platform::set_title(const std::string& title) const {
  // On X11, SDL gives up on a title that the locale cannot spell; but older programs can read only a plain
  // one.
  const bool plain = std::ranges::all_of(title, [](unsigned char c) { return c < 0x80; });
  std::setlocale(LC_CTYPE, plain ? "C" : "C.UTF-8");
  SDL_SetWindowTitle(window(), title.c_str());
}

Platform::Platform(bool hidden) : window_(nullptr, SDL_DestroyWindow), gl_(nullptr, SDL_GL_DeleteContext) {
  if (!hidden) {
    open(desktop_driver(), false);
    return;
  }
  try {
    open("offscreen", true);
  } catch (const std::runtime_error&) {
    // That driver needs EGL, which Windows and macOS lack; there a hidden window does as well.
    gl_.reset();
    window_.reset();
    video_.reset();
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    try {
      open(desktop_driver(), true);
    } catch (const std::runtime_error&) {
      throw no_opengl("neither with a display nor without one");
    }
  }
}

void Platform::open(const char* driver, bool hidden) {
  video_ = std::make_unique<Video>(driver);
  // With no display SDL falls back on drivers whose windows nobody can see.
  const std::string_view chosen = SDL_GetCurrentVideoDriver();
  const bool unseen = chosen == "offscreen" || chosen == "dummy" || chosen == "evdev";
  if (unseen && !hidden && SDL_getenv("SDL_VIDEODRIVER") == nullptr) throw no_display();

  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  window_.reset(SDL_CreateWindow(
      "Phasebox", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 400,
      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN));
  if (window_) gl_.reset(SDL_GL_CreateContext(window()));
  if (!gl_) throw no_opengl(SDL_GetError());
  if (!render::load_opengl(SDL_GL_GetProcAddress)) throw no_opengl("the driver's is older");
  SDL_GL_SetSwapInterval(1);
}

float Platform::display_scale() const {
  int points = 0;
  int pixels = 0;
  SDL_GetWindowSize(window(), &points, nullptr);
  SDL_GL_GetDrawableSize(window(), &pixels, nullptr);
  if (pixels != points) return 1;
  return std::clamp(ImGui_ImplSDL2_GetContentScaleForWindow(window()), 1.0F, 4.0F);
}

void Platform::follow_display() {
  const float growth = display_scale() / std::exchange(sized_for_scale_, display_scale());
  if (growth == 1 || (SDL_GetWindowFlags(window()) & (SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MAXIMIZED)) != 0)
    return;
  glm::ivec2 size(0);
  SDL_GetWindowSize(window(), &size.x, &size.y);
  size = centered(glm::round(growth * glm::vec2(size)), screen_of(window()), borders_of(window())).size;
  SDL_SetWindowSize(window(), size.x, size.y);
}

void Platform::show(glm::ivec2 size, bool maximized) {
  const Placement screen = screen_of(window());
  sized_for_scale_ = display_scale();
  if (size.x <= 0 || size.y <= 0)
    size = glm::min(glm::vec2(1600, 900) * display_scale(),
                    glm::max(0.92F * glm::vec2(screen.size), {1280, 720}));
  const Placement place = centered(size, screen, borders_of(window()));
  SDL_SetWindowMinimumSize(window(), least_window_size.x, least_window_size.y);
  SDL_SetWindowSize(window(), place.size.x, place.size.y);
  SDL_SetWindowPosition(window(), place.corner.x, place.corner.y);
  set_icon(window());
  if (maximized) SDL_MaximizeWindow(window());
  SDL_ShowWindow(window());
}

}  // namespace phasebox::app
