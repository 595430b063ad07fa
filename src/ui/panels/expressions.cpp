// Cautions, rules and plots, written while the scene runs. What is typed is checked at every key, but reaches
// the scene only when it is finished and right.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "scene/edit/draft.hpp"
#include "scene/names.hpp"
#include "scene/words.hpp"
#include "sim/open.hpp"
#include "ui/editor/editor.hpp"
#include "ui/panels/panels.hpp"
#include "ui/statements.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Path;
using scene::Value;

/// A new rule's condition, so that it does not upset the run before it is finished.
constexpr const char* never = "t < 0";

enum class Kind { name, watch, curves, histograms, condition, assignments };

Value value_of(Kind kind, std::string_view text) {
  const std::vector<std::string_view> parts = statements(text);
  const bool several_curves = (kind == Kind::curves || kind == Kind::histograms) && parts.size() > 1;
  if (kind != Kind::assignments && !several_curves) return Value::text(base::trim(text));
  return Value::texts({parts.begin(), parts.end()});
}

class ExpressionEditor {
 public:
  ExpressionEditor(Run& run, Viewer& viewer, Notices& notices, Editor& editor)
      : run_(run), viewer_(viewer), notices_(notices), editor_(editor) {}

  bool open = false;

  /// For each field that differs from the scene, its id and its text.
  std::vector<std::string> typed() const {
    std::vector<std::string> texts;
    if (opening_ != editor_.document.opening()) return texts;
    for (const auto& [id, typed] : typed_) texts.insert(texts.end(), {std::to_string(id), typed.text});
    return texts;
  }

  void restore(const std::vector<std::string>& texts) {
    opening_ = editor_.document.opening();
    typed_.clear();
    for (std::size_t i = 0; i + 1 < texts.size(); i += 2)
      typed_[static_cast<ImGuiID>(std::strtoul(texts[i].c_str(), nullptr, 10))] = {texts[i + 1]};
    open = true;
  }

  void draw() {
    if (scene_ != run_.frame().scene) {
      scene_ = run_.frame().scene;
      names_.emplace(*scene_);
    }
    if (std::exchange(opening_, editor_.document.opening()) != editor_.document.opening()) typed_.clear();
    if (title_bar("Expressions")) open = false;
    note("Press Enter to apply what you typed.");
    draw_cautions();
    draw_rules();
    draw_plots();
    heading("Names you can use");
    paragraph(base::join(names_->on_offer(scene::Use::rule), "  "), Font::small, theme().accent);
    note(
        "+ − * / ^   < <= == != >= >   && ||   c ? a : b   pi sin cos tan asin acos atan atan2 sinh cosh "
        "tanh exp log "
        "sqrt abs sign min max hypot clamp floor ceil round mod. sum(e) and mean(e) run over the particles, "
        "as in sum(m*vx). A rule, a “do” and a plot see dt, and a "
        "plot energy, kinetic and potential.");
  }

 private:
  struct Typed {
    std::string text;
    std::optional<Mistake> mistake;
  };

  std::optional<Mistake> check(Kind kind, std::string_view text) const {
    const auto mistake = [&](std::optional<expr::Error> error,
                             std::string_view part) -> std::optional<Mistake> {
      if (!error) return std::nullopt;
      return Mistake{error->what(), static_cast<std::size_t>(part.data() - text.data()) + error->offset,
                     error->length};
    };
    if (kind == Kind::watch) return mistake(names_->check_expression(text, scene::Use::watch), text);
    if (kind == Kind::condition && !base::trim(text).empty()) {
      return mistake(names_->check_expression(text, scene::Use::rule), text);
    }
    if (kind == Kind::name || kind == Kind::condition) return std::nullopt;
    const scene::Use use = kind == Kind::histograms ? scene::Use::histogram : scene::Use::plot;
    for (const std::string_view part : statements(text)) {
      const auto error =
          kind == Kind::assignments ? names_->check_assignment(part) : names_->check_expression(part, use);
      if (auto found = mistake(error, part)) return found;
    }
    return std::nullopt;
  }

