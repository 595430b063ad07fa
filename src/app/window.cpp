#include "app/window.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <imgui_impl_sdl2.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "app/app.hpp"
#include "app/keyboard.hpp"
#include "share/html.hpp"
#include "sim/runner.hpp"

namespace phasebox::app {

using namespace std::chrono_literals;

Window::Window(const sim::Setup& setup, const WindowOptions& options)
    : options_(options),
      platform_(options.hidden),
      wake_event_(SDL_RegisterEvents(1)),
      interface_(setup, [this] { wake(); }, options.folder) {
  workspace().sharing = {.site = PHASEBOX_SITE, .page = read_page, .folder = options.folder};
  if (!options.playing) workspace().run.play(false);
  if (options.hidden) return;
  ImGui_ImplSDL2_InitForOpenGL(handle(), platform_.gl());
  const ui::Settings& settings = workspace().settings;
  const glm::ivec2 remembered(settings.window_width, settings.window_height);
  platform_.show(options.size.x > 0 ? options.size : remembered, settings.maximized);
  SDL_AddEventWatch(draw_while_resized, this);
}

Window::~Window() {
  if (options_.hidden) return;
  SDL_DelEventWatch(draw_while_resized, this);
  keep_settings();
  ImGui_ImplSDL2_Shutdown();
}

// While a window's edge is dragged, Windows and macOS keep the thread inside SDL's event loop. SDL then sends
// this event, on the same thread, for a watcher to answer.
int Window::draw_while_resized(void* window, SDL_Event* event) {
  if (event->type != SDL_WINDOWEVENT || event->window.event != SDL_WINDOWEVENT_EXPOSED) return 0;
  Window& self = *static_cast<Window*>(window);
  const bool being_resized = event->window.data1 == 1;
  if (!being_resized || self.laying_out_) return 0;
  self.lay_out();
  self.present();
  return 0;
}

void Window::wake() {
  if (options_.hidden || woken_.exchange(true)) return;
  SDL_Event event{};
  event.type = wake_event_;
  SDL_PushEvent(&event);
}

void Window::take(SDL_Event& event) {
  if (event.type == wake_event_) {
    woken_ = false;
    return interface_.note_news();
  }
  interface_.note_input();
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) name_by_legend(event.key.keysym);
  ImGui_ImplSDL2_ProcessEvent(&event);
  if (event.type == SDL_QUIT) workspace().parts.after_typing = [this] { workspace().files.close(); };
  if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
    const std::unique_ptr<char, void (*)(void*)> text(event.drop.file, SDL_free);
    if (event.type == SDL_DROPFILE) workspace().files.open(text.get());
  }
}

void Window::read_input() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) take(event);
}

void Window::follow_workspace() {
  const std::string title =
      (workspace().editor.document.dirty() ? "* " : "") + share::window_title(workspace().files.title());
  if (std::exchange(title_, title) != title) platform_.set_title(title);
  if (std::exchange(fullscreen_, workspace().settings.fullscreen) != workspace().settings.fullscreen) {
    SDL_SetWindowFullscreen(handle(), fullscreen_ ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
  ui::Settings& settings = workspace().settings;
  const Uint32 flags = SDL_GetWindowFlags(handle());
  if (!fullscreen_ && (flags & (SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MINIMIZED)) == 0) {
    settings.maximized = (flags & SDL_WINDOW_MAXIMIZED) != 0;
    if (!settings.maximized) SDL_GetWindowSize(handle(), &settings.window_width, &settings.window_height);
  }
  // Written soon after a change, so that not even a crash forgets it.
  if (interface_.since_input() > 500ms) keep_settings();
}

bool Window::lay_out() {
  laying_out_ = true;
  if (options_.hidden) {
    ImGui::GetIO().DisplaySize = ui::im(options_.size);
  } else {
    ImGui_ImplSDL2_NewFrame();
  }
  const bool changed = interface_.lay_out(options_.hidden ? 1 : platform_.display_scale());
  if (!options_.hidden) follow_workspace();
  laying_out_ = false;
  return changed;
}

void Window::present() {
  context().draw(*ImGui::GetDrawData());
  SDL_GL_SwapWindow(handle());
}

output::Image Window::picture() { return context().capture(*ImGui::GetDrawData()); }

bool Window::turn() {
  // Where the swap does not wait for the screen, this keeps the loop from spinning.
  const bool minimized = (SDL_GetWindowFlags(handle()) & SDL_WINDOW_MINIMIZED) != 0;
  std::this_thread::sleep_until(interface_.last_frame() + (minimized ? 50ms : 12ms));
  if (const auto rest = interface_.rest(); rest > 0ms)
    SDL_WaitEventTimeout(nullptr, static_cast<int>(rest.count()));
  read_input();
  // In every turn, since sdl2-compat never says that the window has moved to another screen.
  platform_.follow_display();
  if (lay_out() && !minimized) present();
  return !workspace().files.closed();
}

void Window::settle() {
  const auto busy = [this] {
    const std::vector<ui::Condition>& conditions = workspace().parts.busy;
    return !context().settled() || std::any_of(conditions.begin(), conditions.end(), ui::holds);
  };
  for (int quiet_frames = 0; quiet_frames < 4;) {
    workspace().run.runner().wait();
    lay_out();
    quiet_frames = busy() ? 0 : quiet_frames + 1;
    if (quiet_frames == 0) std::this_thread::sleep_for(5ms);
  }
}

}  // namespace phasebox::app
