// The words beside the scene: its own, or a slide's with their question.

#include <cfloat>
#include <cmath>

#include "scene/markup.hpp"
#include "sim/gauge.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/lessons/rich_text.hpp"
#include "ui/lessons/slide_show.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_words(const sim::Frame& frame, std::string_view words, Font font = Font::body) {
  rich_paragraph(sim::with_live_numbers(words, frame), font);
}

void draw_section(const sim::Frame& frame, std::string_view name, Color color, std::string_view words) {
  if (words.empty()) return;
  ImGui::Dummy({0, px(1)});
  paragraph(name, Font::heading, color);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(3));
  draw_words(frame, words);
}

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
      if (menu_item(std::to_string(i + 1) + "  " + scene::without_markup(show.slides()[i].title), {}, {},
                    editor.slide == i))
        show.show(i);
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (button("Next slide", "Page Down", {.width = side, .enabled = show.can_go_forward(), .shown = "›"}))
    show.forward();
}

/// A button that is as tall as its words need, after a short sign such as a letter.
bool draw_option(const std::string& name, std::string_view sign, std::string_view words, std::string_view tip,
                 Color edge) {
  const float width = ImGui::GetContentRegionAvail().x;
  const glm::vec2 margin(px(30), px(5));
  const RichText text(words, Font::body, width - margin.x - px(6));
  const bool pressed = hot_area(name, {width, std::round(text.size().y + 2 * margin.y)}, tip);
  const Rect area = item_area();
  const bool lit =
      !tip.empty() && (ImGui::IsItemHovered() || (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(area.min), im(area.max), lit ? theme().hover : mixed(theme().card, edge, 0.12F),
                     px(6));
  list.AddRect(im(area.min), im(area.max), edge, px(6), 0, px(1));
  text.draw(area.min + margin, theme().text);
  const WithFont font(Font::strong);
  draw_text({area.min.x + px(9), area.center().y - ImGui::GetFontSize() / 2}, sign,
            edge == theme().border ? theme().muted : edge);
  return pressed;
}

void draw_choices(const Editor& editor, SlideShow& show, const scene::Slide& slide) {
  const bool open = show.answer_hidden();
  for (std::size_t i = 0; i < slide.choices.size(); ++i) {
    const bool right = !open && slide.correct == i;
    const bool picked = show.chosen() == i;
    // The others make room for the answer.
    if (!open && slide.correct && !right && !picked) continue;
    const bool wrong = picked && slide.correct && !right;
    const std::string letter(1, static_cast<char>('A' + i));
    const Color edge = right    ? theme().good
                       : wrong  ? theme().danger
                       : picked ? theme().accent
                                : theme().border;
    if (draw_option("Choice " + letter,
                    right   ? "✓"
                    : wrong ? "✕"
                            : letter,
                    sim::with_live_numbers(slide.choices[i], editor.run.frame()),
                    open ? "Choose this, and see the answer" : "", edge)) {
      show.choose(i);
    }
  }
}

void draw_question(const Editor& editor, SlideShow& show, const scene::Slide& slide) {
  const sim::Frame& frame = editor.run.frame();
  draw_section(frame, "Question", theme().warning, slide.question);
  draw_choices(editor, show, slide);
  if (!show.answer_hidden()) {
    draw_section(frame, "Answer", theme().good, slide.answer);
    return name_item("The answer");
  }
  if (slide.choices.empty() && button("Show the answer", "Page Down", {.width = -1})) show.forward();
}

/// Where room is short, it is the text that scrolls: the choices and the answer stay in sight.
void draw_slide(const Editor& editor, SlideShow& show, const scene::Slide& slide) {
  const sim::Frame& frame = editor.run.frame();
  ImGuiStorage& last_frame = *ImGui::GetStateStorage();
  const ImGuiID question_height = ImGui::GetID("question");
  const float top = ImGui::GetCursorScreenPos().y + ImGui::GetScrollY();
  const float room =
      editor.parts.story_floor - top - last_frame.GetFloat(question_height) - ImGui::GetStyle().ItemSpacing.y;
  const float least = px(show.answer_hidden() ? 70 : 24);
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::floor(std::max(room, least))});
  if (ImGui::BeginChild(("words " + std::to_string(editor.run.loads())).c_str(), {0, 0},
                        ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_NavFlattened)) {
    draw_words(frame, slide.title, editor.viewer.presenting ? Font::title : Font::subtitle);
    if (!show.problem().empty()) paragraph(show.problem(), Font::small, theme().danger);
    draw_words(frame, slide.text);
  }
  ImGui::EndChild();
  const float start = ImGui::GetCursorScreenPos().y;
  draw_question(editor, show, slide);
  const float height = ImGui::GetCursorScreenPos().y - start;
  if (std::abs(height - last_frame.GetFloat(question_height)) < 1) return;
  last_frame.SetFloat(question_height, height);
  // Even the question alone may be too tall. Its end is what has just changed.
  if (editor.parts.story_floor - top - height < least) {
    ImGui::SetScrollHereY(1);
  } else {
    ImGui::SetScrollY(0);
  }
  editor.run.wake();
}

}  // namespace

void draw_about(const scene::Scene& scene, const sim::Frame& frame) {
  draw_words(frame, scene.about);
  draw_section(frame, "Try it", theme().accent, scene.try_this);
}

void draw_lesson(const Editor& editor, SlideShow& show) {
  if (!show.slides().empty()) draw_pager(editor, show);
  if (const scene::Slide* slide = show.current()) {
    draw_slide(editor, show, *slide);
  } else {
    const scene::Scene& scene = editor.document.document().scene();
    if (editor.viewer.presenting) paragraph(scene.title, Font::title);
    draw_about(scene, editor.run.frame());
    if (!show.slides().empty() &&
        button("Start the lesson", "Page Down, or a clicker, turns the slides", {.width = -1, .on = true}))
      show.forward();
  }
  const std::optional<std::string> next = show.next_lesson();
  if (next && draw_option("Next lesson", "›", "Next: " + *next, "Page Down", theme().accent)) show.forward();
}

}  // namespace phasebox::ui
