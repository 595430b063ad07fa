// Text that runs over several lines, and the headings above it.

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/context.hpp"
#include "ui/icons.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// As much as fits, up to a space if there is one. Dear ImGui would also break "4.5" and "bob.x".
std::string_view first_line(std::string_view text, float room) {
  const std::string_view whole = text.substr(0, text.find('\n'));
  if (whole.empty()) return whole;
  const char* start = &whole.front();
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, start, start + whole.size(), &end);
  const auto fitting = static_cast<std::size_t>(end - start);
  if (fitting == 0 || fitting == whole.size()) return whole;
  const std::size_t space = whole.rfind(' ', fitting);
  return whole.substr(0, space == 0 || space == std::string_view::npos ? fitting : space);
}

/// As much as fits, up to a sign or a comma: the last of those that stand in the fewest brackets.
std::string_view first_terms(std::string_view equation, float room) {
  if (text_size(equation).x <= room) return equation;
  std::size_t best = 0;
  int best_depth = 0;
  int depth = 0;
  for (std::size_t i = 1; i < equation.size(); ++i) {
    depth += int{equation[i - 1] == '('} - int{equation[i - 1] == ')'};
    const std::string_view rest = equation.substr(i);
    const bool joint = rest.starts_with(" + ") || rest.starts_with(" − ") || rest.starts_with(" - ") ||
                       (rest.starts_with(' ') && equation[i - 1] == ',');
    if (!joint) continue;
    if (best > 0 && text_size(equation.substr(0, i)).x > room) break;
    if (best > 0 && depth > best_depth) continue;
    best = i;
    best_depth = depth;
  }
  const bool fits = best > 0 && text_size(equation.substr(0, best)).x <= room;
  return fits ? equation.substr(0, best) : first_line(equation, room);
}

}  // namespace

void paragraph(std::string_view text, Font font, Color color) {
  if (text.empty()) return;
  Context::current().fonts.want(text);
  const WithFont with(font);

  const float size = ImGui::GetFontSize();
  const float leading = std::round(size * (font == Font::title ? 1.05F : 1.2F));
  const float room = std::max(ImGui::GetContentRegionAvail().x, size);
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  // Broken into lines here, since Dear ImGui sets them too tightly for prose.
  glm::vec2 used(0);
  for (std::string_view rest = text; !rest.empty(); used.y += leading) {
    const std::string_view line = first_line(rest, room);
    draw_text(start + glm::vec2(0, used.y), line, color != 0 ? color : theme().text);
    used.x = std::max(used.x, text_size(line).x);
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', line.size()), rest.size()));
    if (rest.starts_with('\n')) rest.remove_prefix(1);
  }
  ImGui::Dummy({used.x, used.y - leading + size});
  name_item(text);
}

void note(std::string_view text) { paragraph(text, Font::small, theme().muted); }

void heading(std::string_view text) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY() + 1)
    ImGui::Dummy({0, px(8)});
  std::string capitals(text);
  for (char& c : capitals) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  paragraph(capitals, Font::heading, theme().muted);
}

void callout(std::string_view title, std::string_view text, Color color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImDrawListSplitter layers;
  layers.Split(&list, 2);
  layers.SetCurrentChannel(&list, 1);
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float width = ImGui::GetContentRegionAvail().x;
  const float margin = std::round(px(12));
  ImGuiWindow& window = *ImGui::GetCurrentWindow();
  window.ContentRegionRect.Max.x -= margin;
  ImGui::SetCursorScreenPos(im(start + glm::vec2(margin, std::round(px(10)))));
  ImGui::BeginGroup();
  paragraph(title, Font::strong, color);
  paragraph(text);
  ImGui::EndGroup();
  window.ContentRegionRect.Max.x += margin;
  const glm::vec2 size(width, item_area().max.y + px(11) - start.y);
  layers.SetCurrentChannel(&list, 0);
  list.AddRectFilled(im(start), im(start + size), mixed(theme().card, color, 0.07F), px(8));
  layers.Merge(&list);
  ImGui::SetCursorScreenPos(im(start));
  ImGui::Dummy(im(size));
}

void formula(std::string_view text, Font font, Color color) {
  const WithFont with(font);
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float room = ImGui::GetContentRegionAvail().x;
  glm::vec2 at(0);
  for (std::string_view rest = text; !rest.empty(); at.y += std::round(1.2F * ImGui::GetFontSize())) {
    const std::string_view line = first_terms(rest.substr(0, rest.find('\n')), room - at.x);
    draw_text(start + at, line, color);
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', line.size()), rest.size()));
    at.x = rest.starts_with('\n') ? 0 : px(20);
    if (rest.starts_with('\n')) rest.remove_prefix(1);
  }
  ImGui::Dummy({room, at.y});
  name_item(text);
}

bool fold(std::string_view title, std::string_view summary, bool& unfolded) {
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const glm::vec2 size(ImGui::GetContentRegionAvail().x, std::round(px(32)));
  ImGui::GetWindowDrawList()->AddRectFilled(im(start), {start.x + size.x, start.y + 1},
                                            faded(theme().border, 0.7F));
  const Named named("Sections");
  if (hot_area(title, size, unfolded ? "Fold this away" : "Unfold this")) unfolded = !unfolded;
  const float middle = start.y + size.y / 2 + px(4);
  const float indent = px(21);
  draw_icon(unfolded ? "Unfold" : "Folded", {start.x + px(6), middle},
            ImGui::IsItemHovered() ? theme().text : theme().muted);
  draw_text({start.x + indent, middle - ImGui::GetFontSize() / 2}, title, theme().text, size.x - indent);
  const float left = size.x - indent - text_size(title).x - px(8);
  const WithFont font(Font::tiny);
  const glm::vec2 extent = text_size(summary);
  if (!unfolded && extent.x <= left)
    draw_text({start.x + size.x - extent.x, middle - extent.y / 2}, summary, theme().muted);
  return unfolded;
}

}  // namespace phasebox::ui
