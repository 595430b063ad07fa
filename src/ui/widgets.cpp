#include "ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/number.hpp"
#include "ui/context.hpp"

namespace phasebox::ui {
namespace {

std::string popup_id(std::string_view name) { return "##" + std::to_string(id_of(name)); }

void draw_marker(glm::vec2 at, float radius, render::Shape shape, Color color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto point = [&](float x, float y) { return im(at + radius * glm::vec2(x, y)); };
  const float flip = shape == render::Shape::triangle ? 1 : -1;
  switch (shape) {
    case render::Shape::square:
      list.AddRectFilled(point(-0.9F, -0.9F), point(0.9F, 0.9F), color, px(1));
      break;
    case render::Shape::diamond:
      list.AddQuadFilled(point(0, -1.25F), point(1.25F, 0), point(0, 1.25F), point(-1.25F, 0), color);
      break;
    case render::Shape::triangle:
    case render::Shape::triangle_down:
      list.AddTriangleFilled(point(0, -1.25F * flip), point(1.15F * flip, 0.8F * flip),
                             point(-1.15F * flip, 0.8F * flip), color);
      break;
    case render::Shape::plus:
      list.AddRectFilled(point(-1.15F, -0.36F), point(1.15F, 0.36F), color);
      list.AddRectFilled(point(-0.36F, -1.15F), point(0.36F, 1.15F), color);
      break;
    case render::Shape::cross:
      list.AddLine(point(-0.8F, -0.8F), point(0.8F, 0.8F), color, px(2));
      list.AddLine(point(-0.8F, 0.8F), point(0.8F, -0.8F), color, px(2));
      break;
    default: list.AddCircleFilled(im(at), radius, color);
  }
}

}  // namespace

Named::Named(std::string_view prefix) : outer_length_(Context::current().name_prefix.size()) {
  Context::current().name_prefix.append(prefix).push_back('/');
  ImGui::PushID(id_of(prefix));
}

Named::~Named() {
  ImGui::PopID();
  Context::current().name_prefix.resize(outer_length_);
}

// Dear ImGui's own hash of a string would start afresh at a "###" in it.
int id_of(std::string_view label) { return static_cast<int>(ImHashData(label.data(), label.size())); }

Rect item_area() { return {vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())}; }

void name_item(std::string_view name) { name_area(name, item_area()); }

void name_area(std::string_view name, Rect area) {
  Context& context = Context::current();
  if (!context.keep_landmarks) return;
  const ImRect& clip = ImGui::GetCurrentWindowRead()->ClipRect;
  context.landmarks[context.name_prefix + std::string(name)] = {area, {vec(clip.Min), vec(clip.Max)}};
}

bool hot_area(std::string_view label, glm::vec2 size, std::string_view tip) {
  ImGui::PushID(id_of(label));
  const bool pressed = ImGui::InvisibleButton("", im(glm::max(size, 1.0F)), ImGuiButtonFlags_EnableNav);
  ImGui::PopID();
  name_item(label);
  tooltip(tip);
  return pressed;
}

void tooltip(std::string_view text) {
  if (text.empty() || ImGui::IsAnyItemActive() || !ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) return;
  if (!ImGui::BeginTooltip()) return;
  {
    const WithFont font(Font::small);
    Context::current().fonts.want(text);
    ImGui::PushTextWrapPos(px(340));
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopTextWrapPos();
  }
  ImGui::EndTooltip();
}

glm::vec2 text_size(std::string_view text) {
  if (text.empty()) return {0, ImGui::GetFontSize()};
  return vec(ImGui::CalcTextSize(text.data(), text.data() + text.size(), false));
}

void draw_text(glm::vec2 at, std::string_view text, Color color, float width) {
  if (text.empty() || width <= 0) return;
  Context::current().fonts.want(text);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  color = ImGui::GetColorU32(color);
  at = glm::round(at);
  const char* end = text.data() + text.size();
  if (width < 1e6F && text_size(text).x > width + 1) {
    const float room = std::max(width - text_size("…").x, 1.0F);
    const float used =
        ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, &text.front(), end, &end).x;
    list.AddText({at.x + used, at.y}, color, "…");
  }
  list.AddText(im(at), color, &text.front(), end);
}

