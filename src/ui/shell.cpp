#include "ui/shell.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/region.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// The room between panels, in which a splitter is caught.
float gap() { return std::round(px(5)); }

/// Where the mouse has dragged it along the axis, while it does.
std::optional<float> splitter(const char* name, Rect area, int axis) {
  ImGui::SetCursorScreenPos(im(area.min));
  ImGui::InvisibleButton(name, im(glm::max(area.size(), 1.0F)));
  name_item(name);
  tooltip("Drag to share out the room");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), faded(theme().accent, 0.6F));
  }
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return std::nullopt;
  return vec(ImGui::GetMousePos())[axis];
}

void rule(glm::vec2 from, glm::vec2 to) {
  ImGui::GetWindowDrawList()->AddRectFilled(im(glm::round(from)),
                                            im(glm::round(to) + std::max(1.0F, std::floor(px(1)))),
                                            theme().dark ? theme().canvas : theme().border);
}

/// Escape was pressed, and no field, menu or walk through the controls is there for it to end.
bool escape_is_free() {
  const ImGuiIO& io = ImGui::GetIO();
  return ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !io.WantTextInput && !io.NavVisible &&
         !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool has_room_for_story(const Settings& settings, float scene_width) {
  return scene_width >= 2.3F * px(settings.right_width);
}

// These three move the splitters, as far as they go.

void set_left_width(Settings& settings, float points) {
  settings.left_width = std::max(std::min(points, 0.3F * ImGui::GetIO().DisplaySize.x) / px(1), 230.0F);
}

void set_right_width(Settings& settings, float points) {
  settings.right_width = std::max(std::min(points, 0.42F * ImGui::GetIO().DisplaySize.x) / px(1), 200.0F);
}

void set_plots_share(Settings& settings, float share) {
  settings.plots_share = std::clamp(share, 0.06F, 0.75F);
}

void install_layout_actions(Workspace& ws) {
  const auto add = [&ws](std::string name, std::function<void()> run) {
    ws.parts.actions.push_back({.name = std::move(name),
                                .tooltip = "Share out the room, as a splitter does",
                                .run = std::move(run)});
  };
  for (const float sign : {1.0F, -1.0F}) {
    Settings& s = ws.settings;
    const std::string width = sign > 0 ? "Wider" : "Narrower";
    add(width + " controls", [&s, sign] { set_left_width(s, px(s.left_width + 40 * sign)); });
    add(width + " explanation", [&s, sign] { set_right_width(s, px(s.right_width + 40 * sign)); });
    add(sign > 0 ? "Taller plots" : "Shorter plots",
        [&s, sign] { set_plots_share(s, s.plots_share + 0.1F * sign); });
  }
}

}  // namespace

Shell::Shell(Workspace& ws) : ws_(ws), panes_(ws.parts) {
  install_features(ws);
  install_layout_actions(ws);
  for (Action& action : ws.parts.actions) {
    if (action.side.empty()) continue;
    action.run = [this, side = action.side, toggle = action.run] {
      const auto place = std::find(sides_.begin(), sides_.end(), side);
      if (place == sides_.end() || side == sides_.back()) return toggle();
      std::rotate(place, place + 1, sides_.end());
    };
  }
  ws.parts.overlays.emplace_back([this](Canvas& canvas) { ws_.playback.overlay(canvas); });
  ws.parts.underlays.emplace_back([this](Canvas& canvas) { viewport_.keep_labels_clear(canvas); });
}

const Panel* Shell::side_panel() {
  const Panel* latest = nullptr;
  std::ptrdiff_t latest_place = -1;
  for (const Panel& panel : ws_.parts.panels) {
    if (panel.place != Place::side) continue;
    if (!holds(panel.visible)) {
      std::erase(sides_, panel.name);
      continue;
    }
    const std::ptrdiff_t place = std::find(sides_.begin(), sides_.end(), panel.name) - sides_.begin();
    if (place == std::ssize(sides_)) sides_.push_back(panel.name);
    if (place > latest_place) latest = &panel;
    latest_place = std::max(latest_place, place);
  }
  return latest;
}

void Shell::close_side_panel() {
  const Panel* side = side_panel();
  if (side == nullptr) return;
  const auto toggle = std::ranges::find(ws_.parts.actions, side->name, &Action::side);
  if (toggle != ws_.parts.actions.end()) toggle->run();
}

