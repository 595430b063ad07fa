#include "ui/lab/lab.hpp"

#include "ui/lab/drawings.hpp"
#include "ui/stage/nullclines.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_buttons(Parts& parts) {
  const WithFont font(Font::small);
  const float width = share_of_line(3);
  const auto offer = [&](const char* action, const char* shown, const char* tip) {
    if (button(action, tip, {.width = width, .shown = shown})) parts.perform(action);
  };
  offer("Inspect a step", "Inspect", "Pause, and walk through this method's next step  (I)");
  ImGui::SameLine();
  offer("Read the code", "Read code", "The source that this method runs  (Shift+I)");
  ImGui::SameLine();
  offer("Write a method", "Write one", "Type a method of your own, and race it  (M)");
}

}  // namespace

void install_lab(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor,
                 StabilityReport& stability) {
  install_step_inspector(parts, run, viewer);
  install_code_reader(parts, run);
  install_method_editor(parts, run, viewer, editor);
  install_stability_plot(parts, run, viewer, stability);
  install_convergence_plots(parts, run, viewer, notices);
  parts.panels.push_back(
      {.name = "Lab",
       .place = Place::method,
       .visible = [&run] { return !run.lane().settings.mystery && !run.lane().settings.track; },
       .draw = [&parts] { draw_buttons(parts); }});
  parts.actions.push_back(
      {.name = "Energy landscape",
       .menu = Menu::view,
       .group = 40,
       .tooltip = "Draw contours of the energy that the chosen particle would have at each place",
       .enabled = [&run] { return has_landscape(run.frame()); },
       .checked = [&viewer] { return viewer.view.landscape; },
       .run = [&viewer] { viewer.view.landscape = !viewer.view.landscape; }});
  parts.actions.push_back(
      {.name = "Nullclines and equilibria",
       .menu = Menu::view,
       .group = 40,
       .tooltip = "Draw where each unknown's rate is zero, and name the points where both are",
       .enabled = [&run] { return has_nullclines(run.scene()); },
       .checked = [&viewer] { return viewer.view.nullclines; },
       .run = [&viewer] { viewer.view.nullclines = !viewer.view.nullclines; }});
}

}  // namespace phasebox::ui
