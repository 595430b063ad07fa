#include "ui/plots/panes.hpp"

#include <algorithm>
#include <utility>

#include "plots/charter.hpp"
#include "scene/plot_names.hpp"
#include "ui/icons.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

const PlotTab* find_tab(const Parts& parts, std::string_view name) {
  const auto found = std::find_if(parts.plots.begin(), parts.plots.end(),
                                  [&](const PlotTab& tab) { return tab.name == name; });
  return found == parts.plots.end() ? nullptr : &*found;
}

std::string& plot_in(Viewer& viewer, std::size_t pane) {
  return pane == Panes::large ? viewer.view.main : viewer.view.plots[pane];
}

std::string name_of(std::size_t pane) {
  return pane == Panes::large ? "Large pane" : "Pane " + std::to_string(pane + 1);
}

float tab_width(const PlotTab& tab) {
  const WithFont font(Font::strong);
  return std::min(text_size(tab.title).x, px(230)) + px(15);
}

/// The tab that the pane shows, and the first other of its own. The rest are in its menu.
std::vector<const PlotTab*> tabs_in(const Parts& parts, Viewer& viewer, std::size_t pane, std::size_t count,
                                    float room) {
  const PlotTab* shown = find_tab(parts, plot_in(viewer, pane));
  if (shown != nullptr) room -= tab_width(*shown);
  std::vector<const PlotTab*> tabs;
  int others = 1;
  for (const PlotTab& tab : parts.plots) {
    const bool at_home = std::min(static_cast<std::size_t>(tab.pane), count - 1) == pane;
    if (&tab != shown) {
      if (!at_home || !holds(tab.available) || viewer.plot_shown(tab.name) || others-- <= 0) continue;
      room -= tab_width(tab);
      if (room < 0) continue;
    }
    tabs.insert(at_home ? tabs.end() : tabs.begin(), &tab);
  }
  return tabs;
}

bool draw_tab(const PlotTab& tab, bool shown) {
  const bool pressed = hot_area(tab.title, {tab_width(tab), ImGui::GetFrameHeight()}, tab.tooltip);
  const Rect area = item_area();
  const WithFont font(shown ? Font::strong : Font::body);
  const float width = area.size().x - px(15);
  draw_text(area.min + glm::vec2(px(2), px(4)), tab.title,
            shown || ImGui::IsItemHovered() ? theme().text : theme().muted, width);
  if (shown) {
    ImGui::GetWindowDrawList()->AddRectFilled({area.min.x + px(2), area.max.y - px(3.5F)},
                                              {area.min.x + px(2) + width, area.max.y - px(1)},
                                              theme().accent, px(1));
  }
  return pressed;
}

void draw_pane_menu(Parts& parts, Viewer& viewer, std::size_t pane, std::size_t count) {
  const Named named("More");
  const std::string shown = plot_in(viewer, pane);
  ImGui::BeginGroup();
  if (ImGui::BeginTable("columns", 2, ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_BordersInnerV)) {
    ImGui::TableNextColumn();
    for (const PlotTab& tab : parts.plots) {
      const Named own(tab.name);
      if (holds(tab.available) && menu_item(tab.title, tab.tooltip, {}, tab.name == shown))
        plot_in(viewer, pane) = tab.name;
    }
    ImGui::TableNextColumn();
    if (const PlotTab* tab = find_tab(parts, shown)) {
      for (const auto& more : parts.plot_menu) more(*tab);
    }
    if (menu_item("Add a pane", "Show one more plot", {}, false, count < Panes::most && !viewer.one_plot())) {
      parts.perform("Add a plot pane");
    }
    if (menu_item("Close this pane", "Give its room to the others", {}, false,
                  count > 1 && pane != Panes::large)) {
      viewer.view.plots.erase(viewer.view.plots.begin() + static_cast<std::ptrdiff_t>(pane));
    }
    ImGui::EndTable();
  }
  ImGui::EndGroup();
}

/// At the right end of a pane's first row.
bool corner_button(bool enlarges, std::string_view tip) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight());
  return icon_button(enlarges ? "Enlarge" : "Shrink", tip, {.flat = true});
}