/// The story floats at the right, or lies above the scene where that would leave it too narrow. A plot
/// that has the scene's place makes room for it.
void Shell::draw_scene(Rect area, bool with_story) {
  const float margin = std::round(px(10));
  const float width = std::round(px(ws_.settings.right_width));
  const bool plot = ws_.viewer.plot_is_large();
  const bool above =
      with_story && (!has_room_for_story(ws_.settings, area.size().x) || (plot && ws_.settings.story_folded));
  Rect room = area.grown(-margin);
  Rect card;
  float top = area.min.y;
  if (above) {
    room.max.y = room.min.y + (story_is_replaced(ws_.parts) ? 0.6F : 0.36F) * area.size().y;
    top += story_.height() + margin;
  } else if (with_story) {
    room.min.x = room.max.x - width;
    card = {room.min, {room.max.x, room.min.y + story_.height()}};
  }
  region("stage", area, {0, 0}, unscrolled, [&] {
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), {area.max.x, top}, theme().canvas);
    ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, std::round(top)});
    if (plot) {
      ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), theme().canvas);
      region("large pane", {{area.min.x, top}, {card.size().x > 0 ? card.min.x : area.max.x, area.max.y}},
             {14, 6}, unscrolled, [&] {
               panes_.draw(ws_.parts, ws_.run, ws_.viewer, Panes::large, ws_.viewer.view.plots.size());
             });
    } else {
      viewport_.draw(ws_.parts, ws_.run, ws_.viewer, ws_.notices, ws_.playback, card,
                     ws_.settings.story_folded);
    }
    ws_.parts.story_floor = room.max.y - px(12);
    if (with_story) story_.draw(ws_.parts, ws_.run, ws_.files.title(), room, ws_.settings.story_folded);
  });
}

/// The panes that have room in the row under the large place. Panes::large stands for the scene's.
std::vector<std::size_t> Shell::row_of_panes(float width) {
  const Viewer& viewer = ws_.viewer;
  const bool swapped = viewer.plot_is_large();
  std::vector<std::size_t> shown;
  if (swapped) shown.push_back(Panes::large);
  for (std::size_t pane = 0, count = Panes::settle(ws_.parts, ws_.viewer); pane < count; ++pane) {
    const bool moved =
        swapped && pane < viewer.view.plots.size() && viewer.view.plots[pane] == viewer.view.main;
    if (!moved && shown.size() < Panes::most) shown.push_back(pane);
  }
  if (shown.size() == Panes::most && width < px(860)) shown.erase(shown.begin() + (swapped ? 2 : 1));
  if (width < px(580) || viewer.one_plot()) shown.resize(1);
  return shown;
}

void Shell::draw_plots(Rect area) {
  const std::vector<std::size_t> shown = row_of_panes(area.size().x);
  const std::size_t count = Panes::settle(ws_.parts, ws_.viewer);
  const auto weight = [&](std::size_t k) -> float& {
    return ws_.settings.pane_weights.at(shown.front() == Panes::large ? k : shown[k]);
  };
  float total = 0;
  for (std::size_t k = 0; k < shown.size(); ++k) total += weight(k);
  const float per_weight = area.size().x / total;
  float left = area.min.x;
  for (std::size_t k = 0; k < shown.size(); ++k) {
    const std::size_t pane = shown[k];
    const bool last = k + 1 == shown.size();
    const float right = last ? area.max.x : left + per_weight * weight(k) - gap();
    region("pane " + std::to_string(pane), {{left, area.min.y}, {right, area.max.y}}, {9, 3}, unscrolled,
           [&] {
             if (pane != Panes::large) return panes_.draw(ws_.parts, ws_.run, ws_.viewer, pane, count);
             Panes::draw_scene_tab(ws_.viewer);
             viewport_.draw(ws_.parts, ws_.run, ws_.viewer, ws_.notices, ws_.playback, {});
           });
    if (last) break;
    if (const auto at = splitter(k == 0 ? "First plot splitter" : "Second plot splitter",
                                 {{right, area.min.y}, {right + gap(), area.max.y}}, 0)) {
      const float pair = weight(k) + weight(k + 1);
      weight(k) = std::clamp((*at - left) / per_weight, 0.2F * pair, 0.8F * pair);
      weight(k + 1) = pair - weight(k);
    }
    left = right + gap();
  }
}

/// As tall as its contents were in the last frame, within a share of the area. Returns where it ends.
float Shell::draw_strip(const Panel& panel, Rect area) {
  const float bottom =
      area.min.y + std::round(std::clamp(strip_height_, px(40), std::max(0.55F * area.size().y, px(40))));
  region(panel.name, {area.min, {area.max.x, bottom}}, {16, 10}, 0, [&] {
    panel.draw();
    const float height = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(11);
    if (std::exchange(strip_height_, height) != height) ws_.run.wake();
  });
  return bottom;
}

