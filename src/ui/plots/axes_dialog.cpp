// A plot's scales, ranges and coordinate belong to the view, like the camera: they act at once, and are
// written into the scene when it is saved.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "output/scale.hpp"
#include "plots/axes.hpp"
#include "plots/plot.hpp"
#include "scene/variables.hpp"
#include "ui/editor/editor.hpp"
#include "ui/plots/dialogs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

class AxesDialog {
 public:
  explicit AxesDialog(Editor& editor) : editor_(editor) {}

  void show(const std::string& plot) {
    plot_ = plot;
    open_ = true;
    const scene::Axes axes = chosen(plot);
    for (Side& side : sides_) {
      const std::optional<scene::Interval> range = (axes.*side.axis).range;
      side.low = range ? number(range->low, 6) : "";
      side.high = range ? number(range->high, 6) : "";
      side.mistake.clear();
    }
    time_unit_ = editor_.scene().view.time_unit;
    length_unit_ = editor_.scene().view.length_unit;
  }

  void draw_menu_items(const PlotTab& tab) {
    if (!tab.chart) return;
    scene::View& view = editor_.viewer.view;
    const std::optional<plots::Plot> plot = plots::find_plot(editor_.run.scene(), tab.name);
    if (plot && plot->group == plots::Group::motion) {
      for (const std::string& coordinate : scene::focus_names(editor_.run.scene())) {
        if (menu_item("Along " + coordinate, "Which coordinate is plotted", {},
                      chosen(tab.name).coordinate == coordinate))
          view.axes[tab.name].coordinate = coordinate;
      }
      ImGui::Separator();
    }
    const output::Chart chart = tab.chart();
    if (menu_item("Logarithmic", "For values that span many powers of ten", {}, chart.y.logarithmic))
      view.axes[tab.name].y.scaling =
          chart.y.logarithmic ? scene::Scaling::linear : scene::Scaling::logarithmic;
    if (menu_item("Axes...", "Set the scale and the range of both axes, and the units")) show(tab.name);
    const bool of_lanes =
        std::ranges::any_of(chart.series, [](const output::Series& s) { return s.lane.has_value(); });
    if (of_lanes && chart.time != output::Time::none &&
        menu_item("Show on the cards", "Each lane's card gives its present value", {},
                  view.metric == tab.name)) {
      view.metric = view.metric == tab.name ? "" : tab.name;
    }
    ImGui::Separator();
  }

  void draw() {
    if (!begin_dialog("Axes", open_, {520, 0})) return;
    const auto tab = std::ranges::find(editor_.parts.plots, plot_, &PlotTab::name);
    if (tab == editor_.parts.plots.end() || !tab->chart) {
      open_ = false;
    } else {
      const Named named("Axes");
      const output::Chart chart = tab->chart();
      for (Side& side : sides_) draw_side(side, chart);
      heading("Units of time and of length, for the whole scene");
      const float half = share_of_line(2);
      draw_unit("Time unit", "time_unit", time_unit_, half);
      ImGui::SameLine();
      draw_unit("Length unit", "length_unit", length_unit_, half);
    }
    if (!open_) ImGui::CloseCurrentPopup();
    end_dialog();
  }

 private:
  struct Side {
    const char* name;
    const char* range_key;
    scene::Axis scene::Axes::* axis;
    output::Along along;
    std::string low;
    std::string high;
    std::string mistake;
  };

  scene::Axes chosen(const std::string& plot) const {
    return plots::axes_of(editor_.scene(), editor_.viewer.view, plot);
  }

