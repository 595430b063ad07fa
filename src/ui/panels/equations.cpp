// Equations typed as on a blackboard, a line each. The lines may name each other, so they are checked
// together at every key. They reach the scene only when one is finished and all are right.

#include "ui/panels/equations.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/edit/equation_lines.hpp"
#include "scene/variables.hpp"
#include "sim/plot_values.hpp"
#include "step/methods.hpp"
#include "ui/panels/equation_fields.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::EquationLine;

constexpr std::string_view new_equation_scene = R"(title = "Untitled"

[simulation]
dt = 0.05
methods = ["rk4", "euler"]

[view]
speed = 2
pause_at = 20
plots = ["variables"]
nullclines = true
)";

struct EquationExample {
  const char* name;
  std::vector<EquationLine> lines;
};

std::array<EquationExample, 4> equation_examples() {
  return {
      {{"Growth", {{"y' = y (1 - y)", "0.01"}}},
       {"Pendulum", {{"q'' = -sin(q)", "2"}}},
       {"Epidemic", {{"S' = -S I", "0.99"}, {"I' = S I - I/4", "0.01"}}},
       {"Heat", {{.text = "u[i]' = u[i-1] - 2u[i] + u[i+1]", .value = "abs(i - 10) < 4", .count = "21"}}}}};
}

/// What the safety copy keeps of a line, besides whether it is periodic.
template <class Line>
auto texts_of(Line& line) {
  return std::array{&line.text,         &line.value,       &line.velocity, &line.count,
                    &line.ends.front(), &line.ends.back(), &line.was};
}

class EquationPanel {
 public:
  explicit EquationPanel(Editor& editor) : editor_(editor) {}

  bool open = false;

  void begin_typing() {
    open = true;
    line_to_focus_ = 0;
  }

  /// True if some line has not reached the scene.
  bool has_draft() const {
    const auto typed = [](std::vector<EquationLine> lines) {
      std::erase_if(lines, [](const EquationLine& line) { return base::trim(line.text).empty(); });
      return lines;
    };
    return opening_ == editor_.document.opening() && typed(lines_) != typed(written_);
  }

  /// The energy, and then the same number of texts for each line.
  std::vector<std::string> typed() const {
    if (!has_draft()) return {};
    std::vector<std::string> texts{energy_};
    for (const EquationLine& line : lines_) {
      for (const std::string* text : texts_of(line)) texts.push_back(*text);
      texts.emplace_back(line.periodic ? "periodic" : "");
    }
    return texts;
  }

  void restore(const std::vector<std::string>& texts) {
    read_scene();
    energy_ = texts.front();
    change([&](auto& lines) {
      lines.assign(1, {});
      for (auto next = texts.begin() + 1; texts.end() - next > std::ssize(texts_of(lines.back()));) {
        for (std::string* text : texts_of(lines.back())) *text = *next++;
        lines.back().periodic = !next++->empty();
        if (!base::trim(lines.back().text).empty()) lines.emplace_back();
      }
    });
    open = true;
  }

  void draw() {
    if (version_ != editor_.document.version()) follow_scene();
    const std::vector<EquationLine> before = lines_;
    bool finished = false;
    entered_ = false;
    for (std::size_t i = 0; i < lines_.size(); ++i) finished = draw_line(i) || finished;
    if (!base::trim(lines_.back().text).empty()) change([](auto& lines) { lines.emplace_back(); });
    if (finished) run_lines();
    if (lines_.size() < before.size() && !refusal_.empty()) put_back(before);
    if (!refusal_.empty()) paragraph(refusal_, Font::small, theme().danger);
    if (lines_.size() == 1) {
      draw_examples();
    } else {
      draw_start();
      draw_duration();
      draw_energy();
    }
  }

 private:
  double start() const { return editor_.scene().start; }
  /// The scene's own: a slide may pause the run sooner.
  std::optional<double> written_pause() const { return editor_.scene().view.pause_at; }

  /// What is being typed outlives a save, or an edit of something else.
  void follow_scene() {
    const bool keep = has_draft();
    const std::vector<EquationLine> typed = lines_;
    const std::vector<EquationLine> before = written_;
    read_scene();
    if (keep && written_ == before) change([&](auto& lines) { lines = typed; });
  }

  /// The scene would not let a line go, and the panel must show what runs.
  void put_back(const std::vector<EquationLine>& before) {
    const std::string reason = refusal_;
    change([&](auto& lines) { lines = before; });
    refusal_ = "That equation stays, since a plot, a slide or something else needs it (" + reason + ").";
  }

