// Adding a slide from what the window shows, and editing it.

#include <algorithm>
#include <utility>

#include "scene/markup.hpp"
#include "ui/editor/properties.hpp"
#include "ui/lessons/drawing_editor.hpp"
#include "ui/lessons/slide_show.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Value;

std::vector<scene::Key> slide_keys() {
  using scene::Type;
  return {
      {"title", Type::words, "The slide's heading"},
      {"text", Type::prose,
       "What the slide says. **bold**, `code`, $h^2$ and live numbers such as {=energy} work in all its "
       "words"},
      {"question", Type::prose, "For the class; the next click shows the answer"},
      {"choices", Type::expressions, "Answers to click, one a line"},
      {"correct", Type::number, "Which choice is right, counted from 1", "Right choice", "1 for A, 2 for B"},
      {"answer", Type::prose, "Hidden until the next click"},
      {"ask_at", Type::number, "The run waits at this time until the answer is shown", "Ask at", "never"},
      {"pause_at", Type::number, "The run stops at this time; at the start it waits for the answer",
       "Pause at", "never"},
      {"scene", Type::words, "Another scene to show: a file beside this one, or a built-in name", "Scene",
       "this one"},
      {"hints", Type::flag,
       "Leave the method's remarks, the step's limit and the analyses in view while the question is open",
       "Show hints", "false"}};
}

class SlideEditor {
 public:
  SlideEditor(Editor& editor, SlideShow& show)
      : editor_(editor), show_(show), form_(editor), drawings_(editor, form_) {}

  bool visible() const { return show_.editing; }
  void toggle() {
    show_.keep_changes();
    show_.editing = !show_.editing;
  }
  void update() { form_.update(); }

  /// The new slide comes after the one that is shown, or else last.
  void add() {
    show_.keep_changes();
    if (show_.slides().empty()) editor_.settle();
    const scene::Settings now =
        show_.current() != nullptr ? show_.settings() : editor_.settings(show_.subject().scene().view);
    const std::size_t place = editor_.slide ? *editor_.slide + 1 : show_.slides().size();
    const bool done = editor_.apply("Add slide", [&](Draft& draft) {
      std::size_t index =
          draft.append({"slide"}, {{"title", Value::text("Slide " + std::to_string(place + 1))}});
      if (editor_.visiting)
        draft.set({"slide", index, "scene"}, Value::text(show_.slides()[place - 1].scene));
      for (; index > place; --index) draft.exchange({"slide"}, index, index - 1);
      scene::write_slide(draft, show_.subject(), place, now);
    });
    if (!done) return;
    // What is on screen is this slide already, and stays as it is while the words are typed.
    editor_.slide = place;
    editor_.run.play(false);
    show_.editing = fresh_ = true;
  }

  void draw() {
    const Named named("Slide");
    if (show_.current() == nullptr) {
      show_.editing = !title_bar("The scene itself");
      return drawings_.draw({"drawing"});
    }
    const std::size_t index = *editor_.slide;
    paragraph("Slide " + std::to_string(index + 1) + " of " + std::to_string(show_.slides().size()),
              Font::strong);
    const float width = share_of_line(4);
    if (button("Earlier", "Move this slide up", {.width = width, .enabled = index > 0}))
      return move_to(index - 1);
    ImGui::SameLine();
    if (button("Later", "Move this slide down",
               {.width = width, .enabled = index + 1 < show_.slides().size()})) {
      return move_to(index + 1);
    }
    ImGui::SameLine();
    if (button("Delete", "Delete this slide", {.width = width})) return erase();
    ImGui::SameLine();
    if (button("Done", "Back to the slide as students see it", {.width = width, .on = true})) {
      show_.keep_changes();
      show_.editing = false;
    }
    note("The slide keeps the methods, sliders, camera and plots as you leave them.");
    if (!editor_.run.frame().setup.thresholds.empty() || editor_.run.frame().setup.contact_threshold)
      paragraph("A threshold is the scene's, and the same on every slide. Set it in the inspector.",
                Font::small, theme().warning);

    if (std::exchange(fresh_, false)) ImGui::SetKeyboardFocusHere();
    form_.draw(slide_keys(), {{"slide", index}});
    if (!show_.problem().empty()) paragraph(show_.problem(), Font::small, theme().danger);
    const scene::Slide& slide = *show_.current();
    for (const std::string* words : {&slide.text, &slide.question, &slide.answer}) {
      for (const std::string& typed : scene::undrawable_in(*words))
        paragraph(typed + " cannot be drawn.", Font::small, theme().warning);
    }
    if (button("Pause at this time", "Stop the run where it is now", {.width = -1})) pause_here();
    drawings_.draw({"slide", index, "drawing"});
    draw_sliders(index);
  }

