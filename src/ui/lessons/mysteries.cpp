#include "ui/lessons/mysteries.hpp"

#include <algorithm>

#include "scene/mystery.hpp"
#include "sim/runner.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool is_locked(const scene::Lane& lane) { return lane.mystery && lane.lock != 0; }

class MysteryDialogs {
 public:
  explicit MysteryDialogs(Run& run) : run_(run) {}

  void ask_to_hide() { open(hiding_); }

  void ask_to_reveal() {
    if (std::ranges::any_of(run_.frame().setup.lanes, is_locked)) return open(revealing_);
    reveal_methods(run_);
  }

  void draw() {
    if (asks("Hide this method", hiding_, "Hide",
             "Choose a word that Reveal will ask for, and keep a note of it. With none, anyone can reveal "
             "it."))
      hide();
    if (asks("Reveal the methods", revealing_, "Reveal",
             "Type the word that was chosen when they were hidden.")) {
      wrong_ = reveal_methods(run_, word_) == 0;
      if (!wrong_) revealing_ = false;
    }
  }

 private:
  void open(bool& dialog) {
    dialog = true;
    wrong_ = false;
    word_.clear();
  }

  /// True once the word is entered.
  bool asks(const char* title, bool& shown, const char* verb, const char* explanation) {
    if (!begin_dialog(title, shown, {440, 0})) return false;
    bool entered = false;
    {
      const Named named("Mystery");
      note(explanation);
      if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
      const FieldResult field =
          text_field("Word", word_, "Capitals make no difference",
                     {.mistake = wrong_ ? std::optional(Mistake{"That is not the word."}) : std::nullopt});
      wrong_ = wrong_ && !field.changed;
      entered = button(verb, title, {.width = -1, .on = true}) || field.entered;
    }
    end_dialog();
    return entered;
  }

  void hide() {
    hiding_ = false;
    scene::Lane lane = run_.frame().setup.lanes.at(run_.selected_lane);
    lane.mystery = true;
    lane.lock = scene::lock_of(word_);
    lane.label.clear();
    run_.runner().send(sim::ChangeLane{run_.selected_lane, lane});
    run_.runner().reset();  // Or rewinding would give it away.
  }

  Run& run_;
  bool hiding_ = false;
  bool revealing_ = false;
  bool wrong_ = false;
  std::string word_;
};

}  // namespace

int reveal_methods(Run& run, std::string_view word) {
  int unlocked = 0;
  const std::vector<scene::Lane>& lanes = run.frame().setup.lanes;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    scene::Lane lane = lanes[i];
    if (!lane.mystery || !scene::reveal(lane, word)) continue;
    run.runner().send(sim::ChangeLane{i, lane});
    if (is_locked(lanes[i])) ++unlocked;
  }
  return unlocked;
}

void install_mysteries(Parts& parts, Run& run) {
  auto& dialogs = parts.keep<MysteryDialogs>(run);
  parts.panels.push_back({.name = "Mystery", .place = Place::dialog, .draw = [&dialogs] { dialogs.draw(); }});
  parts.actions.push_back(
      {.name = "Hide this method",
       .menu = Menu::run,
       .group = 8,
       .tooltip =
           "Make the selected lane a mystery, for students to identify, and start again. Save keeps it so.",
       .enabled = [&run] { return !run.lane().settings.mystery && !run.lane().settings.track; },
       .run = [&dialogs] { dialogs.ask_to_hide(); }});
  parts.actions.push_back(
      {.name = "Reveal the methods",
       .menu = Menu::run,
       .group = 8,
       .tooltip = "Show which method each mystery lane runs",
       .enabled = [&run] { return std::ranges::any_of(run.frame().setup.lanes, &scene::Lane::mystery); },
       .run = [&dialogs] { dialogs.ask_to_reveal(); }});
}

}  // namespace phasebox::ui
