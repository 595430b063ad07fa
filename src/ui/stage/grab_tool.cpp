#include <cmath>
#include <deque>

#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "ui/stage/stage.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool takes_curves(const Run& run, const Viewer& viewer) {
  return run.scene().tracers || (scene::is_phase_plane(run.scene()) && !viewer.view.orbit);
}

class Grab {
 public:
  Grab(Run& run, Viewer& viewer) : run_(run), viewer_(viewer) {}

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
    if (!particle_ || (viewer_.tool == "Grab" && loads_ == run_.loads())) return;
    if (!path_.empty() && loads_ == run_.loads()) run_.send(sim::Release{});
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
    const sim::Frame& frame = run_.frame();
    // Looking through a large scene in every frame would cost more than drawing it.
    if (!pointer.pressed && frame.shape->radii.size() > 5000) return std::nullopt;
    for (std::size_t k = 0; k < (viewer_.cameras.size() > 1 ? 1 : frame.lanes.size()); ++k) {
      const std::size_t lane = (pointer.lane + k) % frame.lanes.size();
      const auto picked = pick_particle(pointer.camera, frame, lane, pointer.screen, px(12));
      if (picked && !frame.shape->fixed[*picked]) return std::pair(lane, *picked);
    }
    return std::nullopt;
  }

  void press(const Pointer& pointer) {
    pressed_at_ = last_screen_ = pointer.screen;
    dragged_ = false;
    loads_ = run_.loads();
    path_.clear();
    particle_.reset();
    const auto picked = movable_under(pointer);
    if (!picked) return;
    run_.selected_lane = picked->first;
    particle_ = picked->second;
    start_ = run_.frame().lanes[picked->first].positions[*particle_];
  }

  void drag(const Pointer& pointer) {
    if (!particle_) {
      if (viewer_.view.orbit && !ImGui::GetIO().KeyShift) {
        orbit(viewer_.view, pointer.screen - last_screen_);
      } else {
        pan(viewer_.view, pointer.camera, pointer.screen - last_screen_);
      }
      return;
    }
    const Vec3 position = start_ + pointer.camera.to_world(pointer.screen, start_) -
                          pointer.camera.to_world(pressed_at_, start_);
    if (path_.empty() || path_.back().position != position) run_.send(sim::Hold{*particle_, position});
    path_.push_back({ImGui::GetTime(), position});
    constexpr double throw_seconds = 0.08;
    while (path_.size() > 2 && path_[1].seconds < ImGui::GetTime() - throw_seconds) path_.pop_front();
  }

  void release(const Pointer& pointer) {
    if (!path_.empty()) {
      drag(pointer);
      // It leaves as fast as the hand seemed to move, whatever the playback speed.
      const double seconds = (path_.back().seconds - path_.front().seconds) * viewer_.view.speed;
      const bool thrown = run_.playing() && seconds > 0;
      run_.send(sim::Release{thrown ? (path_.back().position - path_.front().position) / seconds : Vec3{0}});
    } else if (particle_ && *particle_ < run_.frame().shape->radii.size()) {
      viewer_.view.focus = scene::particle_name(run_.scene(), *particle_);
    } else if (!dragged_ && takes_curves(run_, viewer_)) {
      run_.send(sim::AddTracer{pointer.world});
    }
    particle_.reset();
    path_.clear();
  }

  Run& run_;
  Viewer& viewer_;
  std::optional<std::uint32_t> particle_;
  Vec3 start_{0};
  glm::vec2 pressed_at_{0};
  glm::vec2 last_screen_{0};
  bool dragged_ = false;
  std::uint64_t loads_ = 0;
  std::deque<Visit> path_;
};

/// What the mouse does with this tool, for the keyboard.
void install_grab_actions(Parts& parts, Run& run, Viewer& viewer) {
  const auto add_throw = [&parts, &run, &viewer](const char* name, ImGuiKeyChord key, double right,
                                                 double up) {
    const auto fling = [&run, &viewer, right, up] {
      const Camera& camera = viewer.cameras.front();
      const std::uint32_t particle = *run.frame().focus;
      const double speed = camera.area().size().y / camera.scale() / 3 / viewer.view.speed;
      run.send(sim::Hold{particle, run.lane().positions[particle]});
      run.send(sim::Release{speed * (right * camera.right() + up * camera.up())});
    };
    const auto enabled = [&run, &viewer] {
      const std::optional<std::uint32_t> particle = run.frame().focus;
      return particle && !viewer.cameras.empty() && !run.scene().tracers && !run.frame().held &&
             !run.frame().shape->fixed[*particle] && !std::isnan(run.lane().positions[*particle].x);
    };
    parts.actions.push_back({.name = name,
                             .shortcut = ImGuiMod_Shift | key,
                             .tooltip = "Throw the plotted particle from where it is, in every lane",
                             .enabled = enabled,
                             .run = fling});
  };
  add_throw("Throw left", ImGuiKey_LeftArrow, -1, 0);
  add_throw("Throw right", ImGuiKey_RightArrow, 1, 0);
  add_throw("Throw up", ImGuiKey_UpArrow, 0, 1);
  add_throw("Throw down", ImGuiKey_DownArrow, 0, -1);
  parts.actions.push_back(
      {.name = "Start a curve",
       .tooltip = "Follow the field from the middle of the view",
       .enabled = [&run, &viewer] { return takes_curves(run, viewer) && !viewer.cameras.empty(); },
       .run = [&run, &viewer] { run.send(sim::AddTracer{viewer.cameras.front().center()}); }});
}

}  // namespace

void install_grab_tool(Parts& parts, Run& run, Viewer& viewer) {
  install_grab_actions(parts, run, viewer);
  Grab& grab = parts.keep<Grab>(run, viewer);
  parts.tools.push_back({.name = "Grab",
                         .shortcut = ImGuiKey_G,
                         .tooltip =
                             "Drag a particle to hold it, in every lane at once, and let go to throw it. "
                             "Click one to plot it. Drag the background to move the view.",
                         .use = [&grab](const Pointer& pointer) { grab.use(pointer); }});
  parts.each_frame.emplace_back([&grab] { grab.let_go_if_interrupted(); });
}

}  // namespace phasebox::ui