bool button(std::string_view label, std::string_view tip, const ButtonOptions& options) {
  const std::string_view shown = options.shown.empty() ? label : options.shown;
  const glm::vec2 extent = text_size(shown);
  float width = options.width > 0 ? options.width : extent.x + 2 * std::round(px(options.flat ? 9 : 13));
  if (options.width < 0) width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginDisabled(!options.enabled);
  const bool pressed = hot_area(label, {width, ImGui::GetFrameHeight()}, {});
  const Rect area = item_area();
  Color fill = options.flat ? 0 : theme().card;
  if (ImGui::IsItemHovered()) fill = theme().hover;
  if (options.on || ImGui::IsItemActive()) fill = theme().selected;
  ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), ImGui::GetColorU32(fill), px(6));
  const float room = width - px(4);
  const bool quiet = options.flat && fill == 0;
  draw_text(area.center() - glm::vec2(std::min(extent.x, room), extent.y) / 2.0F, shown,
            quiet ? theme().muted : theme().text, room);
  ImGui::EndDisabled();
  tooltip(tip);
  return pressed;
}

float share_of_line(int count) {
  const auto parts = static_cast<float>(count);
  return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (parts - 1)) /
                    parts);
}

bool checkbox(std::string_view label, bool& value, std::string_view tip) {
  const float box = std::round(px(17));
  const float indent = box + px(9);
  const glm::vec2 extent = text_size(label);
  const float width = std::min(indent + extent.x, ImGui::GetContentRegionAvail().x);
  const bool pressed = hot_area(label, {width, std::round(px(22))}, tip);
  if (pressed) value = !value;
  const Rect area = item_area();
  const glm::vec2 corner = glm::round(glm::vec2(area.min.x, area.center().y - box / 2));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Color off = ImGui::IsItemHovered() ? mixed(theme().hover, theme().muted, 0.3F) : theme().hover;
  list.AddRectFilled(im(corner), im(corner + box), ImGui::GetColorU32(value ? theme().accent : off), px(4));
  if (value) ImGui::RenderCheckMark(&list, im(corner + box * 0.2F), theme().canvas, box * 0.6F);
  draw_text({area.min.x + indent, area.center().y - extent.y / 2}, label, theme().text, width - indent);
  return pressed;
}

bool menu_item(std::string_view label, std::string_view tip, std::string_view detail, bool checked,
               bool enabled) {
  const float indent = px(22);
  const float detail_width = detail.empty() ? 0 : text_size(detail).x + px(28);
  const float wanted = indent + std::min(text_size(label).x, px(520)) + detail_width + px(6);
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float height = ImGui::GetFontSize() + std::round(px(2));
  const float room = ImGui::GetContentRegionAvail().x;
  const bool grows = (ImGui::GetCurrentWindowRead()->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0;
  ImGui::PushID(id_of(label));
  ImGui::BeginDisabled(!enabled);
  const ImGuiSelectableFlags flags =
      int{ImGuiSelectableFlags_SpanAvailWidth} | int{ImGuiSelectableFlags_SetNavIdOnHover};
  const bool pressed = ImGui::Selectable("", false, flags, {grows ? wanted : room, height});
  const float width = grows ? std::max(room, wanted) : room;
  if (checked) {
    ImGui::RenderCheckMark(ImGui::GetWindowDrawList(), im(start + glm::vec2(px(2), px(4))), theme().accent,
                           px(12));
  }
  draw_text(start + glm::vec2(indent, px(1)), label, theme().text, width - indent - detail_width);
  draw_text(start + glm::vec2(width - text_size(detail).x - px(4), px(1)), detail, theme().muted);
  ImGui::EndDisabled();
  ImGui::PopID();
  name_item(label);
  tooltip(tip);
  return pressed;
}

void draw_chevron(glm::vec2 center, Color color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const glm::vec2 offset : {glm::vec2(-4, -2), glm::vec2(0, 2), glm::vec2(4, -2)}) {
    list.PathLineTo(im(center + offset * px(1)));
  }
  list.PathStroke(ImGui::GetColorU32(color), 0, px(1.6F));
}

bool menu_is_open(std::string_view name) { return ImGui::IsPopupOpen(popup_id(name).c_str()); }

bool begin_context_menu(std::string_view name) {
  // The right button also drags the view, and that is no click.
  const bool dragged = ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Right);
  const bool over = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup |
                                           ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                    ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const std::string id = popup_id(name);
  if (over && !dragged && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup(id.c_str());
  return ImGui::BeginPopup(id.c_str(), ImGuiWindowFlags_NoMove);
}

