#include "ui/lab/step_sheet.hpp"

#include <algorithm>

#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Draws at the cursor and moves it down. A line that is too long breaks only before a plus or a minus.
void draw_formula_text(std::string_view text, Color color, float indent, float width) {
  const auto next_break = [](std::string_view line, std::size_t from) {
    return std::min({line.find(" + ", from + 1), line.find(" − ", from + 1), line.size()});
  };
  for (bool first = true; !text.empty(); first = false) {
    const float left = indent + (first ? 0 : px(14));
    std::size_t end = next_break(text, 0);
    while (end < text.size() && text_size(text.substr(0, next_break(text, end))).x <= width - left)
      end = next_break(text, end);
    draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(left, 0), text.substr(0, end), color,
              width - left);
    ImGui::Dummy({width, ImGui::GetFontSize()});
    text.remove_prefix(end);
  }
}

void draw_readings(const std::vector<analysis::Reading>& readings, float width) {
  const bool deep = std::ranges::any_of(
      readings, [](const auto& reading) { return reading.vector && reading.vector->z != 0; });
  const WithFont font(Font::small);
  for (const analysis::Reading& reading : readings) {
    analysis::Tuple value{reading.number};
    if (reading.vector) value.assign(&reading.vector->x, &reading.vector->x + (deep ? 3 : 2));
    const glm::vec2 at = vec(ImGui::GetCursorScreenPos());
    draw_text(at, reading.name, theme().muted, px(116));
    draw_text(at + glm::vec2(px(120), 0), analysis::spell(value, deep ? 4 : 6), theme().text,
              width - px(120));
    ImGui::Dummy({width, ImGui::GetFontSize()});
  }
}

void draw_current_page(const analysis::Page& page, Color color) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().card);
  ImGui::PushStyleColor(ImGuiCol_Border, color);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_ChildBorderSize, px(1.2F));
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(8));
  ImGui::BeginChild("current", {0, 0}, ImGuiChildFlags_Borders | ImGuiChildFlags_AutoResizeY,
                    ImGuiWindowFlags_NoScrollWithMouse);
  const float width = ImGui::GetContentRegionAvail().x;
  if (page.working.empty()) paragraph(page.title, Font::strong, color);
  for (const analysis::WorkedLine& line : page.working) {
    {
      const WithFont font(Font::strong);
      draw_formula_text(line.formula, color, 0, width);
    }
    for (const std::string& step : line.steps) {
      draw_formula_text("= " + step, theme().text, px(12), width);
      name_item("= " + step);
    }
  }
  draw_readings(page.readings, width);
  const bool repeats_formula = !page.working.empty() && page.text.starts_with(page.symbol + " =");
  if (!repeats_formula) paragraph(page.text, Font::small, theme().muted);
  ImGui::EndChild();
  ImGui::PopStyleVar(3);
  ImGui::PopStyleColor(2);
}

/// A line a formula. Once it has been passed, its value stands at the right.
bool draw_other_page(const analysis::Page& page, bool passed, Color color) {
  const float width = ImGui::GetContentRegionAvail().x - px(20);
  const Color ink = passed ? color : mixed(theme().panel, theme().muted, 0.75F);
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  if (page.working.empty()) draw_formula_text(page.title, passed ? theme().muted : ink, px(10), width);
  for (const analysis::WorkedLine& line : page.working) {
    const glm::vec2 at = vec(ImGui::GetCursorScreenPos());
    const float taken = text_size(line.formula).x + px(12);
    draw_formula_text(line.formula, ink, px(10), width + px(10));
    if (!passed) continue;
    const WithFont font(Font::small);
    const std::string value = "= " + line.steps.back();
    const bool beside = taken + text_size(value).x < width;
    const float top = beside ? at.y + px(2) : ImGui::GetCursorScreenPos().y;
    draw_text({at.x + px(10) + std::max(width - text_size(value).x, 0.0F), top}, value, theme().muted, width);
    if (!beside) ImGui::Dummy({width, ImGui::GetFontSize()});
  }
  const float height = ImGui::GetCursorScreenPos().y - corner.y;
  ImGui::SetCursorScreenPos(im(corner));
  return hot_area(page.title, {width + px(20), height}, "");
}

}  // namespace

std::optional<std::size_t> draw_step_sheet(const StepPicture& picture, bool scroll_to_current) {
  std::optional<std::size_t> clicked;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(5));
  for (std::size_t i = 0; i < picture.pages.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (i != picture.current) {
      if (draw_other_page(picture.pages[i], i < picture.current, picture.color)) clicked = i;
    } else {
      draw_current_page(picture.pages[i], picture.color);
      const bool tall = ImGui::GetItemRectSize().y > ImGui::GetWindowHeight();
      if (scroll_to_current) ImGui::SetScrollHereY(tall ? 0 : 0.6F);
    }
    ImGui::PopID();
  }
  ImGui::PopStyleVar();
  return clicked;
}

}  // namespace phasebox::ui
