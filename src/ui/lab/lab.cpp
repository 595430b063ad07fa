#include "ui/lab/lab.hpp"

#include "ui/lab/drawings.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_buttons(Workspace& ws) {
  const WithFont font(Font::small);
  const float width = share_of_line(3);
  const auto offer = [&](const char* action, const char* shown, const char* tip) {
    if (button(action, tip, {.width = width, .shown = shown})) ws.perform(action);
  };
  offer("Inspect a step", "Inspect", "Pause, and walk through this method's next step  (I)");
  ImGui::SameLine();
  offer("Read the code", "Read code", "The source that this method runs  (Shift+I)");
  ImGui::SameLine();
  offer("Write a method", "Write one", "Type a method of your own, and race it  (M)");
}

}  // namespace

void install_lab(Workspace& ws) {
  install_step_inspector(ws);
  install_code_reader(ws);
  install_method_editor(ws);
  install_stability_plot(ws);
  install_convergence_plots(ws);
  ws.parts.panels.push_back({.name = "Lab",
                             .place = Place::method,
                             .visible = [&ws] { return !ws.lane().settings.mystery; },
                             .draw = [&ws] { draw_buttons(ws); }});
  ws.parts.actions.push_back(
      {.name = "Energy landscape",
       .menu = Menu::view,
       .group = 40,
       .tooltip = "Draw contours of the energy that the chosen particle would have at each place",
       .enabled = [&ws] { return has_landscape(ws.frame()); },
       .checked = [&ws] { return ws.view.landscape; },
       .run = [&ws] { ws.view.landscape = !ws.view.landscape; }});
}

}  // namespace phasebox::ui