bool begin_menu(std::string_view name, bool open) {
  const std::string id = popup_id(name);
  if (open) ImGui::OpenPopup(id.c_str());
  if (!ImGui::IsPopupOpen(id.c_str())) return false;
  // Below the item, or above it where that has more room.
  const Rect under = item_area();
  const glm::vec2 display = vec(ImGui::GetIO().DisplaySize);
  const glm::vec2 pivot(under.min.x > display.x - px(340) ? 1 : 0, under.min.y > display.y * 0.55F ? 1 : 0);
  const float room = pivot.y > 0 ? under.min.y : display.y - under.max.y;
  ImGui::SetNextWindowPos(
      {pivot.x > 0 ? under.max.x : under.min.x, pivot.y > 0 ? under.min.y - px(3) : under.max.y + px(3)},
      ImGuiCond_Always, im(pivot));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {display.x, room - px(10)});
  return ImGui::BeginPopup(id.c_str(), ImGuiWindowFlags_NoMove);
}

bool choice(std::string_view label, std::size_t& index, std::span<const std::string> options,
            std::string_view tip, float width) {
  const bool pressed = button(label, tip, {.width = width > 0 ? width : -1, .shown = " "});
  const Rect area = item_area();
  if (index < options.size()) {
    draw_text(area.min + vec(ImGui::GetStyle().FramePadding), options[index], theme().text,
              area.size().x - px(34));
  }
  draw_chevron({area.max.x - px(14), area.center().y}, theme().muted);
  if (!begin_menu(label, pressed)) return false;
  const std::size_t before = index;
  {
    const Named named(label);
    for (std::size_t i = 0; i < options.size(); ++i) {
      ImGui::PushID(static_cast<int>(i));
      if (menu_item(options[i], {}, {}, i == before)) index = i;
      ImGui::PopID();
    }
  }
  ImGui::EndPopup();
  return index != before;
}

void draw_swatch(glm::vec2 left, float width, const LaneLook& look, bool line, bool marker) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool solid = look.dashes[0] <= 0;
  float x = 0;
  for (std::size_t i = 0; line && x < width; ++i) {
    const float end = solid ? width : std::min(x + look.dashes.at(i % look.dashes.size()), width);
    if (i % 2 == 0)
      list.AddRectFilled({left.x + x, left.y - px(1)}, {left.x + end, left.y + px(1)}, look.color);
    x = end;
  }
  if (marker) draw_marker(left + glm::vec2(width / 2, 0), px(5), look.marker, look.color);
}

bool begin_dialog(std::string_view title, bool& open, glm::vec2 size) {
  const std::string id = popup_id(title);
  if (open && !ImGui::IsPopupOpen(id.c_str())) ImGui::OpenPopup(id.c_str());
  if (!ImGui::IsPopupOpen(id.c_str())) return false;
  const glm::vec2 display = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(display / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(size * px(1), display - px(24))));
  ImGui::SetNextWindowSizeConstraints({0, 0}, im(display - px(24)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::round(px(22)), std::round(px(18))});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(12));
  ImGui::PushStyleColor(ImGuiCol_PopupBg, theme().panel);
  const bool shown = ImGui::BeginPopupModal(
      id.c_str(), nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  if (!shown) return false;
  const bool on_top = GImGui->OpenPopupStack.Size == GImGui->BeginPopupStack.Size;
  if (on_top && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) open = false;
  if (!open) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return false;
  }
  if (title_bar(title)) open = false;
  return true;
}

void end_dialog() { ImGui::EndPopup(); }

bool title_bar(std::string_view title) {
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float side = ImGui::GetFrameHeight();
  const float room = ImGui::GetContentRegionAvail().x - side;
  {
    const WithFont font(Font::title);
    draw_text(start + glm::vec2(0, px(2)), title, theme().text, room);
    name_area(title, {start, start + glm::vec2(room, side)});
  }
  ImGui::SetCursorScreenPos({start.x + room, start.y});
  const Named named(title);
  return button("Close", "Close this", {.width = side, .flat = true, .shown = "✕"});
}

std::string number(double value, int digits) { return base::format_digits(value, digits); }

std::string setting_text(double value) {
  const std::string text = number(value, 12);
  // Doubling a step, or sharing it out among lanes, leaves noise in the last bits.
  const bool whole = std::abs(base::parse_number(text).value_or(0) - value) <= 1e-15 * std::abs(value);
  return whole ? text : "≈ " + number(value, 4);
}

}  // namespace phasebox::ui
