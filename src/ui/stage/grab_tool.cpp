#include <cmath>
#include <deque>

#include "scene/particles.hpp"
#include "ui/stage/stage.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

class Grab {
 public:
  explicit Grab(Workspace& ws) : ws_(ws) {}

  void use(const Pointer& pointer) {
    if (pointer.pressed) press(pointer);
    dragged_ = dragged_ || (pointer.down && glm::distance(pointer.screen, pressed_at_) > px(3));
    if (pointer.down && dragged_) drag(pointer);
    if (pointer.released) release(pointer);
    if (particle_ || (!pointer.down && movable_under(pointer))) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    last_screen_ = pointer.screen;
  }

  /// A key may change the tool or the scene in the middle of a drag.
  void let_go_if_interrupted() {
    if (!particle_ || (ws_.tool == "Grab" && loads_ == ws_.loads())) return;
    if (!path_.empty() && loads_ == ws_.loads()) ws_.send(sim::Release{});
    particle_.reset();
    path_.clear();
  }

 private:
  struct Visit {
    double seconds;
    Vec3 position;
  };

  /// The lane and the particle under the mouse; in an overlay the selected lane has the first claim.
  std::optional<std::pair<std::size_t, std::uint32_t>> movable_under(const Pointer& pointer) const {
    const sim::Frame& frame = ws_.frame();
    // Looking through a large scene in every frame would cost more than drawing it.
    if (!pointer.pressed && frame.shape->radii.size() > 5000) return std::nullopt;
    for (std::size_t k = 0; k < (ws_.cameras.size() > 1 ? 1 : frame.lanes.size()); ++k) {
      const std::size_t lane = (pointer.lane + k) % frame.lanes.size();
      const auto picked = pick_particle(pointer.camera, frame, lane, pointer.screen, px(12));
      if (picked && !frame.shape->fixed[*picked]) return std::pair(lane, *picked);
    }
    return std::nullopt;
  }

  void press(const Pointer& pointer) {
    pressed_at_ = last_screen_ = pointer.screen;
    dragged_ = false;
    loads_ = ws_.loads();
    path_.clear();
    particle_.reset();
    const auto picked = movable_under(pointer);
    if (!picked) return;
    ws_.selected_lane = picked->first;
    particle_ = picked->second;
    start_ = ws_.frame().lanes[picked->first].positions[*particle_];
  }

  void drag(const Pointer& pointer) {
    if (!particle_) {
      if (ws_.view.orbit && !ImGui::GetIO().KeyShift) {
        orbit(ws_.view, pointer.screen - last_screen_);
      } else {
        pan(ws_.view, Camera(ws_.view, pointer.camera.area()), pointer.screen - last_screen_);
      }
      return;
    }
    const Vec3 position =
        start_ + pointer.camera.to_world(pointer.screen) - pointer.camera.to_world(pressed_at_);
    if (path_.empty() || path_.back().position != position) ws_.send(sim::Hold{*particle_, position});
    path_.push_back({ImGui::GetTime(), position});
    constexpr double throw_seconds = 0.08;
    while (path_.size() > 2 && path_[1].seconds < ImGui::GetTime() - throw_seconds) path_.pop_front();
  }

  void release(const Pointer& pointer) {
    if (!path_.empty()) {
      drag(pointer);
      // It leaves as fast as the hand seemed to move, whatever the playback speed.
      const double seconds = (path_.back().seconds - path_.front().seconds) * ws_.view.speed;
      const bool thrown = ws_.playing() && seconds > 0;
      ws_.send(sim::Release{thrown ? (path_.back().position - path_.front().position) / seconds : Vec3{0}});
    } else if (particle_ && *particle_ < ws_.frame().shape->radii.size()) {
      ws_.view.focus = scene::particle_name(ws_.scene(), *particle_);
    } else if (!dragged_ && ws_.scene().flow) {
      ws_.send(sim::AddTracer{pointer.world});
    }
    particle_.reset();
    path_.clear();
  }

  Workspace& ws_;
  std::optional<std::uint32_t> particle_;
  Vec3 start_{0};
  glm::vec2 pressed_at_{0};
  glm::vec2 last_screen_{0};
  bool dragged_ = false;
  std::uint64_t loads_ = 0;
  std::deque<Visit> path_;
};

/// What the mouse does with this tool, for the keyboard.
void install_grab_actions(Workspace& ws) {
  const auto add_throw = [&ws](const char* name, ImGuiKeyChord key, double right, double up) {
    const auto run = [&ws, right, up] {
      const Camera& camera = ws.cameras.front();
      const std::uint32_t particle = *ws.frame().focus;
      const double speed = camera.area().size().y / camera.scale() / 3 / ws.view.speed;
      ws.send(sim::Hold{particle, ws.lane().positions[particle]});
      ws.send(sim::Release{speed * (right * camera.right() + up * camera.up())});
    };
    const auto enabled = [&ws] {
      const std::optional<std::uint32_t> particle = ws.frame().focus;
      return particle && !ws.cameras.empty() && !ws.scene().flow && !ws.frame().held &&
             !ws.frame().shape->fixed[*particle] && !std::isnan(ws.lane().positions[*particle].x);
    };
    ws.parts.actions.push_back({.name = name,
                                .shortcut = ImGuiMod_Shift | key,
                                .tooltip = "Throw the plotted particle from where it is, in every lane",
                                .enabled = enabled,
                                .run = run});
  };
  add_throw("Throw left", ImGuiKey_LeftArrow, -1, 0);
  add_throw("Throw right", ImGuiKey_RightArrow, 1, 0);
  add_throw("Throw up", ImGuiKey_UpArrow, 0, 1);
  add_throw("Throw down", ImGuiKey_DownArrow, 0, -1);
  ws.parts.actions.push_back({.name = "Start a curve",
                              .tooltip = "Put a tracer into the flow, in the middle of the view",
                              .enabled = [&ws] { return ws.scene().flow && !ws.cameras.empty(); },
                              .run = [&ws] { ws.send(sim::AddTracer{ws.cameras.front().center()}); }});
}

}  // namespace

void install_grab_tool(Workspace& ws) {
  install_grab_actions(ws);
  Grab& grab = ws.keep<Grab>(ws);
  ws.parts.tools.push_back({.name = "Grab",
                            .shortcut = ImGuiKey_G,
                            .tooltip =
                                "Drag a particle to hold it, in every lane at once, and let go to throw it. "
                                "Click one to plot it. Drag the background to move the view.",
                            .use = [&grab](const Pointer& pointer) { grab.use(pointer); }});
  ws.parts.each_frame.emplace_back([&grab] { grab.let_go_if_interrupted(); });
}

}  // namespace phasebox::ui