 private:
  void move_to(std::size_t index) {
    show_.keep_changes();
    if (editor_.apply("Move slide",
                      [&](Draft& draft) { draft.exchange({"slide"}, *editor_.slide, index); })) {
      editor_.slide = index;
    }
  }

  void erase() {
    const std::size_t index = *editor_.slide;
    if (!editor_.apply("Delete slide", [&](Draft& draft) { draft.remove({"slide", index}); })) return;
    editor_.slide.reset();
    show_.show(show_.slides().empty() ? std::nullopt
                                      : std::optional(std::min(index, show_.slides().size() - 1)));
  }

  void pause_here() {
    const Value time = Value::typed(number(editor_.run.frame().clock, 4));
    editor_.apply("Set pause", [&](Draft& draft) { draft.set({"slide", *editor_.slide, "pause_at"}, time); });
  }

  void draw_sliders(std::size_t index) {
    heading("Sliders to offer");
    std::vector<std::string> all{"dt", "tolerance"};
    const scene::Scene& scene = show_.subject().scene();
    if (!scene.walls.empty() || scene.contacts.particles) all.emplace_back("threshold");
    for (const scene::Parameter& parameter : scene.parameters) all.push_back(parameter.name);
    for (const scene::Caution& caution : scene.cautions) all.push_back(caution.name);
    std::vector<std::string> offered = show_.current()->sliders.value_or(all);
    for (const std::string& name : all) {
      bool on = std::find(offered.begin(), offered.end(), name) != offered.end();
      if (!checkbox(name, on, "Show this slider while presenting")) continue;
      std::erase(offered, name);
      if (on) offered.push_back(name);
      editor_.apply("Choose sliders",
                    [&](Draft& draft) { draft.set({"slide", index, "sliders"}, Value::texts(offered)); });
    }
  }

  Editor& editor_;
  SlideShow& show_;
  Form form_;
  DrawingEditor drawings_;
  bool fresh_ = false;  ///< The title is about to be typed.
};

}  // namespace

void install_slide_editor(Editor& editor, SlideShow& show) {
  auto& panel = editor.parts.keep<SlideEditor>(editor, show);
  Parts& parts = editor.parts;
  parts.each_frame.emplace_back([&panel] { panel.update(); });

  parts.panels.push_back({.name = "Edit slide",
                          .place = Place::side,
                          .visible = [&panel] { return panel.visible(); },
                          .draw = [&panel] { panel.draw(); }});
  parts.actions.push_back({.name = "Add slide",
                           .menu = Menu::edit,
                           .group = 4,
                           .tooltip = "Start a new slide from what is shown, and then set it up",
                           .run = [&panel] { panel.add(); }});
  parts.actions.push_back(
      {.name = "Edit slide",
       .menu = Menu::edit,
       .group = 4,
       .tooltip = "Change the words, the drawings, the pause or the view of the slide that is shown",
       .enabled = [&show] { return show.current() != nullptr; },
       .checked = [&panel] { return panel.visible(); },
       .run = [&panel] { panel.toggle(); },
       .side = "Edit slide"});
  parts.actions.push_back({.name = "Drawings",
                           .menu = Menu::edit,
                           .group = 4,
                           .tooltip = "Draw arrows, spans, labels and shaded zones on the scene",
                           .run = [&panel] { panel.toggle(); },
                           .side = "Edit slide"});
}

}  // namespace phasebox::ui
