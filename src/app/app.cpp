#include "app/app.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "app/window.hpp"
#include "base/file.hpp"
#include "base/path.hpp"
#include "sim/runner.hpp"

namespace phasebox::app {
namespace {

/// Where each platform expects a program's settings.
std::optional<std::filesystem::path> settings_folder() {
#if defined(_WIN32) || defined(__APPLE__)
  const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetPrefPath("", "Phasebox"), SDL_free);
  if (folder) return base::to_path(folder.get());
#else
  const char* config = std::getenv("XDG_CONFIG_HOME");
  if (config != nullptr && config[0] == '/') return std::filesystem::path(config) / "phasebox";
  if (const char* home = std::getenv("HOME")) return std::filesystem::path(home) / ".config" / "phasebox";
#endif
  return std::nullopt;
}

}  // namespace

void run(const sim::Setup& setup) {
  Window window(setup, {.folder = settings_folder()});
  while (window.turn()) {
  }
  window.keep_settings();
  // Closing joins the workers, and a step cannot be interrupted. Nothing that they are making is wanted now.
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    base::AtomicFile::abandon_all();
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

void shot(const sim::Setup& setup, double until, const std::filesystem::path& out, int width, int height) {
  base::AtomicFile file(base::to_utf8(out));
  Window window(setup, {.size = {width, height}, .hidden = true, .playing = false});
  window.settle();
  window.workspace().run.runner().advance_to(until);
  window.settle();
  file.write(output::encode_png(window.picture()));
  file.commit();
}

std::string read_page() {
  if (const auto named = base::path_in_environment("PHASEBOX_PAGE"))
    return base::read_file(base::to_utf8(*named));
  const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetBasePath(), SDL_free);
  // In a package, and in a checkout.
  for (const char* place : {"../share/phasebox/phasebox.html", "../web/phasebox.html"}) {
    const std::string path = std::string(folder ? folder.get() : "") + place;
    if (std::error_code ignored; std::filesystem::exists(base::to_path(path), ignored))
      return base::read_file(path);
  }
  throw std::runtime_error(
      "this copy of Phasebox has no web page. Build it with `./run web`, or download phasebox.html from a "
      "release and set PHASEBOX_PAGE to its path.");
}

void with_graphics(bool dark, const std::function<void()>& work) {
  const Platform platform(true);
  ui::Context context;
  ImGui::GetIO().DisplaySize = {640, 400};
  context.begin_frame(dark, 1);
  work();
  ImGui::EndFrame();
}

}  // namespace phasebox::app
