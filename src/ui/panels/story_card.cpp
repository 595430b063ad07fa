#include "ui/panels/story_card.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "ui/icons.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/panels/panels.hpp"

namespace phasebox::ui {
namespace {

void draw_card_title(const std::string& title, Font font, Color color, bool& folded) {
  const float side = ImGui::GetFrameHeight();
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  ImGui::SetCursorScreenPos(im(start + glm::vec2(ImGui::GetContentRegionAvail().x - side + px(7), -px(5))));
  if (icon_button(folded ? "Unfold" : "Fold", folded ? "Show the text" : "Fold the text away",
                  {.flat = true}))
    folded = !folded;
  ImGui::SetCursorScreenPos(im(start));
  float& right = ImGui::GetCurrentWindow()->ContentRegionRect.Max.x;
  right -= side;
  paragraph(title, font, color);
  right += side;
}

}  // namespace

bool story_is_replaced(const Parts& parts) {
  return std::ranges::any_of(
      parts.panels, [](const Panel& panel) { return panel.place == Place::story && holds(panel.visible); });
}

void draw_story(Parts& parts, const Run& run, const std::string& title) {
  if (story_is_replaced(parts)) return draw_panels(parts, Place::story);
  paragraph(title, Font::title);
  draw_about(run.scene(), run.frame());
}

void StoryCard::draw(Parts& parts, const Run& run, const std::string& title, Rect room, bool& folded) {
  const bool replaced = story_is_replaced(parts);
  // A slide is there to be read.
  if (std::exchange(loads_, run.loads()) != run.loads() && replaced) folded = false;
  ImGui::SetCursorScreenPos(im(glm::round(room.min)));
  ImGui::SetNextWindowSizeConstraints({0, 0}, im(glm::max(room.size(), 1.0F)));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().panel);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(10));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::round(px(15)), std::round(px(12))});
  const bool shown = ImGui::BeginChild(
      ("story " + std::to_string(loads_)).c_str(), {std::max(std::round(room.size().x), 1.0F), 0},
      ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_NavFlattened);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  if (shown) {
    const bool quiet = replaced && !folded;
    draw_card_title(title, quiet ? Font::small : Font::subtitle, quiet ? theme().muted : theme().text,
                    folded);
    if (quiet) draw_panels(parts, Place::story);
    if (!replaced && !folded) draw_about(run.scene(), run.frame());
  }
  ImGui::EndChild();
  name_item("Story");
  height_ = item_area().size().y;
}

}  // namespace phasebox::ui
