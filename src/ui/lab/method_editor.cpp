// A method is checked and measured at every key, but reaches the scene only when it is sent into the race.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "integrators/multistep.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "ui/editor/editor.hpp"
#include "ui/lab/coefficient_form.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lab/method_draft.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::LabPanel;

class MethodEditor {
 public:
  MethodEditor(Run& run, Viewer& viewer, Editor& editor) : run_(run), viewer_(viewer), editor_(editor) {}

  bool open() const { return viewer_.view.panel == LabPanel::method; }

  /// The methods that have been typed and not raced, the one in hand last.
  std::vector<std::string> typed() const {
    if (opening_ != editor_.document.opening()) return {};
    std::vector<MethodDraft> drafts;
    drafts.reserve(set_aside_.size() + 1);
    for (const auto& [name, draft] : set_aside_) drafts.push_back(draft);
    if (is_typed()) drafts.push_back(draft_);
    return texts_of(drafts);
  }

  void restore(const std::vector<std::string>& texts) {
    opening_ = editor_.document.opening();
    set_aside_.clear();
    for (const MethodDraft& draft : drafts_in(texts)) set_aside_[draft.name] = draft_ = draft;
    set_aside_.erase(draft_.name);
    typed_ = true;
    in_scene_ = path_of_method(editor_.document.document().scene(), draft_.name).has_value();
    scene_.reset();
    viewer_.view.panel = LabPanel::method;
  }

  void toggle() {
    viewer_.view.panel = open() ? LabPanel::none : LabPanel::method;
    if (!open()) return;
    follow_document();
    if (!path_of_method(run_.scene(), run_.lane().settings.method) ||
        draft_.name == run_.lane().settings.method)
      return;
    if (const MethodDraft* own = find_own(run_.lane().settings.method)) turn_to(*own, true);
  }

  void draw() {
    follow_document();
    select_new_lane();
    if (title_bar("Write a method")) viewer_.view.panel = LabPanel::none;
    draw_chooser();
    const MethodDraft before = draft_;
    if (draft_.cells.empty()) {
      draw_lines();
    } else if (draft_.is_tableau() ? draw_tableau(draft_, check_)
                                   : draw_multistep(draft_, check_, run_.scene())) {
      check();
    }
    typed_ = typed_ || draft_ != before;
    if (check_.method) draw_findings(*check_.method);
    draw_buttons();
    paragraph(refusal_, Font::small, theme().danger);
    note(draft_.is_multistep() ? "The method is Σ αⱼ u(n + j) = h Σ βⱼ f(n + j). It is implicit unless the "
                                 "last β is 0. Fractions such as 1/3 are exact."
         : draft_.is_tableau()
             ? "Row i says where stage i is probed: kᵢ = f(u + h Σ aᵢⱼ kⱼ). Row b gives the step, u + h Σ bᵢ "
               "kᵢ. "
               "Anything on or above the diagonal makes the method implicit. Fractions such as 1/3 are exact."
             : "The lines run from top to bottom. x and v are whole vectors; h, t and the parameters are "
               "numbers. a(x, v, t) gives the acceleration. Or use f(x, t), and x is the whole state. Names "
               "set in the start last from step to step.");
    if (run_.scene().view.panel == LabPanel::method && !run_.scene().about.empty()) {
      heading(run_.scene().title);
      draw_about(run_.scene(), run_.frame());
    }
  }

 private:
  bool is_typed() const { return typed_ && std::ranges::count(own_, draft_) == 0; }

  const MethodDraft* find_own(std::string_view name) const {
    const auto found = std::ranges::find(own_, name, &MethodDraft::name);
    return found == own_.end() ? nullptr : &*found;
  }

  void check() {
    check_ = check_draft(draft_, run_.scene());
    refusal_.clear();
  }

  void take(const MethodDraft& draft, bool in_scene) {
    typed_ = typed_ && draft == draft_;
    with_start_ = with_start_ && draft.name == draft_.name;
    draft_ = draft;
    in_scene_ = in_scene;
    check();
  }

