#include "window/driver.hpp"

#include <SDL.h>

#include <cmath>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "base/file.hpp"
#include "base/number.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "window/desktop.hpp"

namespace phasebox::test {

using namespace std::chrono_literals;

Driver::Driver(const std::string& scene, const DriverOptions& options)
    : waits_for_run_(options.waits_for_run) {
  // Away from where the window will be, so that nothing starts out hovered.
  xdotool({"mouseup", "1", "mousemove", "2559", "1439"});
  setenv("SDL_VIDEO_X11_SCALING_FACTOR", base::format_number(options.display_scale).c_str(), 1);
  window_.emplace(
      sim::Setup(sim::open_scene(scene)),
      app::WindowOptions{.size = options.size, .playing = options.playing, .folder = options.folder});
  window_->context().keep_landmarks = true;
  if (options.unfolded) ws().settings.unfolded = {true, true, true, true, true};
  ws().viewer.building = options.unfolded;
  SDL_RaiseWindow(window_->handle());
  until([this] { return SDL_GetKeyboardFocus() == window_->handle(); });
  settle();
  window_->present();
}

void Driver::settle() {
  // The server has passed on xdotool's events by the time it answers a question of ours.
  SDL_GetGlobalMouseState(nullptr, nullptr);
  for (int quiet_frames = 0; quiet_frames < 3;) {
    window_->read_input();
    window_->lay_out();
    if (waits_for_run_) ws().run.runner().wait();
    quiet_frames = window_->context().settled() ? quiet_frames + 1 : 0;
  }
  window_->lay_out();
}

void Driver::until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("the window never got there");
    std::this_thread::sleep_for(4ms);
    window_->read_input();
    window_->lay_out();
  }
}

void Driver::send(std::vector<std::string> words) {
  xdotool(std::move(words));
  settle();
}

step::LaneState Driver::state(std::size_t lane) {
  ws().run.runner().stop();
  ws().run.runner().wait();
  return ws().run.runner().frame()->states.at(lane);
}

std::optional<ui::Landmark> Driver::landmark(std::string_view name) {
  const ui::Landmarks& all = window_->context().landmarks;
  if (const auto whole = all.find(name); whole != all.end()) return whole->second;
  for (const auto& [label, where] : all) {
    if (label.ends_with("/" + std::string(name))) return where;
  }
  return std::nullopt;
}

bool Driver::has(std::string_view name) { return landmark(name).has_value(); }

bool Driver::shows(std::string_view words) {
  const ui::Landmarks& all = window_->context().landmarks;
  return std::any_of(all.begin(), all.end(),
                     [&](const auto& each) { return each.first.find(words) != std::string::npos; });
}

ui::Rect Driver::find(std::string_view name) {
  for (int scrolls = 0; scrolls < 60 && has(name); ++scrolls) {
    const auto [area, clip] = *landmark(name);
    if (clip.grown(-2).contains(area.center())) return area;
    move({clip.min.x + 3, clip.center().y});
    wheel(area.center().y < clip.center().y ? 2 : -2);
  }
  std::string known;
  for (const auto& [label, where] : window_->context().landmarks) known += "\n  " + label.substr(0, 60);
  throw std::runtime_error("cannot reach \"" + std::string(name) + "\" among" + known);
}

glm::vec2 Driver::place(Vec3 point, std::size_t lane) {
  return ws().viewer.cameras.at(lane).to_screen(point);
}

void Driver::move(glm::vec2 to) {
  glm::ivec2 corner(0);
  SDL_GetWindowPosition(window_->handle(), &corner.x, &corner.y);
  send({"mousemove", std::to_string(std::max(corner.x + std::lround(to.x), 0L)),
        std::to_string(std::max(corner.y + std::lround(to.y), 0L))});
}

void Driver::press(int button) { send({"mousedown", std::to_string(button)}); }

void Driver::release(int button) { send({"mouseup", std::to_string(button)}); }

void Driver::click(std::string_view name) { click(find(name).center()); }

void Driver::click(glm::vec2 at) {
  move(at);
  send({"mousedown", "1", "mouseup", "1"});
}

void Driver::drag(glm::vec2 from, glm::vec2 to, int button) {
  move(from);
  press(button);
  move((from + to) / 2.0F);
  move(to);
  release(button);
}

void Driver::wheel(int notches) {
  send({"click", "--delay", "1", "--repeat", std::to_string(std::abs(notches)), notches > 0 ? "4" : "5"});
}

void Driver::slide(std::string_view name, float share) {
  const ui::Rect track = find(name);
  const float knob = ui::px(8);
  drag(track.center(), {std::lerp(track.min.x + knob, track.max.x - knob, share), track.center().y});
}

void Driver::keys(const std::string& chords) {
  std::istringstream list(chords);
  for (std::string chord; list >> chord;) send({"key", "--delay", "0", chord});
}

void Driver::type(const std::string& text) {
  // For a line's end, xdotool would press Linefeed, which no keyboard has.
  const std::size_t end = text.find('\n');
  send({"type", "--delay", "0", "--", text.substr(0, end)});
  if (end == std::string::npos) return;
  keys("Return");
  type(text.substr(end + 1));
}

void Driver::fill(std::string_view name, const std::string& text, bool enter) {
  click(name);
  keys("ctrl+a BackSpace");
  if (!text.empty()) type(text);
  if (enter) keys("Return");
}

void Driver::command(const std::string& name) {
  keys("ctrl+k");
  type(name);
  keys("Return");
}

void Driver::drop(const std::string& path) {
  drop_file(static_cast<std::uint32_t>(std::stoul(xdotool({"getwindowfocus", "-f"}))), path,
            [this] { settle(); });
  settle();
}

void Driver::play_until(double t) {
  ws().viewer.view.pause_at = t;
  ws().viewer.view.speed = std::max(ws().viewer.view.speed, 5 * (t - frame().clock));
  settle();
  if (!ws().run.playing()) click("Play");
  until([this] { return !ws().run.playing(); });
  settle();
}

void Driver::save_picture(const std::string& path) {
  base::write_file(path, output::encode_png(window_->picture()));
}

}  // namespace phasebox::test
