#include "ui/actions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "plots/framing.hpp"
#include "scene/particles.hpp"
#include "sim/runner.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Adds actions to one group of one menu.
struct Group {
  Parts& parts;
  Menu menu;
  int group;

  Action& add(std::string name, ImGuiKeyChord shortcut, std::string tooltip,
              std::function<void()> run) const {
    return parts.actions.emplace_back(Action{.name = std::move(name),
                                             .menu = menu,
                                             .group = group,
                                             .shortcut = shortcut,
                                             .tooltip = std::move(tooltip),
                                             .run = std::move(run)});
  }

  void toggle(std::string name, ImGuiKeyChord shortcut, std::string tooltip, bool& value) const {
    add(std::move(name), shortcut, std::move(tooltip), [&value] { value = !value; }).checked = [&value] {
      return value;
    };
  }
};

void install_transport(Parts& parts, Run& run, Viewer& viewer, Playback& playback) {
  const Group clock{parts, Menu::run, 0};
  clock.add("Play or pause", ImGuiKey_Space, "Stop or start the clock", [&run] { run.play(!run.playing()); });
  clock
      .add("Step", ImGuiKey_RightArrow, "Pause, and go to the end of the selected lane's next step",
           [&run] {
             run.play(false);
             run.runner().step_forward(run.selected_lane);
           })
      .repeats = true;
  clock
      .add("Step back", ImGuiKey_LeftArrow, "Pause, and go back one of the selected lane's steps",
           [&run] {
             run.play(false);
             run.runner().step_back(run.selected_lane);
           })
      .repeats = true;
  clock.add("Reset", ImGuiKey_R, "Start again, with the sliders as they are now",
            [&run] { run.runner().reset(); });

  const Group compare{parts, Menu::run, 1};
  compare.add("Run again, keep the old trace", ImGuiMod_Shift | ImGuiKey_R,
              "Start again, and leave this run in the picture and the plots to compare with", [&run] {
                run.keep_as_ghost();
                run.runner().reset();
                run.play(true);
              });
  compare
      .add("Forget the old trace", 0, "Take the earlier run out of the picture",
           [&run] { run.forget_ghost(); })
      .enabled = [&run] { return run.before() != nullptr; };

  const Group pace{parts, Menu::run, 2};
  const auto speed = [&run, &viewer](double factor) {
    const double suited = plots::suited_speed(run.frame());
    viewer.view.speed = std::clamp(viewer.view.speed * factor, 1e-4 * suited, 1e4 * suited);
  };
  pace.add("Slower", ImGuiKey_Comma, "Run the clock half as fast", [speed] { speed(0.5); });
  pace.add("Faster", ImGuiKey_Period, "Run the clock twice as fast", [speed] { speed(2); });
  pace.toggle("Slow motion of rejected trials", 0, "Hold the clock and show each rejected trial in turn",
              playback.slow_motion);
  pace.toggle("Pause at events", 0, "Stop the clock when a caution is crossed or something hits",
              playback.pause_at_events);
}

void install_lane_actions(Parts& parts, Run& run, Viewer& viewer) {
  const Group step{parts, Menu::run, 3};
  const auto scale_dt = [&run](double factor) {
    run.send(sim::SetStep{run.selected_lane, run.lane().settings.dt * factor});
  };
  step.add("Halve the step", ImGuiKey_LeftBracket, "Halve every lane's step", [scale_dt] { scale_dt(0.5); });
  step.add("Double the step", ImGuiKey_RightBracket, "Double every lane's step", [scale_dt] { scale_dt(2); });
  step.add("Equal cost", 0, "Scale each lane's step so that all evaluate the forces equally often",
           [&run] { run.send(sim::SetEqualCost{!run.frame().setup.equal_cost}); })
      .checked = [&run] { return run.frame().setup.equal_cost; };

  const Group lanes{parts, Menu::run, 4};
  lanes.add("Add a method", 0, "Race one more method", {}).submenu = [&run] {
    if (const auto id = method_menu(run, "")) add_lane(run, *id);
  };
  lanes.add("Switch the method", 0, "Run another method in the selected lane", {}).submenu = [&run] {
    if (const auto id = method_menu(run, run.lane().settings.mystery ? "" : run.lane().method->id)) {
      switch_method(run, run.selected_lane, *id);
    }
  };
  lanes
      .add("Remove the lane", 0, "Take the selected lane out of the race",
           [&run] { run.send(sim::RemoveLane{run.selected_lane}); })
      .enabled = [&run] { return run.frame().lanes.size() > 1; };

  const Group keys{parts, Menu::none, 0};
  for (int i = 0; i < 9; ++i) {
    const auto lane = static_cast<std::size_t>(i);
    keys.add("Select lane " + std::to_string(i + 1), ImGuiKey_1 + i, "Show its card, and step with it",
             [&run, lane] { run.selected_lane = lane; })
        .enabled = [&run, lane] { return lane < run.frame().lanes.size(); };
  }
  keys.add("Follow the next particle", 0, "Plot another particle",
           [&run, &viewer] {
             viewer.view.focus = scene::particle_name(
                 run.scene(), (*run.frame().focus + 1) % run.frame().shape->radii.size());
           })
      .enabled = [&run] { return run.frame().focus.has_value(); };
}

