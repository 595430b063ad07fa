// Makes or changes a [[plot]]. What is typed is checked at every key, and reaches the scene as one edit.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "scene/variables.hpp"
#include "sim/sliders.hpp"
#include "ui/editor/editor.hpp"
#include "ui/plots/dialogs.hpp"
#include "ui/plots/sweep_fields.hpp"
#include "ui/statements.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

class PlotDialog {
 public:
  explicit PlotDialog(Editor& editor) : editor_(editor) {}

  /// With no index, for a new plot.
  void show(std::optional<std::size_t> index) {
    const scene::Plot plot = index ? editor_.scene().plots.at(*index) : scene::Plot{};
    index_ = index;
    name_ = plot.name;
    curves_ = base::join(plot.expressions, "; ");
    x_ = plot.x;
    at_crossings_ = !plot.at.empty();
    sweep_.suggest(editor_.run.frame(), editor_.viewer.view, plot.over ? plot.over->name : slider_in_hand());
    if (plot.over)
      sweep_.read(scene::Draft(editor_.document.document().text()), {"plot", *index, "over"}, *plot.over);
    form_ = plot.over         ? Form::sweep
            : plot.histogram  ? Form::histogram
            : plot.at.empty() ? Form::curves
                              : Form::section;
    const std::vector<std::string> all = caution_names();
    caution_ = plot.at.empty() ? 0 : static_cast<std::size_t>(std::ranges::find(all, plot.at) - all.begin());
    refusal_.clear();
    open_ = fresh_ = true;
  }

  void show_sweep() {
    show(std::nullopt);
    form_ = Form::sweep;
    const scene::Scene& scene = editor_.scene();
    const std::vector<scene::Unknown> unknowns = scene::unknowns(scene);
    if (!unknowns.empty()) curves_ = unknowns.front().name;
    if (unknowns.empty() && !scene.particles.empty()) curves_ = scene.particles.front().name + ".x";
  }

  /// The offer under the sliders is for the one that was moved last.
  void draw_offer() {
    const sim::Frame& frame = editor_.run.frame();
    const std::vector<scene::Slider> sliders = sweepable_sliders(frame);
    std::vector<double> now;
    for (const scene::Slider& slider : sliders) {
      now.push_back(sim::value_of(slider, frame, 0));
      // A step may follow a parameter, so the first that has moved is the one.
      if (seen_.size() != sliders.size() || now.back() == seen_[now.size() - 1]) continue;
      moved_ = slider.track.name;
      seen_.clear();
    }
    seen_ = std::move(now);
    const WithFont font(Font::small);
    const std::string shown = "Plot against " + slider_in_hand() + "…";
    if (button("Plot against", "Make one run for each value of a slider, and plot what comes out",
               {.shown = shown}))
      show_sweep();
  }

  void draw_menu_items(const PlotTab& tab) {
    const std::vector<scene::Plot>& own = editor_.scene().plots;
    const auto found = std::ranges::find(own, tab.name, &scene::Plot::name);
    if (found != own.end() && menu_item("Change this plot...", "What it shows, and against what"))
      show(static_cast<std::size_t>(found - own.begin()));
    if (menu_item("New plot...", "Anything against anything, a Poincaré section or a histogram"))
      show(std::nullopt);
    ImGui::Separator();
  }

  void draw() {
    if (index_ && *index_ >= editor_.scene().plots.size()) open_ = false;
    if (!begin_dialog("Plot", open_, {520, 0})) return;
    {
      const Named named("Plot");
      draw_forms();
      const bool entered = draw_fields();
      if (!refusal_.empty()) paragraph(refusal_, Font::small, theme().danger);
      const bool ready =
          !curves().empty() && !mistake_in(curves_, true) && (!has_x() || !mistake_in(x_, false));
      const bool pressed =
          button("Apply", "Put it in the scene, and show it",
                 {.width = px(120), .on = true, .enabled = ready, .shown = index_ ? "Apply" : "Add"});
      if (ready && (pressed || entered)) apply();
      if (index_) ImGui::SameLine();
      if (index_ && button("Erase", "Take this plot out of the scene")) erase();
    }
    if (!open_) ImGui::CloseCurrentPopup();
    end_dialog();
  }

 private:
  enum class Form { curves, section, histogram, sweep };

