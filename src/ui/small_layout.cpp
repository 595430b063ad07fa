// The layout for a phone, and for a frame in a course page: a title, the scene, one plot, and a sheet with
// the rest.

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <utility>

#include "ui/actions.hpp"
#include "ui/context.hpp"
#include "ui/icons.hpp"
#include "ui/lanes.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/panels/panels.hpp"
#include "ui/region.hpp"
#include "ui/shell.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// One menu at a time, in the same popup: a phone has no room for one beside another.
void draw_main_menu(Parts& parts, Menu& open_menu) {
  const bool pressed = button("Menu", "Every command", {.flat = true, .shown = "☰"});
  if (pressed) open_menu = Menu::none;
  if (!begin_menu("main", pressed)) return;
  constexpr std::array menus{std::pair{"Scenes", Menu::scenes}, std::pair{"File", Menu::file},
                             std::pair{"Edit", Menu::edit},     std::pair{"Run", Menu::run},
                             std::pair{"View", Menu::view},     std::pair{"Help", Menu::help}};
  const Menu shown = open_menu;
  for (const auto& [name, menu] : menus) {
    if (menu == shown) {
      const Named named(name);
      draw_menu_items(parts, menu);
    } else if (shown == Menu::none && button(name, {}, {.width = px(180), .flat = true})) {
      open_menu = menu;
    }
  }
  ImGui::EndPopup();
}

void draw_title(const std::string& title, float width) {
  const WithFont font(Font::strong);
  const glm::vec2 at = vec(ImGui::GetCursorScreenPos());
  draw_text(at + glm::vec2(0, ImGui::GetStyle().FramePadding.y), title, theme().text, width);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
}

void draw_sliders_in_columns(Parts& parts) {
  const int columns = std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / px(195)), 1, 3);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(14), 0});
  if (ImGui::BeginTable("sliders", columns, ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_NoClip)) {
    Context::current().slider.in_table = true;
    draw_panels(parts, Place::sliders);
    Context::current().slider.in_table = false;
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void draw_play_and_reset(const Parts& parts, const Run& run, float play_width, float reset_width) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, std::round(px(11)));
  if (icon_button(run.playing() ? "Pause" : "Play", {}, {.width = play_width, .on = true}))
    parts.perform("Play or pause");
  ImGui::SameLine();
  if (icon_button("Reset", "Start again", {.width = reset_width})) parts.perform("Reset");
  ImGui::PopStyleVar();
}

}  // namespace

void Shell::draw_small_header() {
  const bool embedded = ws_.viewer.embedded;
  const std::string corner = embedded ? "Open in Phasebox ↗" : "t = " + clock_text(ws_.run.frame());
  if (!embedded) {
    draw_main_menu(ws_.parts, small_.menu);
    ImGui::SameLine();
  }
  const float corner_width = embedded ? text_size(corner).x + px(16) : px(84);
  draw_title(ws_.files.title(),
             ImGui::GetContentRegionAvail().x - corner_width - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  const WithFont font(Font::small);
  const bool pressed =
      hot_area(embedded ? "Open in Phasebox" : "Time", {corner_width, ImGui::GetFrameHeight()},
               embedded ? "Go on with this scene in the whole program, in a new tab" : "");
  const glm::vec2 size = glm::min(text_size(corner), item_area().size());
  draw_text({item_area().max.x - size.x, item_area().center().y - size.y / 2}, corner,
            embedded ? theme().accent : theme().muted, corner_width);
  if (embedded && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (pressed) ws_.parts.perform("Open in Phasebox");
}

/// A frame leaves the explaining to the page around it, unless it holds a lesson.
void Shell::draw_small_sheet(Rect area, bool one_row) {
  const float side = std::round(px(44));
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  Rect rest = area;
  Rect buttons = area;
  if (one_row) {
    rest.min.x = buttons.max.x = area.min.x + 2 * side + gap + px(24);
  } else {
    rest.max.y = buttons.min.y = area.max.y - side - px(16);
  }
  region("transport", buttons, {12, 8}, unscrolled, [&] {
    const float width = ImGui::GetContentRegionAvail().x;
    draw_play_and_reset(ws_.parts, ws_.run, one_row ? side : width - 2 * side - gap,
                        one_row ? side : 2 * side);
  });
  const Panel* const panel = side_panel();
  const std::string name = panel != nullptr ? panel->name : "sheet " + std::to_string(ws_.run.loads());
  region(name, rest, {14, 8}, 0, [&] {
    if (panel != nullptr) return panel->draw();
    const bool lesson = !ws_.editor.document.document().scene().slides.empty();
    ws_.parts.story_floor = FLT_MAX;  // The whole sheet scrolls, and nothing within it.
    if (lesson) draw_panels(ws_.parts, Place::story);
    draw_sliders_in_columns(ws_.parts);
    if (!ws_.viewer.embedded) {
      if (!lesson) draw_about(ws_.run.scene(), ws_.run.frame());
      draw_lanes(ws_.parts, ws_.run, ws_.viewer);
      draw_sections(ws_.parts, ws_.run, ws_.settings.unfolded);
    }
    small_.sheet_height = ImGui::GetCursorPosY() + px(4) + area.max.y - rest.max.y;
  });
}

void Shell::draw_small(Rect area) {
  const glm::vec2 size = area.size();
  const bool reading = side_panel() != nullptr || !ws_.editor.document.document().scene().slides.empty();
  const bool one_row = ws_.viewer.embedded && !reading && size.x > px(480);
  Rect picture{{0, ImGui::GetFrameHeight() + std::round(px(12))}, size};
  Rect sheet = area;
  if (!one_row && size.x > 1.2F * size.y) {
    sheet.min.x = picture.max.x = std::round(size.x - std::min(px(330), 0.45F * size.x));
  } else {
    const float most = (reading ? 0.48F : one_row ? 0.3F : 0.36F) * size.y;
    const float height = reading ? most : std::clamp(small_.sheet_height, std::min(px(60), most), most);
    sheet.min.y = picture.max.y = std::round(size.y - height);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({0, 0}, im(size), theme().canvas);
  list.AddRectFilled(im(sheet.min), im(sheet.max), theme().panel, px(12),
                     sheet.min.y > 0 ? ImDrawFlags_RoundCornersTop : ImDrawFlags_RoundCornersLeft);

  Rect plot = picture;
  const Rect header{{0, 0}, {picture.max.x, picture.min.y}};
  if (picture.size().x > 1.3F * picture.size().y) {
    plot.min.x = picture.max.x = std::round(0.55F * picture.size().x);
  } else {
    plot.min.y = picture.max.y = std::round(picture.max.y - 0.38F * picture.size().y);
  }
  region("header", header, {ws_.viewer.embedded ? 14 : 6, 6}, unscrolled, [&] { draw_small_header(); });
  draw_scene(picture, false);
  draw_plots(plot);
  draw_small_sheet(sheet, one_row);
}

}  // namespace phasebox::ui