void Shell::draw_working(Rect area) {
  Settings& settings = ws_.settings;
  const Panel* const opened = side_panel();
  const Panel* const side = opened != nullptr && opened->wide ? nullptr : opened;
  const glm::vec2 size = area.size();
  const float top = top_bar_height();
  // A narrow window has room for one column beside the scene, and a side panel takes it.
  const bool controls = side == nullptr || size.x > px(1000);
  const float usual = std::min(px(settings.left_width), 0.34F * size.x);
  // Where a slide has no room beside the scene, it heads the column, which has the window's whole height.
  const bool reading =
      side == nullptr && story_is_replaced(ws_.parts) && !has_room_for_story(settings, size.x - usual);
  const float left = std::round(reading ? std::min(px(440), 0.48F * size.x) : controls ? usual : 0);
  const float wanted = side != nullptr ? px(std::max(settings.right_width, side->width)) : 0;
  const float right = std::round(size.x - std::min(wanted, (controls ? 0.42F : 0.54F) * size.x));
  const float low = std::round(size.y - settings.plots_share * (size.y - top));

  region("top", {{0, 0}, {size.x, top}}, {14, 9}, unscrolled,
         [&] { draw_top_bar(ws_.parts, ws_.run, ws_.viewer, ws_.playback.lagging()); });
  if (controls) {
    region("left", {{0, top + 1}, {left - gap(), size.y}}, {13, 12}, 0, [&] {
      if (reading) {
        ws_.parts.story_floor = size.y - px(24);
        draw_panels(ws_.parts, Place::story);
      }
      draw_lanes(ws_.parts, ws_.run, ws_.viewer);
      draw_panels(ws_.parts, Place::sliders);
      draw_sections(ws_.parts, ws_.run, settings.unfolded);
    });
  }
  const float scene_top = opened != side ? draw_strip(*opened, {{left, top + 1}, {right, low}}) : top + 1;
  draw_scene({{left, scene_top}, {right, low}},
             !reading && (opened == nullptr || story_is_replaced(ws_.parts)));
  if (side != nullptr) region(side->name, {{right + gap(), top + 1}, size}, {14, 14}, 0, side->draw);
  draw_plots({{left + gap(), low + gap()}, {right - gap(), size.y - px(3)}});

  rule({0, top}, {size.x, top});
  rule({left, low}, {right, low});
  if (controls) {
    rule({left - 1, top}, {left - 1, size.y});
    if (const auto at = splitter("Left splitter", {{left - gap(), top}, {left, size.y}}, 0))
      set_left_width(settings, *at);
  }
  if (side != nullptr) {
    rule({right, top}, {right, size.y});
    if (const auto at = splitter("Right splitter", {{right, top}, {right + gap(), size.y}}, 0))
      set_right_width(settings, size.x - *at);
  }
  if (const auto at = splitter("Plots splitter", {{left, low}, {right, low + gap()}}, 1))
    set_plots_share(settings, (size.y - *at) / (size.y - top));
}

void Shell::draw_presenting(Rect area) {
  const glm::vec2 size = area.size();
  const float right = std::round(size.x - std::min(px(420), 0.4F * size.x));
  const float low = std::round(0.68F * size.y);
  const Panel* side = side_panel();
  draw_scene({{0, 0}, {right, low}}, false);
  region("story", {{right, 0}, size}, {20, 14}, 0, [&] {
    draw_transport(ws_.parts, ws_.run);
    if (side != nullptr && side->when_presenting) return side->draw();
    ws_.parts.story_floor = size.y - px(24);
    draw_story(ws_.parts, ws_.run, ws_.files.title());
    ImGui::Dummy({0, px(8)});
    draw_panels(ws_.parts, Place::sliders);
  });
  draw_plots({{px(8), low + px(2)}, {right - px(8), size.y - px(4)}});
  rule({0, low}, {right, low});
  rule({right, 0}, {right, size.y});
}

void Shell::draw(double seconds) {
  // The desktop's window is never so small.
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ws_.viewer.compact = ws_.viewer.embedded || display.x < 640 || display.y < 400;
  ws_.refresh();
  if (!ImGui::IsAnyItemActive()) ws_.run.end_gesture();
  // By now Dear ImGui has already closed a menu on which Escape was pressed.
  if (escape_is_free() && !menu_was_open_ && ws_.notices.list.empty() && !ws_.viewer.presenting)
    close_side_panel();
  for (const auto& each : ws_.parts.each_frame) each();
  read_shortcuts(ws_.parts, ws_.viewer, ws_.notices);
  if (ws_.parts.after_typing) ImGui::ClearActiveID();
  Panes::settle(ws_.parts, ws_.viewer);
  ws_.playback.update(seconds);

  const Rect area{{0, 0}, vec(ImGui::GetIO().DisplaySize)};
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(im(area.size()));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Phasebox", nullptr,
               unscrolled | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (ws_.viewer.compact) {
    draw_small(area);
  } else if (ws_.viewer.presenting) {
    draw_presenting(area);
  } else {
    draw_working(area);
  }
  if (ws_.parts.after_typing) std::exchange(ws_.parts.after_typing, nullptr)();
  draw_panels(ws_.parts, Place::dialog);
  menu_was_open_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  ImGui::End();
}

}  // namespace phasebox::ui
