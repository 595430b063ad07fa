#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

#include "ui/actions.hpp"
#include "ui/icons.hpp"
#include "ui/stage/stage.hpp"

namespace phasebox::ui {
namespace {

void draw_more_tools(const std::vector<const Tool*>& tools, Viewer& viewer) {
  if (!begin_menu("tools", icon_button("More tools", "More tools", {.flat = true}))) return;
  for (const Tool* tool : tools) {
    const glm::vec2 row = vec(ImGui::GetCursorScreenPos());
    if (menu_item("  " + tool->name, tool->tooltip, shortcut_name(tool->shortcut))) viewer.tool = tool->name;
    name_item(tool->name);
    draw_icon(tool->name, row + px(10), theme().muted);
  }
  ImGui::EndPopup();
}

/// Whoever only watches and throws needs no tools.
Rect draw_closed_bar(Viewer& viewer, Rect area) {
  const WithFont font(Font::small);
  ImGui::SetCursorScreenPos(im(glm::round(area.min + px(10))));
  viewer.building = button("Build", "Show the tools that add, move and erase things");
  return item_area();
}

}  // namespace

Rect draw_tool_bar(const Parts& parts, Viewer& viewer, Rect area) {
  if (viewer.tool != "Grab") viewer.building = true;
  if (!viewer.building) return draw_closed_bar(viewer, area);
  constexpr std::array<std::string_view, 6> everyday{"Grab", "Select", "Particle", "Spring", "Rod", "Wall"};
  const float side = ImGui::GetFrameHeight();
  const float pitch = side + std::round(px(3));
  const float margin = std::round(px(4));
  const auto room = static_cast<std::size_t>(std::max((area.size().y - px(24)) / pitch - 2, 0.0F));
  std::vector<const Tool*> shown;
  std::vector<const Tool*> more;
  for (const Tool& tool : parts.tools) {
    if (!holds(tool.available)) continue;
    const bool usual = std::ranges::count(everyday, tool.name) > 0 && shown.size() < room;
    (usual || tool.name == viewer.tool ? shown : more).push_back(&tool);
  }
  const auto buttons = static_cast<float>(shown.size() + (more.empty() ? 0 : 1));
  const glm::vec2 corner = glm::round(area.min + px(10));
  const Rect bar{corner, corner + glm::vec2(side, buttons * pitch - (pitch - side)) + 2 * margin};
  ImGui::GetWindowDrawList()->AddRectFilled(im(bar.min), im(bar.max), theme().panel, px(9));

  const Named named("Tools");
  glm::vec2 at = corner + margin;
  for (const Tool* tool : shown) {
    ImGui::SetCursorScreenPos(im(at));
    if (icon_button(tool->name, with_shortcut(tool->name, tool->shortcut) + "\n" + tool->tooltip,
                    {.on = viewer.tool == tool->name, .flat = true})) {
      viewer.tool = tool->name;
    }
    at.y += pitch;
  }
  if (more.empty()) return bar;
  ImGui::SetCursorScreenPos(im(at));
  draw_more_tools(more, viewer);
  return bar;
}

}  // namespace phasebox::ui
