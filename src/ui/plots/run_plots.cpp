// The tabs that show the run itself.

#include <algorithm>
#include <span>

#include "scene/particles.hpp"
#include "sim/runner.hpp"
#include "ui/plots/charts.hpp"
#include "ui/plots/panes.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::string event_sentence(const sim::Event& event, const scene::Scene& scene) {
  std::string text;
  if (event.kind == sim::EventKind::caution) {
    text = "“" + event.name + "” crossed zero, landing at " + number(event.value, 2);
  } else if (event.kind == sim::EventKind::collision) {
    text = event.name + " collided";
    if (const std::size_t comma = text.find(", "); comma != std::string::npos)
      text.replace(comma, 2, " and ");
  } else {
    const bool known = event.particle < scene::particle_count(scene);
    text = (known ? scene::particle_name(scene, event.particle) : "A particle") + " hit " + event.name;
  }
  if (event.halvings == 0) return text;
  return text + ", after halving the step " +
         (event.halvings == 1 ? "once" : std::to_string(event.halvings) + " times");
}

/// A clause on each line, if the whole is too wide for one.
std::string folded(std::string sentence, float width) {
  if (text_size(sentence).x <= width) return sentence;
  for (std::size_t at = 0; (at = sentence.find(", ", at)) != std::string::npos;) sentence[++at] = '\n';
  return sentence;
}

void draw_event_log(Run& run) {
  const sim::Frame& frame = run.frame();
  std::vector<std::pair<const sim::Event*, std::size_t>> rows;
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    for (const sim::Event& event : frame.lanes[lane].trace.events) {
      if (event.t <= frame.clock) rows.emplace_back(&event, lane);
    }
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.first->t > b.first->t; });
  if (rows.empty())
    return note("Nothing has happened yet. Crossings of cautions, hits and collisions are listed here.");
  const WithFont font(Font::small);
  ImGui::BeginChild("log", {0, 0}, ImGuiChildFlags_NavFlattened, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const float line = ImGui::GetFontSize();
  const float width = ImGui::GetContentRegionAvail().x;
  const bool wide = width > px(560);
  const glm::vec2 indent = wide ? glm::vec2(px(102), 0) : glm::vec2(px(20), line);
  const float wrap = std::max(width - indent.x, px(40));
  // Rows share one height, so that only those in view need be laid out; the latest few decide it.
  glm::vec2 size(width, line);
  for (const auto& row : std::span(rows).first(std::min<std::size_t>(rows.size(), 20))) {
    const float height = text_size(folded(event_sentence(*row.first, *frame.scene), wrap)).y;
    size.y = std::max(size.y, indent.y + height);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto [event, lane] = rows[static_cast<std::size_t>(i)];
      const std::string sentence = event_sentence(*event, *frame.scene);
      ImGui::PushID(i);
      if (hot_area(sentence, size, lane_name(frame, lane) + ": " + sentence + ". Click to go back there.")) {
        run.play(false);
        run.runner().seek(event->t);
      }
      ImGui::PopID();
      const glm::vec2 start = item_area().min;
      const std::string when = number(event->t, 6) + " s";
      draw_swatch(start + glm::vec2(0, line / 2), px(14), lane_look(frame.lanes[lane].style), false);
      draw_text(start + glm::vec2(px(20), 0), wide ? when : when + " · " + lane_name(frame, lane),
                theme().muted, wide ? px(80) : size.x - px(20));
      const ImVec4 clip(start.x, start.y, start.x + size.x, start.y + size.y);
      ImGui::GetWindowDrawList()->AddText(nullptr, 0, im(start + indent),
                                          ImGui::IsItemHovered() ? theme().accent : theme().text,
                                          folded(sentence, wrap).c_str(), nullptr, 0, &clip);
    }
  }
  ImGui::EndChild();
}

class RunPlots {
 public:
  RunPlots(Parts& parts, Run& run, Viewer& viewer) : parts_(parts), run_(run), viewer_(viewer) {}

  PlotTab tab(const RunPlot& plot) {
    PlotTab made{
        .name = plot.name, .title = plot.title, .tooltip = plot.tooltip, .pane = plot.of_particle ? 1 : 0};
    made.chart = [this, name = plot.name] {
      const ChartOptions options{theme().dark,      run_.selected_lane,     axis_,
                                 run_.before.get(), viewer_.view.reference, caution()};
      return run_chart(name, run_.frame(), options).value_or(output::Chart{});
    };
    if (plot.of_particle) made.available = [this] { return run_.frame().focus.has_value(); };
    if (plot.name == "cautions") made.available = [this] { return !run_.scene().cautions.empty(); };
    return made;
  }

  /// The scene's own plots come first among the tabs, as its author thought them worth a look.
  void follow_scene() {
    if (loads_ != run_.loads()) {
      axis_.reset();
      caution_.reset();
    }
    loads_ = run_.loads();
    if (own_ == run_.scene().plots) return;
    std::vector<PlotTab>& tabs = parts_.plots;
    tabs.erase(tabs.begin() + 1, tabs.begin() + 1 + static_cast<std::ptrdiff_t>(own_.size()));
    own_ = run_.scene().plots;
    for (auto plot = own_.rbegin(); plot != own_.rend(); ++plot) {
      tabs.insert(tabs.begin() + 1, tab({plot->name, plot->name, plot->expression + ", against time"}));
    }
  }

  void choose_axis(const PlotTab& shown) {
    if (shown.pane != 1) return;
    for (int axis = 0; axis < 3; ++axis) {
      if (menu_item(std::string("Along ") + "xyz"[axis], "Which component is plotted", {}, axis_ == axis))
        axis_ = axis;
    }
    ImGui::Separator();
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
    const std::vector<sim::RejectedTrial>& trials = run_.lane().trace.rejected;
    const auto latest = std::find_if(trials.rbegin(), trials.rend(), [](const sim::RejectedTrial& trial) {
      return trial.cause == sim::Rejection::caution;
    });
    return latest == trials.rend() ? 0 : latest->caution;
  }

  Parts& parts_;
  Run& run_;
  Viewer& viewer_;
  std::optional<int> axis_;
  std::optional<std::size_t> caution_;
  std::uint64_t loads_ = 0;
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

void install_plots(Parts& parts, Run& run, Viewer& viewer) {
  RunPlots& plots = parts.keep<RunPlots>(parts, run, viewer);
  for (const RunPlot& plot : builtin_plots()) {
    parts.plots.push_back(plots.tab(plot));
    if (plot.name != "cautions") continue;
    parts.plots.push_back({.name = "events",
                           .title = "Events",
                           .tooltip = "Every crossing, hit and collision, the latest first",
                           .available = [&run] { return has_events(run.scene()); },
                           .draw = [&run] { draw_event_log(run); }});
  }
  parts.each_frame.emplace_back([&plots] { plots.follow_scene(); });
  parts.plot_menu.emplace_back([&plots](const PlotTab& tab) {
    plots.choose_axis(tab);
    plots.choose_caution(tab);
  });
  parts.actions.push_back({.name = "Next plot",
                           .shortcut = ImGuiMod_Shift | ImGuiKey_Period,
                           .tooltip = "Show another plot in the first pane",
                           .run = [&parts, &viewer] { turn_pane(parts, viewer, 0); }});
  parts.actions.push_back({.name = "Add a plot pane",
                           .tooltip = "Show one more plot under the scene",
                           .enabled = [&viewer] { return viewer.view.plots.size() < Panes::most; },
                           .run = [&parts, &viewer] { turn_pane(parts, viewer, viewer.view.plots.size()); }});
}

}  // namespace phasebox::ui
