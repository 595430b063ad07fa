#include "ui/lessons/lessons.hpp"

#include "sim/runner.hpp"
#include "ui/lessons/slide_show.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Above the text, so that the buttons stay under the mouse from slide to slide.
void draw_pager(const Editor& editor, SlideShow& show) {
  const float side = px(44);
  const float room = ImGui::GetContentRegionAvail().x - 2 * (side + ImGui::GetStyle().ItemSpacing.x);
  if (button("Previous slide", "Page Up", {.width = side, .enabled = editor.slide.has_value(), .shown = "‹"}))
    show.back();
  ImGui::SameLine();
  const std::string count = std::to_string(show.slides().size());
  const std::string place = editor.slide ? std::to_string(*editor.slide + 1) + " of " + count
                                         : count + (count == "1" ? " slide" : " slides");
  if (button("Slides", "Go to any slide", {.width = room, .flat = true, .shown = place}))
    ImGui::OpenPopup("slides");
  if (ImGui::BeginPopup("slides")) {
    if (menu_item("The scene itself", {}, {}, !editor.slide)) show.show(std::nullopt);
    for (std::size_t i = 0; i < show.slides().size(); ++i) {
      if (menu_item(std::to_string(i + 1) + "  " + show.slides()[i].title, {}, {}, editor.slide == i))
        show.show(i);
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (button("Next slide", "Page Down", {.width = side, .enabled = show.can_go_forward(), .shown = "›"}))
    show.forward();
  ImGui::Dummy({0, px(2)});
}

void draw_story(const Editor& editor, SlideShow& show) {
  draw_pager(editor, show);
  const scene::Slide* slide = show.current();
  if (slide == nullptr) {
    const scene::Scene& scene = editor.document.document().scene();
    paragraph(scene.title, Font::title);
    paragraph(scene.about);
    if (!scene.try_this.empty()) callout("Try it", scene.try_this, theme().accent);
    if (button("Start the lesson", "Page Down, or a clicker, turns the slides", {.width = -1, .on = true}))
      show.forward();
    return;
  }
  paragraph(slide->title, Font::title);
  if (!slide->text.empty()) paragraph(slide->text);
  if (!slide->question.empty()) callout("Question", slide->question, theme().warning);
  if (show.answer_hidden()) {
    if (button("Show the answer", "Page Down", {.width = -1})) show.forward();
  } else if (!slide->answer.empty()) {
    callout("Answer", slide->answer, theme().good);
  }
}

void install_mysteries(Parts& parts, Run& run, SlideShow& show) {
  parts.actions.push_back(
      {.name = "Hide this method",
       .menu = Menu::run,
       .group = 8,
       .tooltip =
           "Make the selected lane a mystery, for students to identify, and start again. Save keeps it so.",
       .enabled = [&run] { return !run.lane().settings.mystery; },
       .run =
           [&run] {
             scene::Lane lane = run.frame().setup.lanes.at(run.selected_lane);
             lane.mystery = true;
             lane.label.clear();
             run.runner().send(sim::ChangeLane{run.selected_lane, lane});
             run.runner().reset();  // Or rewinding would give it away.
           }});
  parts.actions.push_back({.name = "Reveal the methods",
                           .menu = Menu::run,
                           .group = 8,
                           .tooltip = "Show which method each mystery lane runs",
                           .enabled = [&show] { return show.has_mystery(); },
                           .run = [&show] { show.reveal_methods(); }});
}

}  // namespace

void install_lessons(Parts& parts, Run& run, Viewer& viewer, Editor& editor) {
  auto& show = parts.keep<SlideShow>(editor);
  parts.panels.push_back({.name = "Slide",
                          .place = Place::story,
                          .visible = [&show] { return !show.slides().empty(); },
                          .draw = [&] { draw_story(editor, show); }});
  parts.panels.push_back({.name = "Present", .place = Place::transport, .draw = [&parts, &viewer] {
                            if (button("Present",
                                       "Show only the scene, the slide, one plot and the chosen sliders (F5)",
                                       {.on = viewer.presenting})) {
                              parts.perform("Present");
                            }
                          }});
  parts.each_frame.emplace_back([&viewer, &show] {
    const bool busy = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (!busy && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) viewer.presenting = false;
    const scene::Slide* slide = viewer.presenting ? show.current() : nullptr;
    viewer.sliders = slide != nullptr ? slide->sliders : std::nullopt;
  });

  // A clicker's third button sends F5 or Shift+F5, and then Escape.
  parts.actions.push_back({.name = "Present",
                           .menu = Menu::view,
                           .group = 8,
                           .shortcut = ImGuiKey_F5,
                           .other_shortcut = ImGuiMod_Shift | ImGuiKey_F5,
                           .tooltip = "Show only the scene, the slide, one plot and the chosen sliders",
                           .checked = [&viewer] { return viewer.presenting; },
                           .run =
                               [&viewer] {
                                 viewer.presenting = !viewer.presenting;
                                 viewer.tool = "Grab";
                               }});
  parts.actions.push_back({.name = "Next slide",
                           .menu = Menu::view,
                           .group = 8,
                           .shortcut = ImGuiKey_PageDown,
                           .tooltip = "Show the answer, or go to the next slide",
                           .enabled = [&show] { return show.can_go_forward(); },
                           .run = [&show] { show.forward(); }});
  parts.actions.push_back({.name = "Previous slide",
                           .menu = Menu::view,
                           .group = 8,
                           .shortcut = ImGuiKey_PageUp,
                           .tooltip = "Hide the answer again, or go to the slide before",
                           .enabled = [&editor] { return editor.slide.has_value(); },
                           .run = [&show] { show.back(); }});
  install_slide_editor(editor, show);
  install_mysteries(parts, run, show);
}

}  // namespace phasebox::ui