  void read_scene() {
    const scene::Document& document = editor_.document.document();
    version_ = editor_.document.version();
    opening_ = editor_.document.opening();
    written_ = scene::equation_lines(scene::Draft(document.text()), document.scene());
    written_.emplace_back();
    energy_ = scene::with_primes(document.scene().energy.value_or(""));
    energy_mistake_.reset();
    const std::optional<double> pause = written_pause();
    start_ = base::format_number(start());
    duration_ = pause ? base::format_number(*pause) : "";
    change([&](auto& lines) { lines = written_; });
  }

  template <class Change>
  void change(const Change& alter) {
    alter(lines_);
    refusal_.clear();
    check_ = scene::check_lines(lines_, editor_.document.document().scene());
  }

  /// A line that is being typed is not yet wrong, and one that waits for another must let Enter pass.
  FieldResult draw_text(std::size_t i, float width) {
    FieldOptions options{
        .width = width,
        .font = Font::code,
        .hint = i == 0 ? "q'' = -sin(q) - c q'" : "another equation, or a formula such as r = 2q",
        .wraps = true};
    const auto& mistake = check_.mistakes[i];
    const bool shown = mistake && (active_line_ != i || entered_wrong_);
    if (shown && !check_.waits[i])
      options.mistake = Mistake{mistake->what(), mistake->offset, mistake->length};
    const std::string awaited = shown && check_.waits[i] ? mistake->what() : "";
    if (line_to_focus_ == i && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
      ImGui::SetKeyboardFocusHere();
      line_to_focus_.reset();
    }
    const FieldResult result = text_field(
        "Text", lines_[i].text,
        "A name, a prime for each derivative, =, and a formula. A new name becomes a slider.", options);
    if (!awaited.empty()) paragraph(awaited, Font::small, theme().warning);
    if (result.active) active_line_ = i;
    if (result.changed) change([&](auto&) { entered_wrong_ = false; });
    if (result.entered) {
      entered_ = true;
      entered_wrong_ = check_.mistakes[i] && !check_.waits[i];
      if (entered_wrong_ || i + 1 < lines_.size()) line_to_focus_ = entered_wrong_ ? i : i + 1;
    } else if (!result.active && active_line_ == i && line_to_focus_ != i) {
      active_line_.reset();
    }
    return result;
  }

  /// With one lane, an unknown has the colour of its curve in the plots.
  void draw_color(const EquationLine& line, glm::vec2 corner) const {
    if (editor_.run.frame().lanes.size() > 1) return;
    if (const std::optional<int> curve = sim::curve_of_variable(editor_.scene(), line.was)) {
      const glm::vec2 top = corner + glm::vec2(-px(7), px(3));
      ImGui::GetWindowDrawList()->AddRectFilled(im(top),
                                                im(top + glm::vec2(px(4), ImGui::GetFrameHeight() - px(6))),
                                                lane_look(*curve).color, px(2));
    }
  }

  /// The starting values stand beside the line where there is room. True if the user has finished with
  /// something.
  bool draw_line(std::size_t i) {
    const Named named("Equation " + std::to_string(i + 1));
    const float side = ImGui::GetFrameHeight();
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    const float whole = ImGui::GetContentRegionAvail().x;
    const float column = whole > px(760) ? px(270) : 0;
    const float width = whole - column - side - px(4);
    bool finished = draw_text(i, width).finished;
    draw_color(lines_[i], corner);
    ImVec2 below = ImGui::GetCursorScreenPos();

    ImGui::SetCursorScreenPos({corner.x + width + px(4), corner.y});
    const bool last = i + 1 == lines_.size();
    const bool removed =
        !last && button("Remove", "Take this line out", {.width = side, .flat = true, .shown = "×"});
    if (last && column > 0) ImGui::SetCursorScreenPos({corner.x + whole - px(64), corner.y});
    if (last &&
        button("Close", "Hide the equations; Edit > Equations shows them again",
               {.width = column > 0 ? px(64) : side, .flat = true, .shown = column > 0 ? "Hide" : "▴"}))
      open = false;

    const std::optional<scene::LeftSide> left = scene::left_side_of(lines_[i].text);
    if (left && left->order > 0) {
      const bool beside = column > 0 && !left->is_row;
      ImGui::SetCursorScreenPos(beside ? ImVec2(corner.x + whole - column + px(4), corner.y + px(1)) : below);
      ImGui::BeginGroup();
      finished |= draw_starts(lines_[i], *left, start());
      if (left->is_row) finished |= draw_row_shape(lines_[i], *left);
      ImGui::EndGroup();
      below.y = std::max(below.y, ImGui::GetCursorScreenPos().y);
    }
    ImGui::SetCursorScreenPos(below);
    if (removed) lines_.erase(lines_.begin() + static_cast<std::ptrdiff_t>(i));
    if (finished || removed) change([](auto&) {});
    return finished || removed;
  }