  /// Turns to another method. What was typed into this one comes back with it.
  void turn_to(MethodDraft draft, bool in_scene) {
    if (is_typed()) set_aside_[draft_.name] = draft_;
    const auto typed_before = set_aside_.extract(draft.name);
    if (typed_before) draft = typed_before.mapped();
    take(draft, in_scene);
    typed_ = !typed_before.empty();
  }

  /// Undo or a reload may change the method under the editor. What has been typed since is kept.
  void follow_document() {
    if (scene_ == run_.frame().scene || !run_.shows_last_load()) return;
    scene_ = run_.frame().scene;
    const MethodDraft* before = in_scene_ ? find_own(draft_.name) : nullptr;
    const bool untouched = before != nullptr && *before == draft_;
    own_ = own_methods(run_.frame().setup.document);
    const MethodDraft* now = in_scene_ ? find_own(draft_.name) : nullptr;
    if (std::exchange(opening_, editor_.document.opening()) != editor_.document.opening()) {
      set_aside_.clear();
      take(own_.empty() ? method_templates(*scene_).front().draft : own_.front(), !own_.empty());
    } else {
      take(untouched && now != nullptr ? *now : draft_, now != nullptr);
    }
  }

  void draw_chooser() {
    const float width = share_of_line(2);
    if (in_scene_) {
      std::vector<std::string> names(own_.size());
      std::ranges::transform(own_, names.begin(), &MethodDraft::name);
      auto index = static_cast<std::size_t>(std::ranges::find(names, draft_.name) - names.begin());
      if (index == names.size()) names.push_back(draft_.name);
      if (choice("Method", index, names, "This scene's own methods", width) && index < own_.size())
        turn_to(own_[index], true);
    } else if (text_field("Method name", draft_.name, "What the method will be called",
                          {.width = width, .font = Font::strong})
                   .changed) {
      check();
    }
    ImGui::SameLine();
    if (!begin_menu("templates", button("Templates", "Start a new method from a known one",
                                        {.width = width, .shown = "New from a template…"})))
      return;
    for (const MethodTemplate& each : method_templates(run_.scene())) {
      if (menu_item(each.title)) turn_to(each.draft, false);
    }
    for (const MethodDraft& own : own_) {
      if (!in_scene_ && menu_item("Back to " + own.name)) turn_to(own, true);
    }
    for (const auto& [name, draft] : std::map(set_aside_)) {
      if (find_own(name) == nullptr && menu_item("Back to " + name)) turn_to(draft, false);
    }
    ImGui::EndPopup();
  }

  void draw_lines() {
    const auto options = [&](const std::string& text, std::ptrdiff_t least, bool is_start) {
      FieldOptions field{.lines = static_cast<int>(
                             std::clamp<std::ptrdiff_t>(std::ranges::count(text, '\n') + 2, least, 16)),
                         .font = Font::code};
      if (!check_.method && check_.in_start == is_start)
        field.mistake = Mistake{check_.mistake, check_.offset, check_.length};
      return field;
    };
    with_start_ = with_start_ || !draft_.start.empty();
    if (with_start_) {
      note("At the start");
      if (text_field("Start lines", draft_.start, "What the first step needs to remember",
                     options(draft_.start, 2, true))
              .changed)
        check();
      note("Each step");
    }
    if (text_field("Method lines", draft_.step, "The update, one assignment a line",
                   options(draft_.step, 6, false))
            .changed)
      check();
    if (with_start_) return;
    const WithFont font(Font::small);
    with_start_ =
        button("Add memory", "Lines that run before the first step; their names last from step to step");
  }

  static void draw_findings(const integrators::Method& method) {
    const bool unstable = method.multistep && method.multistep->offending_root();
    const std::string title =
        method.order == 0 ? "It does not converge"
                          : fmt::format("Order {}{}", method.order, unstable ? " but not zero-stable" : "");
    callout(title + (method.implicit ? ", implicit"
                                     : fmt::format(", {} evaluation{} a step", method.evaluations,
                                                   method.evaluations == 1 ? "" : "s")),
            method.expect, method.order == 0 || unstable ? theme().warning : theme().good);
    name_item("Findings: " + title);
  }