  /// Why the scene would not take the change; nothing if it did.
  std::optional<Mistake> apply(const std::string& what, const std::function<void(Draft&)>& change) {
    try {
      const scene::Document document = editor_.document.document();
      Draft draft(document.text());
      change(draft);
      if (draft.text() != document.text())
        editor_.replace(sim::checked_document(draft.text(), document.file()), what);
      return std::nullopt;
    } catch (const scene::Error& error) {
      return Mistake{error.problems().front().message};
    } catch (const std::exception& error) {
      return Mistake{error.what()};
    }
  }

  /// Shows `current` until something else is typed, and hands that to `commit` when it is finished.
  void field(const std::string& label, Kind kind, const std::string& current, FieldOptions options,
             const char* tip, const std::function<std::optional<Mistake>(const std::string&)>& commit) {
    const ImGuiID id = ImGui::GetID(id_of(label));
    Typed typed = typed_.contains(id) ? typed_[id] : Typed{current, std::nullopt};
    options.font = kind == Kind::name ? Font::strong : Font::code;
    options.mistake = typed.mistake;
    const FieldResult result = text_field(label, typed.text, tip, options);
    if (result.changed || result.finished) typed.mistake = check(kind, typed.text);
    if (result.finished && !typed.mistake && typed.text != current) {
      typed.mistake = commit(typed.text);
      if (!typed.mistake) typed.text = current;
    }
    if (typed.text == current) {
      typed_.erase(id);
    } else {
      typed_[id] = std::move(typed);
    }
  }

  void key_field(const Path& table, const char* key, Kind kind, const std::string& current,
                 const FieldOptions& options, const char* tip) {
    if (kind != Kind::name) label_of(key);
    field(key, kind, current, options, tip, [&](const std::string& text) {
      return apply("Edit " + table[0].key, [&](Draft& draft) {
        if (base::trim(text).empty()) return draft.remove(table / key);
        draft.set(table / key, value_of(kind, text));
      });
    });
  }

