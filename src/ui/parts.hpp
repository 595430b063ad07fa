#pragma once

// What the window is made of. Each feature adds its parts once, at the start; the menus,
// the keys, the layout and the exports then find them there. A function left empty means "always" or "none".

#include <imgui.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ui/camera.hpp"

namespace phasebox::output {
struct Chart;
struct PlotArea;
}  // namespace phasebox::output

namespace phasebox::scene {
class Draft;
}

namespace phasebox::ui {

class Canvas;

using Condition = std::function<bool()>;

inline bool holds(const Condition& condition) { return !condition || condition(); }

enum class Menu { none, file, edit, scenes, run, view, help };

/// Something the user can do: from its menu, by its shortcut, or by name from the command list.
struct Action {
  std::string name;
  Menu menu = Menu::none;
  int group = 0;  ///< Orders a menu; a line is drawn between groups.
  ImGuiKeyChord shortcut = 0;
  ImGuiKeyChord other_shortcut = 0;
  bool repeats = false;  ///< While its key is held.
  std::string tooltip;
  Condition enabled;
  Condition checked;
  std::function<void()> run;
  std::function<void()> submenu;  ///< Draws menu items; such an action needs no `run`.
  /// The side panel that it opens and closes. One that is covered comes to the front instead.
  std::string side;
};

struct PlotTab {
  std::string name;  ///< As [view] plots spells it: "step-size".
  std::string title;
  std::string tooltip;
  int pane = 0;  ///< Where its tab is: 0 against time, 1 of the focus particle, 2 analyses.
  Condition available;
  std::function<output::Chart()> chart;  ///< Called in every frame in which it is seen.
  std::function<void()> controls;        ///< One line of widgets under the tabs.
  std::function<void(const output::PlotArea&, glm::vec2 mouse)> click;
  std::function<void()> draw;  ///< Fills the pane, in place of a chart.
};

enum class Place {
  sliders,   ///< In the left column, under the methods. Also shown when presenting.
  controls,  ///< Under the sliders, behind "More controls".
  stepping,  ///< This and the next three are the left column's folding sections.
  cautions,
  show,
  method,
  story,      ///< On the card over the scene, in place of its title and text. Also shown when presenting.
  side,       ///< A column at the right; of several, the one that became visible last.
  transport,  ///< On the top bar, at its right end.
  dialog,     ///< Outside the layout, for begin_dialog.
};

struct Panel {
  std::string name;
  Place place = Place::side;
  float width = 0;  ///< The least that a side panel needs, in design lengths.
  Condition visible;
  std::function<void()> draw;
  bool when_presenting = false;  ///< A side panel that the presenter may show too.
  bool wide = false;             ///< A side panel of long lines, which lies above the scene instead.
};

/// The left mouse button over the scene. A drag keeps the camera and the lane that it began with.
struct Pointer {
  Camera camera;
  std::size_t lane = 0;  ///< Under the mouse in a split view, else the selected one.
  glm::vec2 screen{0};
  Vec3 world{0};
  bool pressed = false;
  bool down = false;
  bool released = false;
  bool double_clicked = false;
};

/// What the left mouse button does. The other buttons and the wheel always move the camera.
struct Tool {
  std::string name;
  ImGuiKeyChord shortcut = 0;
  std::string tooltip;
  Condition available;
  std::function<void(const Pointer&)> use;  ///< In every frame in which the scene is hovered or dragged in.
};

/// What has been typed into a panel, and is not yet in the scene. It outlives a crash.
struct Unfinished {
  std::string name;   ///< Its key in the safety copy.
  std::string words;  ///< What a question calls it. With none, it is not asked about.
  std::function<std::vector<std::string>()> typed;  ///< Empty while there is nothing.
  std::function<void(const std::vector<std::string>&)> restore;
  std::function<void(scene::Draft&)>
      finish;  ///< In place of `restore`: puts it into the safety copy's scene.
};

struct Parts {
  std::vector<Action> actions;
  std::vector<PlotTab> plots;
  std::vector<Panel> panels;
  std::vector<Tool> tools;
  std::vector<std::function<void(Canvas&)>> underlays;  ///< Drawn over the grid and under the lanes.
  std::vector<std::function<void(Canvas&)>> overlays;
  std::vector<std::function<void()>> each_frame;  ///< Before anything is drawn; once a second when idle.
  std::vector<Condition> busy;  ///< True while work in the background is due to change the picture.

  std::vector<Unfinished> drafts;

  /// Draw more items for the menu of a plot's pane.
  std::vector<std::function<void(const PlotTab&)>> plot_menu;
  /// Likewise for the menu that a right click on the scene opens.
  std::vector<std::function<void(const Pointer&)>> scene_menu;

  /// Goes to one of the open scene's slides, counting from 0.
  std::function<void(std::size_t)> show_slide;
  /// The paragraphs of the scene's text or its slide, as far as they are shown, and as the file has them.
  std::function<std::vector<std::string>()> story_words;

  /// Done in the next drawing, once a field that is being typed into has been left, so that its text counts.
  std::function<void()> after_typing;
  /// How far down the window a panel of Place::story can be seen without scrolling.
  float story_floor = 0;

  /// Runs an action by name, if it is enabled.
  void perform(std::string_view action) const {
    for (const Action& each : actions) {
      if (each.name == action && each.run && holds(each.enabled)) return each.run();
    }
  }

  /// Makes an object that lives as long as the parts do, for a feature's own state.
  template <class T, class... Arguments>
  T& keep(Arguments&&... arguments) {
    auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    kept_.push_back(object);
    return *object;
  }

  Parts() = default;
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  /// The last made goes first, since it may use an earlier one.
  ~Parts() {
    while (!kept_.empty()) kept_.pop_back();
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace phasebox::ui
