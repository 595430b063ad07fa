#include "app/window.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <imgui_impl_sdl2.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "app/keyboard.hpp"
#include "sim/runner.hpp"

namespace phasebox::app {
namespace {

using namespace std::chrono_literals;

/// The design is 1600 by 900. A larger window, as on a projector, gets larger type, though not in full
/// proportion; a smaller one keeps type that can be read.
float design_scale(ImVec2 size, float display_scale, const ui::Workspace& ws) {
  const float proportion = std::min(size.x / 1600, size.y / 900);
  const float fitted = std::max(0.9F * display_scale, std::min(proportion, 0.25F + 0.75F * proportion));
  return std::round(20 * fitted * ws.settings.text_scale * (ws.viewer.presenting ? 1.2F : 1)) / 20;
}

}  // namespace

Window::Window(const sim::Setup& setup, const WindowOptions& options)
    : options_(options),
      platform_(options.hidden),
      wake_event_(SDL_RegisterEvents(1)),
      workspace_(
          setup, [this] { wake(); }, options.folder),
      shell_(workspace_),
      saved_(workspace_.settings) {
  workspace_.run.play(options.playing && workspace_.viewer.view.pause_at != 0.0);
  if (options.hidden) return;
  ImGui_ImplSDL2_InitForOpenGL(handle(), platform_.gl());
  const glm::ivec2 remembered(saved_.window_width, saved_.window_height);
  platform_.show(options.size.x > 0 ? options.size : remembered, saved_.maximized);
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
  // Dear ImGui needs a frame or two more to settle a layout.
  frames_due_ = std::max(frames_due_, event.type == wake_event_ ? 2 : 3);
  if (event.type == wake_event_) {
    woken_ = false;
    return;
  }
  last_input_ = Clock::now();
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) name_by_legend(event.key.keysym);
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_DISPLAY_CHANGED)
    platform_.follow_display();
  ImGui_ImplSDL2_ProcessEvent(&event);
  if (event.type == SDL_QUIT) workspace_.parts.after_typing = [this] { workspace_.files.close(); };
  if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
    const std::unique_ptr<char, void (*)(void*)> text(event.drop.file, SDL_free);
    if (event.type == SDL_DROPFILE) workspace_.files.open(text.get());
  }
}

void Window::read_input() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) take(event);
}

void Window::follow_workspace() {
  const std::string title =
      (workspace_.editor.document.dirty() ? "* " : "") + workspace_.files.title() + " - Phasebox";
  if (std::exchange(title_, title) != title) platform_.set_title(title);
  if (std::exchange(fullscreen_, workspace_.settings.fullscreen) != workspace_.settings.fullscreen) {
    SDL_SetWindowFullscreen(handle(), fullscreen_ ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
  ui::Settings& settings = workspace_.settings;
  const Uint32 flags = SDL_GetWindowFlags(handle());
  if (!fullscreen_ && (flags & (SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MINIMIZED)) == 0) {
    settings.maximized = (flags & SDL_WINDOW_MAXIMIZED) != 0;
    if (!settings.maximized) SDL_GetWindowSize(handle(), &settings.window_width, &settings.window_height);
  }
  // Written soon after a change, so that not even a crash forgets it.
  if (Clock::now() - last_input_ > 500ms) keep_settings();
}

void Window::keep_settings() {
  if (!options_.folder || workspace_.settings == saved_) return;
  ui::save_settings(workspace_.settings, *options_.folder);
  saved_ = workspace_.settings;
}

void Window::lay_out() {
  laying_out_ = true;
  const Clock::time_point now = Clock::now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count();
  ImGuiIO& io = ImGui::GetIO();
  if (options_.hidden) {
    io.DisplaySize = ui::im(options_.size);
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
  } else {
    ImGui_ImplSDL2_NewFrame();
  }
  context_.begin_frame(
      workspace_.settings.dark,
      design_scale(io.DisplaySize, options_.hidden ? 1 : platform_.display_scale(), workspace_));
  shell_.draw(was_playing_ ? seconds : 0);
  was_playing_ = workspace_.run.playing();
  ImGui::Render();
  if (!options_.hidden) follow_workspace();
  if (!context_.settled()) frames_due_ = std::max(frames_due_, 2);
  laying_out_ = false;
}

void Window::present() {
  context_.draw(*ImGui::GetDrawData());
  SDL_GL_SwapWindow(handle());
}

output::Image Window::picture() { return context_.capture(*ImGui::GetDrawData()); }

bool Window::turn() {
  // Where the swap does not wait for the screen, this keeps the loop from spinning.
  const bool minimized = (SDL_GetWindowFlags(handle()) & SDL_WINDOW_MINIMIZED) != 0;
  std::this_thread::sleep_until(last_frame_ + (minimized ? 50ms : 12ms));
  // A tooltip is due some time after the mouse has come to rest.
  const bool lately_touched = Clock::now() - last_input_ < 900ms;
  if (frames_due_ == 0 && !workspace_.run.playing())
    SDL_WaitEventTimeout(nullptr, lately_touched ? 100 : 1000);
  read_input();
  const bool changed = frames_due_ > 0 || workspace_.run.playing() || lately_touched;
  frames_due_ = std::max(frames_due_ - 1, 0);
  lay_out();
  if (changed && !minimized) present();
  return !workspace_.files.closed();
}

void Window::settle() {
  const auto busy = [this] {
    const std::vector<ui::Condition>& conditions = workspace_.parts.busy;
    return !context_.settled() || std::any_of(conditions.begin(), conditions.end(), ui::holds);
  };
  for (int quiet_frames = 0; quiet_frames < 4;) {
    workspace_.run.runner().wait();
    lay_out();
    quiet_frames = busy() ? 0 : quiet_frames + 1;
    if (quiet_frames == 0) std::this_thread::sleep_for(5ms);
  }
}

}  // namespace phasebox::app
