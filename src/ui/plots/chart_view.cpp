#include "ui/plots/chart_view.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "ui/plots/screen_painter.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// From 0 to 1 along both axes.
glm::dvec2 share_of(Rect area, ImVec2 point) {
  return glm::vec2(point.x - area.min.x, area.max.y - point.y) / area.size();
}

/// The part of the plot that the mouse asks for, in shares of its axes. The wheel zooms, the left button
/// drags, and the right one draws a box. Over an axis's numbers, only that axis moves.
std::optional<output::Box> part_asked_for(Rect area, bool equal_scale) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 mouse = share_of(area, io.MousePos);
  const auto moving = [&](glm::dvec2 at) { return glm::dvec2(at.x >= 0 ? 1 : 0, at.y >= 0 ? 1 : 0); };
  const auto box = [](glm::dvec2 low, glm::dvec2 high) {
    return output::Box{{low.x, high.x}, {low.y, high.y}};
  };
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const glm::dvec2 shrink =
        (1 - std::pow(0.85, io.MouseWheel)) * (equal_scale ? glm::dvec2(1) : moving(mouse));
    return box(shrink * mouse, 1.0 - shrink * (1.0 - mouse));
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    const glm::dvec2 by = glm::dvec2(-io.MouseDelta.x, io.MouseDelta.y) / glm::dvec2(area.size()) *
                          moving(share_of(area, io.MouseClickedPos[ImGuiMouseButton_Left]));
    if (by != glm::dvec2(0)) return box(by, by + 1.0);
  }
  const ImVec2 start = io.MouseClickedPos[ImGuiMouseButton_Right];
  const glm::vec2 extent = glm::abs(vec(io.MousePos) - vec(start));
  if (extent.x < px(8) || extent.y < px(8)) return std::nullopt;
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Right))
    ImGui::GetWindowDrawList()->AddRectFilled(start, io.MousePos, faded(theme().accent, 0.25F));
  if (!ImGui::IsItemDeactivated() || !ImGui::IsMouseReleased(ImGuiMouseButton_Right)) return std::nullopt;
  return box(glm::min(mouse, share_of(area, start)), glm::max(mouse, share_of(area, start)));
}

void read_clicks(ChartInput& input) {
  const ImGuiIO& io = ImGui::GetIO();
  const Rect& area = input.drawn.area;
  const bool within = ImGui::IsItemHovered() && area.contains(vec(io.MousePos));
  const auto clicked = [&](ImGuiMouseButton button) {
    return within && ImGui::IsMouseReleased(button) && area.contains(vec(io.MouseClickedPos[button])) &&
           io.MouseDragMaxDistanceSqr[button] < io.MouseDragThreshold * io.MouseDragThreshold;
  };
  input.hovered = within && !ImGui::IsAnyMouseDown();
  input.clicked = clicked(ImGuiMouseButton_Left) && io.MouseClickedLastCount[ImGuiMouseButton_Left] == 1;
  input.right_clicked = clicked(ImGuiMouseButton_Right);
  input.double_clicked = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

}  // namespace

Color chart_ink(std::optional<output::Color> color, double opacity) {
  return faded(color ? from_rgb(*color) : theme().text, static_cast<float>(opacity));
}

std::optional<ChartInput> ChartView::draw(output::Chart chart, const std::vector<output::Series>& legend) {
  if (chart.series.empty() && chart.regions.empty()) {
    ImGui::Dummy({0, px(10)});
    note(chart.caption.empty() ? "Nothing to plot yet." : chart.caption);
    return std::nullopt;
  }
  ImGui::InvisibleButton("chart", im(glm::max(vec(ImGui::GetContentRegionAvail()), px(20))),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  const Rect room = item_area();
  chart.title.clear();  // Its tab has it.
  ChartInput input{draw_figure(room, chart, legend, labels_)};
  const auto& [area, x, y] = input.drawn;
  name_area("Plot", area);
  if (!chart.caption.empty()) name_area(chart.caption, {{room.min.x, area.max.y}, room.max});
  read_clicks(input);
  std::optional<output::Box> part = part_asked_for(area, chart.equal_scale);
  if (!part) part = std::exchange(asked_, std::nullopt);
  if (part) input.zoomed = {x.part(part->x.min, part->x.max), y.part(part->y.min, part->y.max)};
  return input;
}

}  // namespace phasebox::ui