  void draw_buttons() {
    const float width = share_of_line(2);
    const bool keyed = ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Enter);
    const bool pressed =
        button("Race it", "Put it in the scene, give it a lane and start again  (Ctrl+Enter)",
               {.width = width, .on = check_.method.has_value(), .enabled = check_.method.has_value()});
    if ((pressed || keyed) && check_.method) race();
    ImGui::SameLine();
    if (button("Delete method", "Take it out of the scene",
               {.width = width, .enabled = in_scene_, .shown = "Delete"}))
      erase();
  }

  std::optional<std::size_t> lane_of(const std::string& name) const {
    for (std::size_t i = 0; i < run_.frame().lanes.size(); ++i) {
      if (run_.frame().lanes[i].method->id == name) return i;
    }
    return std::nullopt;
  }

  bool edit(const std::string& what, const std::function<std::string(const scene::Document&)>& new_text) {
    try {
      const scene::Document document = editor_.document.document();
      const std::string text = new_text(document);
      if (text != document.text()) editor_.replace(sim::checked_document(text, document.file()), what);
      return true;
    } catch (const scene::Error& error) {
      refusal_ = error.problems().front().message;
    } catch (const std::exception& error) {
      refusal_ = error.what();
    }
    return false;
  }

  void race() {
    draft_.name = base::plain_text(draft_.name);
    if (!edit("Write " + draft_.name,
              [&](const scene::Document& document) { return text_with_method(document, draft_, in_scene_); }))
      return;
    in_scene_ = true;
    typed_ = false;
    if (!lane_of(draft_.name) && awaited_ != draft_.name) add_lane(run_, draft_.name);
    awaited_ = draft_.name;
    run_.runner().reset();
    run_.play(true);
    viewer_.show_plot("stability");
  }

  void select_new_lane() {
    if (const std::optional<std::size_t> lane = lane_of(awaited_)) {
      run_.selected_lane = *lane;
      awaited_.clear();
    }
  }

  void erase() {
    if (lane_of(draft_.name)) {
      refusal_ = "A lane is running it. Remove that lane first, or switch its method.";
      return;
    }
    edit("Delete " + draft_.name, [&](const scene::Document& document) {
      scene::Draft text(document.text());
      if (const auto path = path_of_method(document.scene(), draft_.name)) text.remove(*path);
      return text.text();
    });
  }

  Run& run_;
  Viewer& viewer_;
  Editor& editor_;
  std::shared_ptr<const scene::Scene> scene_;
  std::optional<std::uint64_t> opening_;
  std::vector<MethodDraft> own_;
  MethodDraft draft_;
  std::map<std::string, MethodDraft> set_aside_;
  bool in_scene_ = false;
  bool typed_ = false;       ///< The draft is the user's own work, and no mere template.
  bool with_start_ = false;  ///< The field for the start's lines is shown.
  DraftCheck check_;
  std::string refusal_;
  std::string awaited_;  ///< The method whose lane is to be selected once it appears.
};

}  // namespace

void install_method_editor(Parts& parts, Run& run, Viewer& viewer, Editor& editor) {
  MethodEditor& panel = parts.keep<MethodEditor>(run, viewer, editor);
  parts.drafts.push_back({.name = "method",
                          .words = "the method that has not been raced",
                          .typed = [&panel] { return panel.typed(); },
                          .restore = [&panel](const auto& texts) { panel.restore(texts); }});
  parts.panels.push_back({.name = "Method editor",
                          .width = 400,
                          .visible = [&panel] { return panel.open(); },
                          .draw = [&panel] { panel.draw(); },
                          .when_presenting = true});
  parts.actions.push_back(
      {.name = "Write a method",
       .menu = Menu::run,
       .group = 50,
       .shortcut = ImGuiKey_M,
       .tooltip = "Type a method, or fill in a Butcher tableau or multistep coefficients, and race it",
       .checked = [&panel] { return panel.open(); },
       .run = [&panel] { panel.toggle(); },
       .side = "Method editor"});
}

}  // namespace phasebox::ui
