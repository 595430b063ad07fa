#include "ui/region.hpp"

#include <glm/common.hpp>

#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Fades out the foot of a panel that has more below.
void hint_at_more() {
  if (ImGui::GetScrollY() + px(14) >= ImGui::GetScrollMaxY()) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 end = vec(list.GetClipRectMax());
  const glm::vec2 start(list.GetClipRectMin().x, end.y - px(38));
  const Color clear = faded(theme().panel, 0);
  list.AddRectFilledMultiColor(im(start), {end.x, end.y - px(12)}, clear, clear, theme().panel,
                               theme().panel);
  list.AddRectFilled({start.x, end.y - px(12)}, im(end), theme().panel);
  draw_chevron({(start.x + end.x) / 2, end.y - px(6)}, theme().muted);
}

}  // namespace

void region(std::string_view name, Rect area, glm::vec2 padding, ImGuiWindowFlags flags,
            const std::function<void()>& draw) {
  area = {glm::round(area.min), glm::round(area.max)};
  ImGui::SetCursorScreenPos(im(area.min));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(glm::round(padding * px(1))));
  const bool shown =
      ImGui::BeginChild(static_cast<ImGuiID>(id_of(name)), im(glm::max(area.size(), 1.0F)),
                        ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_NavFlattened, flags);
  ImGui::PopStyleVar();
  if (shown) draw();
  if (shown && flags != unscrolled) hint_at_more();
  ImGui::EndChild();
}

}  // namespace phasebox::ui
