#include "ui/lessons/drawing_editor.hpp"

#include "scene/markup.hpp"
#include "scene/particles.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::vector<scene::Key> drawing_keys(const std::string& shape, bool on_slide) {
  using scene::Type;
  std::vector<scene::Key> keys{
      {.name = "shape",
       .type = Type::choice,
       .help = "What is drawn",
       .fallback = "label",
       .choices = scene::Drawing::shape_words},
      {"points", Type::expressions,
       "One a line: a particle's name, or x, y as expressions. Add \"at step 1\" or \"in lane 2\" to tie it "
       "there"},
      {"text", Type::words, "Its words; {=bob.x} is a live number", "Words"},
      {"lane", Type::number, "Draw it for this lane alone", "Lane", "each"},
      {"step", Type::number, "Draw it as at the end of this step; 0 is the start", "At step", "the clock"},
      {"when", Type::expression, "Draw it only where this holds", "When", "always"},
      {"range", Type::pair, "A point that names s becomes a curve, as s runs from the first to the second",
       "Range of s"},
      {"color", Type::words, "As in #e69f00", "Colour", "the lane's"},
      {"each_step", Type::flag, "Draw it at the start and at every step so far", "At each step", "false"},
      {"dashed", Type::flag, "A broken line", "Dashed", "false"}};
  if (shape == "circle")
    keys.insert(keys.begin() + 2, {"radius", Type::expression, "An expression", "Radius", "a dot"});
  if (on_slide)
    keys.push_back(
        {"answer", Type::flag, "Keep it back until the answer is shown", "With the answer", "false"});
  return keys;
}

}  // namespace

void DrawingEditor::add(const scene::Path& list, scene::Drawing::Shape shape) {
  using Shape = scene::Drawing::Shape;
  using scene::Value;
  // It starts out in view, and tied to the plotted particle if there is one.
  const sim::Frame& frame = editor_.run.frame();
  const Vec3 middle = editor_.viewer.view.center.value_or(Vec3(0));
  const double size = editor_.viewer.view.height.value_or(4) / 5;
  const auto near = [&](double by) { return number(middle.x + by, 2) + ", " + number(middle.y + by, 2); };
  const std::string target =
      frame.focus && shape != Shape::zone ? scene::particle_name(*frame.scene, *frame.focus) : near(0);
  const bool one_point = shape == Shape::label || shape == Shape::circle;

  std::vector<scene::Entry> entries{
      {"shape", Value::text(scene::Drawing::shape_words.at(static_cast<std::size_t>(shape)))},
      {"points", one_point ? Value::texts({target}) : Value::texts({near(size), target})}};
  if (shape == Shape::label) entries.push_back({"text", Value::text("Here")});
  if (shape == Shape::circle) entries.push_back({"radius", Value::typed(number(size / 2, 2))});
  editor_.apply("Add drawing", [&](scene::Draft& draft) { chosen_ = draft.append(list, entries); });
}

void DrawingEditor::draw(const scene::Path& list) {
  if (std::exchange(list_, list) != list) chosen_.reset();
  const Named named("Drawing");
  heading("Drawings");
  const auto shape_of_item = [&](std::size_t i) {
    return editor_.document.source().string(list / i / "shape").value_or("label");
  };
  for (std::size_t i = 0; i < editor_.document.source().count(list); ++i) {
    const std::string words =
        scene::without_markup(editor_.document.source().string(list / i / "text").value_or(""));
    const std::string place = std::to_string(i + 1);
    if (button(
            place, "Show or hide its settings",
            {.width = -1,
             .on = chosen_ == i,
             .shown = std::string(place).append("  ").append(shape_of_item(i)).append("  ").append(words)}))
      chosen_ = chosen_ == i ? std::nullopt : std::optional(i);
    if (chosen_ != i) continue;
    form_.draw(drawing_keys(shape_of_item(i), list.size() > 1), {list / i});
    if (button("Delete", "Delete this drawing", {.width = -1})) {
      editor_.apply("Delete drawing", [&](scene::Draft& draft) { draft.remove(list / i); });
      chosen_.reset();
    }
  }
  if (begin_menu("shapes", button("Add drawing", "An arrow, a span, a label or a shaded zone on the scene",
                                  {.width = -1, .shown = "+ Add drawing"}))) {
    for (std::size_t i = 0; i < scene::Drawing::shape_words.size(); ++i) {
      if (menu_item(scene::Drawing::shape_words[i])) add(list, static_cast<scene::Drawing::Shape>(i));
    }
    ImGui::EndPopup();
  }
}

}  // namespace phasebox::ui