  void draw_examples() {
    note("Type one equation a line, and press Enter. Or start from:");
    const auto examples = equation_examples();
    const float width = std::min(share_of_line(static_cast<int>(examples.size())), px(110));
    for (const EquationExample& example : examples) {
      if (&example != &examples.front()) ImGui::SameLine();
      if (!button(example.name, example.lines.front().text, {.width = width})) continue;
      change([&](auto& lines) { lines.insert(lines.begin(), example.lines.begin(), example.lines.end()); });
      run_lines();
    }
  }

  void draw_energy() {
    ImGui::SameLine(0, px(14));
    const FieldResult result = labelled_field(
        "Energy", "Energy", energy_,
        "A quantity that the methods should keep. What the equations themselves do to it is not "
        "counted against them.",
        {.font = Font::code,
         .hint = "if any, as in q'^2/2 - cos(q)",
         .mistake = energy_mistake_,
         .wraps = true},
        false);
    if (result.changed) energy_mistake_.reset();
    const std::string typed(base::trim(energy_));
    if (!result.finished || typed == scene::with_primes(editor_.scene().energy.value_or(""))) return;
    if (const auto error =
            typed.empty() ? std::nullopt
                          : scene::Names(editor_.scene()).check_expression(energy_, scene::Use::equation)) {
      energy_mistake_ = Mistake{error->what(), error->offset, error->length};
      return;
    }
    if (edit("Edit the energy", [&](scene::Draft& draft) {
          draft.change({{{"simulation", "energy"},
                         typed.empty() ? std::nullopt : std::optional(scene::Value::text(typed))}});
        })) {
      restart();
    }
  }

  /// A pause that the new start would pass moves along with it.
  void draw_start() {
    const std::optional<double> time = parse_number(start_);
    const FieldResult result = labelled_field("From", "From t =", start_, "The time of the starting values",
                                              {.width = px(64), .wrong = !time}, false);
    if (!result.finished || !time || *time == start()) return;
    std::vector<scene::Change> changes{{{"simulation", "start"}, scene::Value::number(*time)}};
    std::optional<double> pause = written_pause();
    if (waits_at_start(pause, *time)) {
      pause = *pause + *time - start();
      changes.push_back({{"view", "pause_at"}, scene::Value::number(*pause)});
    }
    if (!edit("Edit the start", [&](scene::Draft& draft) { draft.change(changes); })) return;
    editor_.viewer.view.pause_at = pause;
    restart(true);
    follow_scene();
    run_lines();
  }

  void draw_duration() {
    const std::optional<double> until = parse_number(duration_);
    const bool blank = base::trim(duration_).empty();
    FieldOptions options{.width = px(76), .hint = "for ever", .wrong = !blank && !(until > start())};
    const bool finished =
        labelled_field("Run until", "until", duration_, "The time at which the run pauses", options, true)
            .finished;
    if (options.wrong) paragraph("Give a time after the start.", Font::small, theme().danger);
    if (!finished || options.wrong || until == written_pause()) return;
    const auto value = blank ? std::nullopt : std::optional(scene::Value::number(*until));
    if (!edit("Edit the duration",
              [&](scene::Draft& draft) { draft.change({{{"view", "pause_at"}, value}}); }))
      return;
    constexpr double seconds_to_watch = 10;
    editor_.viewer.view.pause_at = until;
    if (until) editor_.viewer.view.speed = (*until - start()) / seconds_to_watch;
    restart(true);
  }

  /// An edit that leaves alone what has been typed here. False if it was refused.
  bool edit(const std::string& label, const OpenDocument::Edit& alter) {
    refusal_ = editor_.document.apply(label, alter).value_or("");
    version_ = editor_.document.version();
    return refusal_.empty();
  }