  void draw_side(Side& side, const output::Chart& chart) {
    static const std::array<std::string, 4> scalings{"Automatic", "Linear", "Logarithmic", "Symmetric log"};
    const Named named(side.name);
    const output::Axis& drawn = side.along == output::Along::x ? chart.x : chart.y;
    paragraph(side.name + (drawn.label.empty() ? "" : ": " + drawn.label), Font::strong);
    const float third = share_of_line(3);
    const std::optional<scene::Scaling> scaling = (chosen(plot_).*side.axis).scaling;
    std::size_t index = scaling ? 1 + static_cast<std::size_t>(*scaling) : 0;
    if (choice("Scale", index, scalings, "A symmetric axis is logarithmic on both sides of 0", third)) {
      (editor_.viewer.view.axes[plot_].*side.axis).scaling =
          index == 0 ? std::nullopt : std::optional(static_cast<scene::Scaling>(index - 1));
    }
    const output::Range now = output::Scale(chart, side.along).range();
    const std::string low_hint = "from " + number(now.min);
    const std::string high_hint = "to " + number(now.max);
    const char* tip = "Leave both ends empty, and the range follows the data";
    ImGui::SameLine();
    const bool low_typed = text_field("From", side.low, tip, {.width = third, .hint = low_hint}).finished;
    ImGui::SameLine();
    const bool high_typed = text_field("To", side.high, tip, {.width = third, .hint = high_hint}).finished;
    if (low_typed || high_typed) set_range(side, now);
    if (!side.mistake.empty()) paragraph(side.mistake, Font::small, theme().danger);
  }

  /// An end that is left empty stays where it is now.
  void set_range(Side& side, output::Range now) {
    side.mistake.clear();
    std::optional<scene::Interval>& range = (editor_.viewer.view.axes[plot_].*side.axis).range;
    const bool no_low = base::trim(side.low).empty();
    const bool no_high = base::trim(side.high).empty();
    if (no_low && no_high) {
      range.reset();
      return forget_own_range(side);
    }
    const std::optional<double> low = no_low ? now.min : parse_number(side.low);
    const std::optional<double> high = no_high ? now.max : parse_number(side.high);
    if (!low || !high) {
      side.mistake = "Type a number, such as 0.5 or 1e-3.";
    } else if (*low >= *high) {
      side.mistake = "The range must go from a lower number to a higher one.";
    } else {
      range = {*low, *high};
    }
  }

  void forget_own_range(const Side& side) {
    const std::vector<scene::Plot>& own = editor_.scene().plots;
    const auto found = std::ranges::find(own, plot_, &scene::Plot::name);
    if (found == own.end() || !(found->axes.*side.axis).range) return;
    const scene::Path path{"plot", static_cast<std::size_t>(found - own.begin()), side.range_key};
    editor_.apply("Free the range", [&](scene::Draft& draft) { draft.remove(path); });
  }

  void draw_unit(const char* label, const char* key, std::string& text, float width) {
    const char* tip = "A word for the axes and the clock. It changes no number.";
    if (!text_field(label, text, tip, {.width = width, .hint = "none"}).finished) return;
    editor_.apply("Set the unit", [&](scene::Draft& draft) {
      draft.set({"view", key}, scene::Value::text(base::trim(text)));
    });
  }

  Editor& editor_;
  bool open_ = false;
  std::string plot_;
  std::array<Side, 2> sides_{Side{"Up", "range", &scene::Axes::y, output::Along::y},
                             Side{"Across", "range_x", &scene::Axes::x, output::Along::x}};
  std::string time_unit_;
  std::string length_unit_;
};

}  // namespace

void install_axes_dialog(Editor& editor) {
  AxesDialog& dialog = editor.parts.keep<AxesDialog>(editor);
  editor.parts.panels.push_back(
      {.name = "Axes", .place = Place::dialog, .draw = [&dialog] { dialog.draw(); }});
  editor.parts.plot_menu.emplace_back([&dialog](const PlotTab& tab) { dialog.draw_menu_items(tab); });
  editor.parts.actions.push_back(
      {.name = "Axes and units...",
       .tooltip = "Set the scales and ranges of the first plot, and the scene's units",
       .enabled = [&editor] { return !editor.viewer.view.plots.empty(); },
       .run = [&dialog, &editor] { dialog.show(editor.viewer.view.plots.front()); }});
}

}  // namespace phasebox::ui