/// The cards are the legend of the lanes, so the plot lists only the rest. The presenter has no cards.
std::vector<output::Series> legend_beside_cards(const output::Chart& chart, const sim::Frame& frame,
                                                bool presenting) {
  std::vector<output::Series> legend = output::legend_of(chart);
  std::erase_if(legend, [&](const output::Series& entry) {
    // The scene labels the true path.
    if (entry.label == plots::reference_series(theme().dark).label && !presenting) return true;
    for (std::size_t lane = 0; lane < frame.lanes.size() && !presenting; ++lane) {
      const std::string name = lane_name(frame, lane);
      if (entry.lane || entry.label.starts_with(name + ", slope") || entry.label == name) return true;
    }
    return false;
  });
  return legend;
}

/// Sets a plot's ranges to those that the mouse asks for, and keeps the scale on which it moved them.
void zoom_axes(scene::Axes& axes, const output::Chart& chart, const output::Box& box) {
  const auto set = [](scene::Axis& axis, const output::Axis& drawn, output::Range range) {
    if (range.min < range.max) axis.range = {range.min, range.max};
    if (drawn.linear_within) axis.scaling = scene::Scaling::symmetric;
  };
  set(axes.x, chart.x, box.x);
  set(axes.y, chart.y, box.y);
}

}  // namespace

Panes::Panes(Parts& parts) {
  parts.each_frame.emplace_back([this] { crosshair_.begin_frame(); });
  parts.overlays.emplace_back([this](Canvas& canvas) { crosshair_.ring_in_scene(canvas); });
  const auto add = [&](const char* name, ImGuiKeyChord shortcut, const output::Box& part) {
    parts.actions.push_back({.name = name,
                             .shortcut = shortcut,
                             .repeats = true,
                             .tooltip = "Show another part of every plot",
                             .run = [this, part] {
                               for (Pane& pane : panes_) pane.view.move_to(part);
                             }});
  };
  add("Zoom the plots in", ImGuiMod_Alt | ImGuiKey_Equal, {{0.1, 0.9}, {0.1, 0.9}});
  add("Zoom the plots out", ImGuiMod_Alt | ImGuiKey_Minus, {{-0.125, 1.125}, {-0.125, 1.125}});
  add("Look left in the plots", 0, {{-0.25, 0.75}, {0, 1}});
  add("Look right in the plots", 0, {{0.25, 1.25}, {0, 1}});
  add("Look up in the plots", 0, {{0, 1}, {0.25, 1.25}});
  add("Look down in the plots", 0, {{0, 1}, {-0.25, 0.75}});
  parts.actions.push_back(
      {.name = "Fit the plots", .tooltip = "Let the axes follow the data again", .run = [this] {
         for (Pane& pane : panes_) pane.asked_to_fit = true;
       }});
}

std::size_t Panes::settle(Parts& parts, Viewer& viewer) {
  std::vector<std::string>& shown = viewer.view.plots;
  // Which plots suit a scene is known only once it has arrived.
  if (shown.empty() && viewer.loading()) return 1;
  if (shown.empty()) {
    const auto offer = [&](std::string_view name) {
      const PlotTab* tab = find_tab(parts, name);
      if (tab != nullptr && holds(tab->available) && std::ranges::count(shown, name) == 0)
        shown.emplace_back(name);
    };
    offer("energy");
    for (const PlotTab& tab : parts.plots) {
      if (tab.chart && std::ranges::count(scene::builtin_plot_names, tab.name) == 0) offer(tab.name);
    }
    if (shown.size() < 2) offer("variables");
    if (shown.empty()) offer("position");
    if (shown.size() < 2) offer("phase");
    offer("stability");
  }
  if (viewer.view.plots.size() > most) viewer.view.plots.resize(most);
  return viewer.one_plot() ? 1 : viewer.view.plots.size();
}

