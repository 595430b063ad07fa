#include "ui/lessons/lessons.hpp"

#include "ui/lessons/mysteries.hpp"
#include "ui/lessons/slide_show.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::vector<std::string> words_of(const SlideShow& show) {
  const scene::Slide* const slide = show.current();
  if (slide == nullptr) return {show.subject().scene().about, show.subject().scene().try_this};
  std::vector words{slide->title, slide->text, slide->question};
  words.insert(words.end(), slide->choices.begin(), slide->choices.end());
  if (!show.answer_hidden()) words.push_back(slide->answer);
  return words;
}

}  // namespace

void install_lessons(Parts& parts, Run& run, Viewer& viewer, Editor& editor, Files& files) {
  auto& show = parts.keep<SlideShow>(editor, files);
  parts.show_slide = [&show](std::size_t index) { show.show(index); };
  parts.story_words = [&show] { return words_of(show); };
  parts.panels.push_back({.name = "Slide",
                          .place = Place::story,
                          .visible = [&show] { return !show.slides().empty() || show.next_lesson(); },
                          .draw = [&] { draw_lesson(editor, show); }});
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
    show.begin_frame();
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
                               [&viewer, &show] {
                                 show.keep_changes();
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
  install_mysteries(parts, run);
}

}  // namespace phasebox::ui