  bool has_x() const { return form_ == Form::curves || form_ == Form::section; }
  bool has_caution() const { return form_ == Form::section || (form_ == Form::sweep && at_crossings_); }

  std::string slider_in_hand() const {
    const std::vector<scene::Slider> sliders = sweepable_sliders(editor_.run.frame());
    const auto is_moved = [&](const scene::Slider& slider) { return slider.track.name == moved_; };
    if (std::ranges::any_of(sliders, is_moved)) return moved_;
    // The step comes after the parameters, and has the convergence plot.
    return sliders[sliders.size() > 1 && sliders[0].of == scene::Slider::Of::step ? 1 : 0].track.name;
  }

  std::vector<std::string> caution_names() const {
    std::vector<std::string> names;
    names.reserve(editor_.scene().cautions.size());
    for (const scene::Caution& caution : editor_.scene().cautions) names.push_back(caution.name);
    return names;
  }

  scene::Use use() const { return form_ == Form::histogram ? scene::Use::histogram : scene::Use::plot; }

  std::vector<std::string> curves() const {
    std::vector<std::string> all;
    for (const std::string_view part : statements(curves_)) all.emplace_back(base::trim(part));
    return all;
  }

  /// What it shows, with a number if another plot is called that.
  std::string usual_name() const {
    const std::string stem =
        std::string(base::trim(curves_)) + (form_ == Form::sweep ? " against " + sweep_.slider() : "");
    const std::vector<scene::Plot>& plots = editor_.scene().plots;
    for (int count = 1;; ++count) {
      std::string name = count == 1 ? stem : stem + " (" + std::to_string(count) + ")";
      const auto found = std::ranges::find(plots, name, &scene::Plot::name);
      if (found == plots.end() || static_cast<std::size_t>(found - plots.begin()) == index_) return name;
    }
  }

  std::optional<Mistake> mistake_in(std::string_view text, bool several) const {
    for (const std::string_view part :
         several || base::trim(text).empty() ? statements(text) : std::vector{text}) {
      if (const auto error = scene::Names(editor_.scene()).check_expression(part, use()))
        return Mistake{error->what(), static_cast<std::size_t>(part.data() - text.data()) + error->offset,
                       error->length};
    }
    return std::nullopt;
  }

  void draw_forms() {
    const float width = share_of_line(4);
    const bool has_cautions = !editor_.scene().cautions.empty();
    if (button("Curves", "A line through the values after every step",
               {.width = width, .on = form_ == Form::curves}))
      form_ = Form::curves;
    ImGui::SameLine();
    if (button("Points",
               has_cautions ? "A point each time that a caution is crossed: a Poincaré section"
                            : "A point each time that a caution is crossed. This scene has no cautions.",
               {.width = width, .on = form_ == Form::section, .enabled = has_cautions}))
      form_ = Form::section;
    ImGui::SameLine();
    if (button("Histogram", "How many particles have each value now",
               {.width = width, .on = form_ == Form::histogram}))
      form_ = Form::histogram;
    ImGui::SameLine();
    if (button("Many runs", "One run for each value of a slider",
               {.width = width, .on = form_ == Form::sweep}))
      form_ = Form::sweep;
  }

  /// True if Enter was pressed in one of them.
  bool draw_fields() {
    const bool counts = form_ == Form::histogram;
    note(counts ? "Count each particle's" : "Plot");
    if (std::exchange(fresh_, false)) ImGui::SetKeyboardFocusHere();
    bool entered = text_field("Expression", curves_, "Put ; between several",
                              {.font = Font::code,
                               .hint = counts ? "sqrt(vx^2 + vy^2)" : "kinetic; potential",
                               .mistake = mistake_in(curves_, true)})
                       .entered;
    if (form_ == Form::sweep) {
      entered |= sweep_.draw(editor_.run.frame(), at_crossings_);
      if (!editor_.scene().cautions.empty())
        checkbox("At a caution's crossings", at_crossings_,
                 "A point for each, in place of one for the run's end");
    }
    if (has_x()) {
      note("against");
      entered |= text_field("Against", x_, "The time, or any other expression",
                            {.font = Font::code, .hint = "t", .mistake = mistake_in(x_, false)})
                     .entered;
    }
    if (has_caution() && caution_ < editor_.scene().cautions.size()) {
      note("at each crossing of");
      choice("Caution", caution_, caution_names(), "Its direction decides which crossings count");
    }
    note("and call it");
    entered |= text_field("Name", name_, "The name on its tab", {.hint = usual_name()}).entered;
    std::string names = base::join(scene::Names(editor_.scene()).on_offer(use()), "  ");
    if (names.size() > 400) names = names.substr(0, names.rfind("  ", 400)) + "  …";
    paragraph(names, Font::small, theme().accent);
    return entered;
  }