  static void label_of(const char* key) {
    draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(0, ImGui::GetStyle().FramePadding.y), key,
              theme().muted);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(46));
  }

  static float beside_button() { return ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4); }

  void remove_button(const Path& table, glm::vec2 row) {
    const ImVec2 next = ImGui::GetCursorScreenPos();
    ImGui::SetCursorScreenPos({row.x + beside_button() + px(4), row.y});
    if (button("Remove", "Take it out of the scene",
               {.width = ImGui::GetFrameHeight(), .flat = true, .shown = "×"})) {
      typed_.clear();
      const auto refusal = apply("Remove " + table[0].key, [&](Draft& draft) { draft.remove(table); });
      if (refusal) notices_.notify(refusal->message, Tone::error);
    }
    ImGui::SetCursorScreenPos(next);
  }

  void name_row(const Path& table, const std::string& name) {
    const glm::vec2 row = vec(ImGui::GetCursorScreenPos());
    key_field(table, "name", Kind::name, name, {.width = beside_button()},
              "Its name in the plots and the event log");
    remove_button(table, row);
  }

  void draw_cautions() {
    heading("Cautions");
    for (std::size_t i = 0; i < scene_->cautions.size(); ++i) {
      const scene::Caution& caution = scene_->cautions[i];
      const Named named("Caution " + std::to_string(i + 1));
      const Path table{"caution", i};
      name_row(table, caution.name);
      key_field(table, "expr", Kind::watch, caution.expression, {},
                "An expression that is zero when something crucial happens");
      key_field(table, "do", Kind::assignments, base::join(caution.assignments, "; "), {.hint = "nothing"},
                "Assignments to run at each crossing, with ; between them");
      label_of("when");
      const std::array<std::string, 3> ways{"it crosses zero either way", "it rises through zero",
                                            "it falls through zero"};
      auto way = static_cast<std::size_t>(caution.direction);
      if (choice("direction", way, ways, "Which crossings count")) {
        apply("Edit caution", [&](Draft& draft) {
          draft.set(table / "direction", Value::text(scene::direction_words.at(way)));
        });
      }
      ImGui::Separator();
    }
    field("New caution", Kind::watch, "", {.hint = "new, as in 1000 - ball.x"},
          "An expression that is zero when something crucial happens. A step that crosses zero by too much "
          "is halved.",
          [&](const std::string& text) {
            return apply("Add caution", [&](Draft& draft) {
              draft.append({"caution"}, {{"expr", value_of(Kind::watch, text)},
                                         {"threshold", Value::number(scene::first_threshold)}});
            });
          });
  }

  void draw_rules() {
    heading("Rules");
    for (std::size_t i = 0; i < scene_->rules.size(); ++i) {
      const Named named("Rule " + std::to_string(i + 1));
      const Path table{"rule", i};
      const glm::vec2 row = vec(ImGui::GetCursorScreenPos());
      key_field(table, "when", Kind::condition, scene_->rules[i].when.value_or(""),
                {.width = beside_button() - px(46), .hint = "always"},
                "The rule runs after each step for which this is true");
      remove_button(table, row);
      key_field(table, "do", Kind::assignments, base::join(scene_->rules[i].assignments, "; "), {},
                "Assignments, with ; between them");
      if (scene_->rules[i].when == never)
        paragraph("This rule is off. Write its “when”, or clear that to run it after every step.",
                  Font::small, theme().warning);
      ImGui::Separator();
    }
    field("New rule", Kind::assignments, "", {.hint = "new, as in ball.vx = 0"},
          "An assignment to run after steps. A new rule is off until you write its “when”.",
          [&](const std::string& text) {
            return apply("Add rule", [&](Draft& draft) {
              draft.append({"rule"},
                           {{"when", Value::text(never)}, {"do", value_of(Kind::assignments, text)}});
            });
          });
  }

  void draw_plots() {
    heading("Plots");
    for (std::size_t i = 0; i < scene_->plots.size(); ++i) {
      const Named named("Plot " + std::to_string(i + 1));
      const Path table{"plot", i};
      name_row(table, scene_->plots[i].name);
      key_field(table, "expr", scene_->plots[i].histogram ? Kind::histograms : Kind::curves,
                base::join(scene_->plots[i].expressions, "; "), {},
                "What is plotted, with ; between several curves");
      ImGui::Separator();
    }
    field("New plot", Kind::curves, "", {.hint = "new, as in ball.x*ball.vy"},
          "Any expression, to be plotted against time", [&](const std::string& text) {
            auto refusal = apply("Add plot", [&](Draft& draft) {
              draft.append({"plot"},
                           {{"name", value_of(Kind::name, text)}, {"expr", value_of(Kind::curves, text)}});
            });
            if (!refusal) viewer_.show_plot(base::trim(text));
            return refusal;
          });
  }

  Run& run_;
  Viewer& viewer_;
  Notices& notices_;
  Editor& editor_;
  std::shared_ptr<const scene::Scene> scene_;
  std::optional<scene::Names> names_;
  std::map<ImGuiID, Typed> typed_;
  std::uint64_t opening_ = 0;
};

}  // namespace

void install_expression_editor(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor) {
  ExpressionEditor& panel = parts.keep<ExpressionEditor>(run, viewer, notices, editor);
  parts.drafts.push_back({.name = "expressions",
                          .words = "an expression that is not finished",
                          .typed = [&panel] { return panel.typed(); },
                          .restore = [&panel](const auto& texts) { panel.restore(texts); }});
  parts.panels.push_back({.name = "Expressions",
                          .width = 390,
                          .visible = [&panel] { return panel.open; },
                          .draw = [&panel] { panel.draw(); }});
  parts.actions.push_back({.name = "Cautions, rules and plots",
                           .menu = Menu::edit,
                           .group = 90,
                           .shortcut = ImGuiMod_Shift | ImGuiKey_C,
                           .tooltip = "Write cautions, rules and plots while the scene runs",
                           .checked = [&panel] { return panel.open; },
                           .run = [&panel] { panel.open = !panel.open; },
                           .side = "Expressions"});
}

}  // namespace phasebox::ui