void install_camera_actions(Parts& parts, Run& run, Viewer& viewer) {
  const Group camera{parts, Menu::view, 0};
  camera.add("Fit", ImGuiKey_F, "Bring the whole scene into view",
             [&run, &viewer] { fit(viewer.view, run.frame()); });
  camera.add("Scene's own view", ImGuiKey_Home, "Put the camera back where the scene has it",
             [&run, &viewer] {
               const scene::View& own = run.scene().view;
               scene::View& view = viewer.view;
               std::tie(view.center, view.width, view.height, view.orbit, view.yaw, view.pitch) =
                   std::tie(own.center, own.width, own.height, own.orbit, own.yaw, own.pitch);
               view = completed(view, run.frame());
             });
  camera.toggle("Orbit camera", 0, "Look at the scene in three dimensions; drag the background to turn it",
                viewer.view.orbit);
  camera
      .add("Split the lanes", ImGuiKey_O, "Draw the lanes side by side, or in one picture",
           [&viewer] {
             viewer.view.layout =
                 viewer.view.layout == scene::Layout::split ? scene::Layout::overlay : scene::Layout::split;
           })
      .checked = [&viewer] { return viewer.view.layout == scene::Layout::split; };

  const Group keys{parts, Menu::none, 0};
  const auto move = [&](const char* name, ImGuiKeyChord key, glm::vec2 by, double factor) {
    keys.add(name, key, "Move the camera",
             [&viewer, by, factor] {
               if (viewer.cameras.empty()) return;
               const Camera& now = viewer.cameras[0];
               zoom(viewer.view, now, now.area().center(), factor);
               pan(viewer.view, now, by * px(40));
             })
        .repeats = true;
  };
  move("Zoom in", ImGuiKey_Equal, {0, 0}, 1.25);
  move("Zoom out", ImGuiKey_Minus, {0, 0}, 0.8);
  move("Look left", ImGuiMod_Alt | ImGuiKey_LeftArrow, {1, 0}, 1);
  move("Look right", ImGuiMod_Alt | ImGuiKey_RightArrow, {-1, 0}, 1);
  move("Look up", ImGuiMod_Alt | ImGuiKey_UpArrow, {0, 1}, 1);
  move("Look down", ImGuiMod_Alt | ImGuiKey_DownArrow, {0, -1}, 1);
  keys.add("Turn the camera", 0, "Go round a three-dimensional scene",
           [&viewer] { viewer.view.yaw = std::remainder(viewer.view.yaw + 15, 360.0); })
      .enabled = [&viewer] { return viewer.view.orbit; };

  keys.add("Tilt the camera", 0, "Look from higher up, and in the end from below again",
           [&viewer] { viewer.view.pitch = viewer.view.pitch + 15 > 89 ? -75 : viewer.view.pitch + 15; })
      .enabled = [&viewer] { return viewer.view.orbit; };

  const Group show{parts, Menu::view, 1};
  for (const ViewSwitch& each : view_switches())
    show.toggle(each.name, 0, each.tooltip, viewer.view.*each.value);
}

void install_window_actions(Parts& parts, Files& files, Settings& settings) {
  const Group window{parts, Menu::view, 2};
  const auto scale_text = [&settings](float by) {
    const float scale = std::round(10 * (settings.text_scale + by)) / 10;
    settings.text_scale = std::clamp(scale, Settings::least_text_scale, Settings::most_text_scale);
  };
  window.toggle("Dark theme", ImGuiMod_Ctrl | ImGuiKey_T,
                "The light theme suits a projector in a bright room", settings.dark);
  window
      .add("Larger text", ImGuiMod_Ctrl | ImGuiKey_Equal, "Make all text and lines larger",
           [scale_text] { scale_text(0.1F); })
      .other_shortcut = ImGuiMod_Ctrl | ImGuiKey_KeypadAdd;
  window
      .add("Smaller text", ImGuiMod_Ctrl | ImGuiKey_Minus, "Make all text and lines smaller",
           [scale_text] { scale_text(-0.1F); })
      .other_shortcut = ImGuiMod_Ctrl | ImGuiKey_KeypadSubtract;
  window.add("Usual text and layout", ImGuiMod_Ctrl | ImGuiKey_0,
             "Put the text size and the panels back as they were at first", [&settings] {
               const Settings old = settings;
               settings = {.dark = old.dark,
                           .window_width = old.window_width,
                           .window_height = old.window_height,
                           .maximized = old.maximized,
                           .fullscreen = old.fullscreen};
             });
  window.toggle("Full screen", ImGuiKey_F11, "Fill the screen", settings.fullscreen);
  Group{parts, Menu::file, 100}.add("Quit", ImGuiMod_Ctrl | ImGuiKey_Q, "Close Phasebox",
                                    [&files] { files.close(); });
}

}  // namespace

std::span<const ViewSwitch> view_switches() {
  using scene::View;
  static constexpr std::array switches{
      ViewSwitch{"Trails", &View::trails, "Draw the paths that the particles took"},
      ViewSwitch{"Step dots", &View::step_dots, "Put a dot at the end of each accepted step"},
      ViewSwitch{"True path", &View::reference, "Draw the exact solution, or a very accurate run, in grey"},
      ViewSwitch{"Rejected trials", &View::rejected,
                 "Put a faint cross where each trial that was taken back ended"},
      ViewSwitch{"Velocities", &View::velocities, "Draw an arrow for each particle's velocity"},
      ViewSwitch{"Forces", &View::forces, "Draw an arrow for the net force on each particle"},
      ViewSwitch{"Grid", &View::grid, "Draw grid lines and their coordinates"}};
  return switches;
}

void install_actions(Parts& parts, Run& run, Viewer& viewer, Files& files, Playback& playback,
                     Settings& settings) {
  install_transport(parts, run, viewer, playback);
  install_lane_actions(parts, run, viewer);
  install_camera_actions(parts, run, viewer);
  install_window_actions(parts, files, settings);
  Group{parts, Menu::file, 0}.add("Built-in scenes", 0, "", {}).submenu = [&parts] {
    draw_menu_items(parts, Menu::scenes);
  };
}

}  // namespace phasebox::ui
