// Ways to put a method to the test: give one lane other parameters or fewer digits, or turn time round.

#include <algorithm>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "ui/panels/equations.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_precision(Run& run) {
  scene::Lane settings = run.lane().settings;
  bool single = settings.precision == scene::Precision::single;
  if (!checkbox("Single precision", single,
                "Round the selected lane's state to about 7 digits after each step"))
    return;
  settings.precision = single ? scene::Precision::single : scene::Precision::full;
  run.send(sim::ChangeLane{run.selected_lane, settings});
}

void draw_own_parameters(Run& run) {
  scene::Lane settings = run.lane().settings;
  const Named named("Own");
  bool changed = false;
  for (const scene::Parameter& parameter : run.scene().parameters) {
    const auto own = settings.parameters.find(parameter.name);
    if (own == settings.parameters.end()) continue;
    const SliderOptions range{
        .min = parameter.min, .max = parameter.max, .logarithmic = parameter.logarithmic};
    changed = slider("This lane's " + parameter.name, own->second, range, "The selected lane's own value") ||
              changed;
  }
  const bool pressed = button("Parameters for this lane",
                              "Give the selected lane values that the others do not have", {.width = -1});
  if (begin_menu("Own parameters", pressed)) {
    for (const scene::Parameter& parameter : run.scene().parameters) {
      const bool has_it = settings.parameters.contains(parameter.name);
      if (!menu_item(parameter.name,
                     has_it ? "Follow the scene's slider again" : "Give it a slider of its own",
                     parameter.label, has_it))
        continue;
      if (settings.parameters.erase(parameter.name) == 0)
        settings.parameters[parameter.name] = parameter.value;
      changed = true;
    }
    ImGui::EndPopup();
  }
  if (changed) run.send(sim::ChangeLane{run.selected_lane, settings});
}

/// The scene's `reverse_at`, as it is being typed.
class ReversalField {
 public:
  explicit ReversalField(Editor& editor) : editor_(editor) {}

  void draw() {
    const std::optional<double> written = editor_.scene().reverse_at;
    if (!typing_) text_ = written ? base::format_number(*written) : "";
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Reverse at t =");
    ImGui::SameLine();
    const FieldResult result =
        text_field("Reverse at", text_, "A time at which every velocity is turned round",
                   {.font = Font::small, .hint = "never"});
    typing_ = result.active;
    if (!result.finished) return;
    const auto value = base::trim(text_).empty() ? std::nullopt : std::optional(scene::Value::typed(text_));
    editor_.apply("Set the reversal",
                  [&](scene::Draft& draft) { draft.change({{{"simulation", "reverse_at"}, value}}); });
  }

 private:
  Editor& editor_;
  std::string text_;
  bool typing_ = false;
};

}  // namespace

void install_experiments(Editor& editor) {
  Run& run = editor.run;
  const auto add = [&](const char* name, Place place, Condition visible, std::function<void()> draw) {
    editor.parts.panels.push_back(
        {.name = name, .place = place, .visible = std::move(visible), .draw = std::move(draw)});
  };
  add("Precision", Place::stepping, {}, [&run] { draw_precision(run); });
  add(
      "Own parameters", Place::stepping, [&run] { return !run.scene().parameters.empty(); },
      [&run] { draw_own_parameters(run); });
  ReversalField& reversal = editor.parts.keep<ReversalField>(editor);
  add(
      "Reversal", Place::stepping, [&run] { return !scene::why_not_reversible(run.scene()); },
      [&reversal] { reversal.draw(); });
  add(
      "Stretch", Place::show, [&run] { return scene::particle_count(run.scene()) == 0; },
      [&editor] {
        checkbox("Stretch the axes", editor.viewer.view.stretch,
                 "Give each axis a scale of its own, to fill the picture");
        note(
            "Arrows of velocity and force, and rejected trials, are drawn at particles. This scene has "
            "none.");
      });

  editor.parts.actions.push_back(
      {.name = "Reverse time",
       .menu = Menu::run,
       .group = 5,
       .tooltip = "Turn every velocity round. A reversible method retraces its steps.",
       .run = [&editor, &run] {
         if (const auto reason = scene::why_not_reversible(run.scene())) {
           editor.notices.notify("Time cannot be reversed here: " + *reason + ".");
         } else {
           run.send(sim::Reverse{run.selected_lane});
         }
       }});
}

}  // namespace phasebox::ui