  /// Makes the lines the scene's, if nothing is wrong with them.
  void run_lines() {
    try {
      change([&](auto& lines) {
        scene::follow_new_names(lines);
        scene::take_starting_values(lines, start());
      });
    } catch (const std::invalid_argument& error) {
      refusal_ = error.what();
      return;
    }
    if (!check_.passed() || lines_ == written_) return;
    const scene::Document before = editor_.document.document();
    if (!edit("Edit the equations",
              [&](scene::Draft& draft) { scene::write_lines(draft, before.scene(), lines_); }))
      return;
    restart();
    const std::size_t typed = lines_.size();
    read_scene();
    // A line such as k = 3 has gone, and perhaps the place that was to be typed in next.
    if (lines_.size() < typed && (entered_ || line_to_focus_)) line_to_focus_ = lines_.size() - 1;
    active_line_.reset();
  }

  /// Races the lanes from the start, with the camera fitted to the new motion unless the file places it. An
  /// edit of a run that is under way has been answered already, as a slider is.
  void restart(bool anew = false) {
    const scene::Document& document = editor_.document.document();
    const scene::Scene& scene = document.scene();
    sim::Setup setup = editor_.run.frame().setup;
    scene::View view = editor_.viewer.view;
    const scene::Scene& old = setup.document.scene();
    const auto row_of = [](const scene::Variable& variable) { return variable.row; };
    const bool same_axes = scene::phase_axes(scene) == scene::phase_axes(old) &&
                           (!scene::has_stepped_row(scene) ||
                            std::ranges::equal(scene.variables, old.variables, {}, row_of, row_of));
    if (scene::has_stepped_row(scene) && view.plots == std::vector<std::string>{"variables"})
      view.plots = {"space-time"};
    if (same_axes && !anew && editor_.run.whole_run() && !editor_.run.frame().at_start()) return;
    if (!scene.tracers && !(same_axes && scene::is_phase_plane(scene))) setup.tracers.clear();
    if (!scene.view.center || !same_axes) {
      view.center.reset();
      view.width = view.height = std::nullopt;
      view.stretch = scene.view.stretch;
    }
    setup.document = document;
    for (std::size_t i = 0; i < setup.lanes.size(); ++i) {
      const auto& method = editor_.run.frame().lanes[i].method;
      if (step::why_unsuited(scene, *method)) setup.lanes[i].method = scene::Lane{}.method;
    }
    editor_.restart(setup, view);
  }

  Editor& editor_;
  std::vector<EquationLine> lines_;    ///< The last is blank.
  std::vector<EquationLine> written_;  ///< As the scene has them.
  scene::LinesCheck check_;
  std::string refusal_;
  std::string energy_;
  std::optional<Mistake> energy_mistake_;
  std::string start_;
  std::string duration_;
  std::optional<std::size_t> active_line_;
  std::optional<std::size_t> line_to_focus_;
  bool entered_ = false;        ///< Enter was pressed in a line, in this frame.
  bool entered_wrong_ = false;  ///< Enter was pressed in the active line, and it has a mistake.
  std::optional<std::uint64_t> version_;
  std::uint64_t opening_ = 0;
};

}  // namespace

void install_equations(Editor& editor, Files& files) {
  Parts& parts = editor.parts;
  EquationPanel& panel = parts.keep<EquationPanel>(editor);
  parts.drafts.push_back({.name = "equations",
                          .words = "the equations that are not finished",
                          .typed = [&panel] { return panel.typed(); },
                          .restore = [&panel](const auto& texts) { panel.restore(texts); }});
  parts.panels.push_back({.name = "Equations",
                          .visible = [&panel] { return panel.open; },
                          .draw = [&panel] { panel.draw(); },
                          .wide = true});
  const auto after_new = std::ranges::find(parts.actions, "New", &Action::name) + 1;
  parts.actions.insert(after_new, {.name = "New equation",
                                   .menu = Menu::file,
                                   .shortcut = ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_N,
                                   .tooltip = "Type differential equations, and race the methods on them",
                                   .run = [&files, &panel] {
                                     files.create_from(new_equation_scene,
                                                       [&panel] { panel.begin_typing(); });
                                   }});
  parts.actions.push_back({.name = "Equations",
                           .menu = Menu::edit,
                           .group = 90,
                           .tooltip = "Type the equations of the scene's variables",
                           .checked = [&panel] { return panel.open; },
                           .run = [&panel] { panel.open = !panel.open; },
                           .side = "Equations"});
}

}  // namespace phasebox::ui