  void apply() {
    using scene::Value;
    const std::vector<std::string> all = curves();
    const std::string name = base::trim(name_).empty() ? usual_name() : std::string(base::trim(name_));
    const std::string x(base::trim(x_));
    const auto given = [](bool wanted, const Value& value) {
      return wanted ? std::optional(value) : std::nullopt;
    };
    const std::string old_name = index_ ? editor_.scene().plots[*index_].name : "";
    const std::string at = has_caution() ? caution_names().at(caution_) : "";
    const auto refusal =
        editor_.document.apply(index_ ? "Change plot" : "Add plot", [&](scene::Draft& draft) {
          if (index_) scene::rename(draft, editor_.scene(), thing(), name);
          std::size_t index = index_.value_or(0);
          if (!index_) index = draft.append({"plot"}, {{"name", Value::text(name)}});
          const scene::Path table{"plot", index};
          draft.change({{table / "expr", all.size() == 1 ? Value::text(all.front()) : Value::texts(all)},
                        {table / "x", given(has_x() && !x.empty() && x != "t", Value::text(x))},
                        {table / "at", given(!at.empty(), Value::text(at))},
                        {table / "over", given(form_ == Form::sweep, sweep_.table(at_crossings_))},
                        {table / "histogram", given(form_ == Form::histogram, Value::boolean(true))}});
          if (form_ != Form::histogram) draft.remove(table / "bins");
          thing().kind->edited(draft, table, "expr");
        });
    refusal_ = refusal.value_or("");
    if (refusal) return;
    std::ranges::replace(editor_.viewer.view.plots, old_name, name);
    editor_.viewer.show_plot(name);
    open_ = false;
  }

  void erase() {
    editor_.erase({thing()});
    open_ = false;
  }

  scene::Thing thing() const { return {scene::find_kind(editor_.scene(), "plot"), index_.value_or(0)}; }

  Editor& editor_;
  bool open_ = false;
  bool fresh_ = false;
  std::optional<std::size_t> index_;
  Form form_ = Form::curves;
  std::string name_;
  std::string curves_;
  std::string x_;
  std::size_t caution_ = 0;
  SweepFields sweep_;
  bool at_crossings_ = false;
  std::vector<double> seen_;
  std::string moved_;
  std::string refusal_;
};

}  // namespace

void install_plot_dialog(Editor& editor) {
  PlotDialog& dialog = editor.parts.keep<PlotDialog>(editor);
  editor.parts.panels.push_back(
      {.name = "Plot", .place = Place::dialog, .draw = [&dialog] { dialog.draw(); }});
  editor.parts.panels.insert(std::next(std::ranges::find(editor.parts.panels, "Sliders", &Panel::name)),
                             {.name = "Plot against",
                              .place = Place::sliders,
                              .visible =
                                  [&editor] {
                                    return !editor.viewer.one_plot() && !editor.viewer.sliders &&
                                           sweepable_sliders(editor.run.frame()).size() > 1;
                                  },
                              .draw = [&dialog] { dialog.draw_offer(); }});
  editor.parts.actions.push_back(
      {.name = "Plot against a slider...",
       .menu = Menu::view,
       .group = 9,
       .tooltip = "Make one run for each value of a slider, and plot what comes out",
       .run = [&dialog] { dialog.show_sweep(); }});
  editor.parts.plot_menu.emplace_back([&dialog](const PlotTab& tab) { dialog.draw_menu_items(tab); });
  editor.parts.actions.push_back(
      {.name = "New plot...",
       .menu = Menu::view,
       .group = 9,
       .tooltip = "Plot anything against anything, a Poincaré section or a histogram",
       .run = [&dialog] { dialog.show(std::nullopt); }});
}

}  // namespace phasebox::ui