bool Panes::draw_chart(const PlotTab& tab, Pane& pane, Run& run, Viewer& viewer) {
  const output::Chart chart = tab.chart();
  const std::optional<ChartInput> input =
      pane.view.draw(chart, legend_beside_cards(chart, run.frame(), viewer.one_plot()));
  if (!input) return false;
  crosshair_.draw(chart, *input, run);
  if (input->clicked && tab.click) tab.click(input->drawn, vec(ImGui::GetMousePos()));
  if (input->double_clicked) pane.asked_to_fit = true;
  if (input->zoomed) {
    scene::Axes& axes = viewer.view.axes[tab.name];
    if (!pane.unzoomed) pane.unzoomed = axes;
    zoom_axes(axes, chart, *input->zoomed);
    run.wake();
  }
  return input->right_clicked;
}

void Panes::draw_scene_tab(Viewer& viewer) {
  const Named named("Scene pane");
  const char* tip = "Give the scene its place back";
  const bool pressed = draw_tab({.title = "Scene", .tooltip = tip}, true);
  if (corner_button(true, tip) || pressed) viewer.enlarge("");
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(4));
}

void Panes::draw_header(Parts& parts, Viewer& viewer, std::size_t pane, std::size_t count, bool ranged) {
  const std::string name = plot_in(viewer, pane);
  Pane& state = panes_.at(pane);
  const PlotTab more{.title = "More…", .tooltip = "Every plot, and what can be done with this one"};
  const float fit_width = ranged ? px(44) : 0;
  const float width = ImGui::GetContentRegionAvail().x - fit_width - ImGui::GetFrameHeight();
  const float right = ImGui::GetCursorPosX() + width;
  const float room = viewer.presenting || viewer.embedded ? 0 : width - tab_width(more);
  for (const PlotTab* tab : tabs_in(parts, viewer, pane, count, room)) {
    ImGui::PushID(id_of(tab->name));
    if (draw_tab(*tab, tab->name == name)) plot_in(viewer, pane) = tab->name;
    ImGui::PopID();
    ImGui::SameLine(0, 0);
  }
  const Named named(name_of(pane));
  const bool pressed = draw_tab(more, false);
  name_item("More");
  if (begin_menu("plots", std::exchange(state.asked_for_menu, false) || pressed)) {
    draw_pane_menu(parts, viewer, pane, count);
    ImGui::EndPopup();
  }
  if (ranged) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(right);
    if (button("Fit", "Let the axes follow the data again, as a double click does",
               {.width = fit_width, .flat = true}))
      state.asked_to_fit = true;
  }
  if (pane != large) {
    if (!viewer.close_up && corner_button(true, "Give this plot the large place")) viewer.enlarge(name);
  } else if (corner_button(false, "Put this plot back under the scene")) {
    viewer.enlarge("");
    viewer.show_plot(name);
  }
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(4));
}

void Panes::draw(Parts& parts, Run& run, Viewer& viewer, std::size_t pane, std::size_t count) {
  if (pane != large && pane >= viewer.view.plots.size()) return;
  const std::string name = plot_in(viewer, pane);
  Pane& state = panes_.at(pane);
  if (state.shown != name || state.loads != run.loads()) state = {{}, name, run.loads()};
  const auto chosen = viewer.view.axes.find(name);
  const bool ranged = chosen != viewer.view.axes.end() && (chosen->second.x.range || chosen->second.y.range);
  if (std::exchange(state.asked_to_fit, false) && ranged) {
    scene::Axes& axes = chosen->second;
    axes.x = state.unzoomed ? state.unzoomed->x : scene::Axis{axes.x.scaling};
    axes.y = state.unzoomed ? state.unzoomed->y : scene::Axis{axes.y.scaling};
    state.unzoomed.reset();
  }

  draw_header(parts, viewer, pane, count, ranged);

  const Named named(name_of(pane));
  const PlotTab* tab = find_tab(parts, name);
  if (tab == nullptr) return note("This scene has no plot called " + name + ".");
  // These foretell a run without playing it. They are also how a mystery is solved.
  const bool foretells = name == "stability" || name == "convergence" || name == "cost";
  if (run.withholding && foretells && !run.lane().settings.mystery) {
    ImGui::Dummy({0, px(8)});
    return note("Shown with the answer.");
  }
  if (tab->controls) tab->controls();
  if (tab->draw) return tab->draw();
  state.asked_for_menu = draw_chart(*tab, state, run, viewer);
  if (state.asked_for_menu || state.asked_to_fit) run.wake();
}

}  // namespace phasebox::ui
