// A tab for each plot of the registry, and for each of the scene's own.

#include <algorithm>
#include <utility>

#include "plots/axes.hpp"
#include "plots/plot.hpp"
#include "ui/plots/panes.hpp"
#include "ui/plots/sweep_plots.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

PlotTab bare_tab(const plots::Plot& plot, const Run& run) {
  PlotTab tab{
      .name = plot.name, .title = plot.title, .tooltip = plot.tooltip, .pane = static_cast<int>(plot.group)};
  if (plot.suits) tab.available = [suits = plot.suits, &run] { return suits(run.frame()); };
  return tab;
}

class RunPlots {
 public:
  RunPlots(Parts& parts, Run& run, Viewer& viewer)
      : parts_(parts), run_(run), viewer_(viewer), sweeps_(run, viewer) {}

  SweepPlots& sweeps() { return sweeps_; }

  PlotTab tab(const plots::Plot& plot) {
    PlotTab made = bare_tab(plot, run_);
    if (plot.is_sweep) {
      made.chart = [this, name = plot.name] { return sweeps_.chart(name); };
      made.click = [this, name = plot.name](const output::PlotArea& drawn, glm::vec2 mouse) {
        sweeps_.click(name, drawn, mouse);
      };
      return made;
    }
    made.chart = [this, name = plot.name] {
      const plots::Options options{theme().dark, run_.selected_lane, &viewer_.view, run_.before(), caution()};
      return plots::run_chart(name, run_.frame(), options).value_or(output::Chart{});
    };
    return made;
  }

  /// The scene's own plots come early among the tabs, as its author thought them worth a look. One that
  /// bears a built-in plot's name takes its place.
  void follow_scene() {
    if (loads_ != run_.loads()) caution_.reset();
    loads_ = run_.loads();
    if (builtin_.empty()) builtin_ = parts_.plots;
    if (own_ == run_.scene().plots) return;
    own_ = run_.scene().plots;
    std::vector<PlotTab>& tabs = parts_.plots = builtin_;
    for (std::size_t i = own_.size(); i-- > 0;) {
      std::erase_if(tabs, [&](const PlotTab& each) { return each.name == own_[i].name; });
      tabs.insert(tabs.begin() + (tabs.front().name == builtin_.front().name ? 1 : 0),
                  tab(plots::own_plot(run_.scene(), i)));
    }
  }

  void choose_caution(const PlotTab& shown) {
    const std::vector<scene::Caution>& cautions = run_.scene().cautions;
    if (shown.name != "cautions" || cautions.size() < 2) return;
    if (menu_item("The latest to be crossed", "Plot whichever caution acted last", {}, !caution_))
      caution_.reset();
    for (std::size_t i = 0; i < cautions.size(); ++i) {
      if (menu_item(cautions[i].name, cautions[i].expression, {}, caution_ == i)) caution_ = i;
    }
    ImGui::Separator();
  }

 private:
  std::size_t caution() const {
    if (caution_) return *caution_;
    const std::vector<step::RejectedTrial>& trials = run_.lane().trace.rejected;
    const auto latest = std::find_if(trials.rbegin(), trials.rend(), [](const step::RejectedTrial& trial) {
      return trial.cause == step::Rejection::caution;
    });
    return latest == trials.rend() ? 0 : latest->caution;
  }

  Parts& parts_;
  Run& run_;
  Viewer& viewer_;
  SweepPlots sweeps_;
  std::optional<std::size_t> caution_;
  std::uint64_t loads_ = 0;
  std::vector<PlotTab> builtin_;
  std::vector<scene::Plot> own_;
};

/// The next plot that is on offer and not yet shown.
void turn_pane(Parts& parts, Viewer& viewer, std::size_t pane) {
  const std::vector<PlotTab>& tabs = parts.plots;
  std::size_t at = 0;
  while (pane < viewer.view.plots.size() && at < tabs.size() && tabs[at].name != viewer.view.plots[pane])
    ++at;
  for (std::size_t k = 0; k < tabs.size(); ++k) {
    const PlotTab& tab = tabs[(at + k) % tabs.size()];
    if (!holds(tab.available) || viewer.plot_shown(tab.name)) continue;
    viewer.view.plots.resize(std::max(viewer.view.plots.size(), pane + 1));
    viewer.view.plots[pane] = tab.name;
    return;
  }
}

}  // namespace

PlotTab study_tab(std::string_view name, const Run& run, const Viewer& viewer,
                  std::function<output::Chart()> chart) {
  PlotTab tab = bare_tab(*std::ranges::find(plots::builtin_plots(), name, &plots::Plot::name), run);
  tab.chart = [&run, &viewer, own = tab.name, make = std::move(chart)] {
    return plots::with_axes(make(), plots::axes_of(run.scene(), viewer.view, own));
  };
  return tab;
}

void install_plots(Parts& parts, Run& run, Viewer& viewer) {
  RunPlots& tabs = parts.keep<RunPlots>(parts, run, viewer);
  for (const plots::Plot& plot : plots::builtin_plots()) {
    if (plot.draw) parts.plots.push_back(tabs.tab(plot));
    if (plot.draw || plot.study) continue;
    parts.plots.push_back(bare_tab(plot, run));
    if (plot.name == "events") parts.plots.back().draw = [&run] { draw_event_log(run); };
    if (plot.name == "steps") parts.plots.back().draw = [&run, &viewer] { draw_step_table(run, viewer); };
  }
  parts.overlays.emplace_back([&run, &viewer](Canvas& canvas) { read_step_dots(canvas, run, viewer); });
  parts.each_frame.emplace_back([&tabs] { tabs.follow_scene(); });
  parts.each_frame.emplace_back([&tabs] { tabs.sweeps().update(); });
  parts.busy.emplace_back([&tabs] { return tabs.sweeps().busy(); });
  parts.plot_menu.emplace_back([&tabs](const PlotTab& tab) { tabs.choose_caution(tab); });
  parts.actions.push_back({.name = "Next plot",
                           .shortcut = ImGuiMod_Shift | ImGuiKey_Period,
                           .tooltip = "Show another plot in the first pane",
                           .run = [&parts, &viewer] { turn_pane(parts, viewer, 0); }});
  parts.actions.push_back(
      {.name = "Large plot",
       .menu = Menu::view,
       .group = 8,
       .tooltip = "Let the first plot and the scene change places",
       .enabled = [&viewer] { return !viewer.view.plots.empty(); },
       .checked = [&viewer] { return viewer.plot_is_large(); },
       .run = [&viewer] { viewer.enlarge(viewer.plot_is_large() ? "" : viewer.view.plots.front()); }});
  parts.actions.push_back({.name = "Add a plot pane",
                           .tooltip = "Show one more plot under the scene",
                           .enabled = [&viewer] { return viewer.view.plots.size() < Panes::most; },
                           .run = [&parts, &viewer] { turn_pane(parts, viewer, viewer.view.plots.size()); }});
}

}  // namespace phasebox::ui
