#include "ui/plots/panes.hpp"

#include <algorithm>

#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

const PlotTab* find_tab(const Parts& parts, std::string_view name) {
  const auto found = std::find_if(parts.plots.begin(), parts.plots.end(),
                                  [&](const PlotTab& tab) { return tab.name == name; });
  return found == parts.plots.end() ? nullptr : &*found;
}

float tab_width(const PlotTab& tab) {
  const WithFont font(Font::strong);
  return std::min(text_size(tab.title).x, px(170)) + px(15);
}

/// The pane's own tabs, as many as fit, and always the one that it shows.
std::vector<const PlotTab*> tabs_in(const Parts& parts, const Viewer& viewer, std::size_t pane,
                                    std::size_t count, float room) {
  const PlotTab* shown = find_tab(parts, viewer.view.plots[pane]);
  if (shown != nullptr) room -= tab_width(*shown);
  std::vector<const PlotTab*> tabs;
  for (const PlotTab& tab : parts.plots) {
    const bool at_home = std::min(static_cast<std::size_t>(tab.pane), count - 1) == pane;
    if (&tab != shown) {
      if (!at_home || !holds(tab.available) || viewer.plot_shown(tab.name)) continue;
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
  const std::string shown = viewer.view.plots[pane];
  ImGui::BeginGroup();
  if (ImGui::BeginTable("columns", 2, ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_BordersInnerV)) {
    ImGui::TableNextColumn();
    for (const PlotTab& tab : parts.plots) {
      const Named own(tab.name);
      if (holds(tab.available) && menu_item(tab.title, tab.tooltip, {}, tab.name == shown))
        viewer.view.plots[pane] = tab.name;
    }
    ImGui::TableNextColumn();
    if (const PlotTab* tab = find_tab(parts, shown)) {
      for (const auto& more : parts.plot_menu) more(*tab);
    }
    if (menu_item("Add a pane", "Show one more plot", {}, false, count < Panes::most && !viewer.presenting)) {
      parts.perform("Add a plot pane");
    }
    if (menu_item("Close this pane", "Give its room to the others", {}, false, count > 1)) {
      viewer.view.plots.erase(viewer.view.plots.begin() + static_cast<std::ptrdiff_t>(pane));
    }
    ImGui::EndTable();
  }
  ImGui::EndGroup();
}

bool only_names_lanes(const output::Chart& chart, const sim::Frame& frame) {
  return std::all_of(chart.series.begin(), chart.series.end(), [&](const output::Series& series) {
    for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
      if (series.label.starts_with(lane_name(frame, lane))) return true;
    }
    return series.label.empty() || series.label == "Reference";
  });
}

}  // namespace

Panes::Panes(Parts& parts) {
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
         for (Pane& pane : panes_) pane.view.unzoom();
       }});
}

std::size_t Panes::settle(Parts& parts, Viewer& viewer) {
  if (viewer.view.plots.empty()) {
    for (const char* name : {"energy", "phase", "stability"}) {
      const PlotTab* tab = find_tab(parts, name);
      if (tab != nullptr && (viewer.view.plots.empty() || holds(tab->available)))
        viewer.view.plots.emplace_back(name);
    }
  }
  if (viewer.view.plots.size() > most) viewer.view.plots.resize(most);
  return viewer.presenting ? 1 : viewer.view.plots.size();
}

void Panes::draw(Parts& parts, Run& run, Viewer& viewer, std::size_t pane, std::size_t count) {
  if (pane >= viewer.view.plots.size()) return;
  const std::string name = viewer.view.plots[pane];
  Pane& state = panes_.at(pane);
  if (state.shown != name || state.loads != run.loads()) state = {{}, name, run.loads()};

  const float side = ImGui::GetFrameHeight();
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - side;
  const float room = viewer.presenting ? 0 : ImGui::GetContentRegionAvail().x - side;
  for (const PlotTab* tab : tabs_in(parts, viewer, pane, count, room)) {
    ImGui::PushID(id_of(tab->name));
    if (draw_tab(*tab, tab->name == name)) viewer.view.plots[pane] = tab->name;
    ImGui::PopID();
    ImGui::SameLine(0, 0);
  }
  const Named named("Pane " + std::to_string(pane + 1));
  ImGui::SetCursorPosX(right);
  const bool more = button("More", "Every plot, and what can be done with this one",
                           {.width = side, .flat = true, .shown = "⋯"});
  if (begin_menu("plots", more)) {
    draw_pane_menu(parts, viewer, pane, count);
    ImGui::EndPopup();
  }
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(4));

  const PlotTab* tab = find_tab(parts, name);
  if (tab == nullptr) return note("This scene has no plot called " + name + ".");
  if (tab->controls) tab->controls();
  if (tab->draw) return tab->draw();
  output::Chart chart = tab->chart();
  Legend legend = Legend::always;
  // The presenter has no cards to tell the lanes by.
  if (only_names_lanes(chart, run.frame()) && !viewer.presenting)
    legend = pane == 0 && chart.series.size() > 1 ? Legend::where_free : Legend::none;
  state.view.draw(std::move(chart), legend, tab->overlay);
}

}  // namespace phasebox::ui
