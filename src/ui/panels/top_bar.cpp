#include <algorithm>
#include <array>
#include <cmath>

#include "plots/framing.hpp"
#include "sim/runner.hpp"
#include "ui/actions.hpp"
#include "ui/icons.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool two_rows() { return ImGui::GetIO().DisplaySize.x < px(1150); }

void draw_menus(Parts& parts) {
  {
    const WithFont font(Font::strong);
    const glm::vec2 size = text_size("Phasebox");
    draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(px(4), ImGui::GetStyle().FramePadding.y),
              "Phasebox", theme().text);
    ImGui::Dummy({size.x + px(14), ImGui::GetFrameHeight()});
  }
  struct Entry {
    const char* name;
    Menu menu;
    ImGuiKey key;
  };
  constexpr std::array entries{Entry{"File", Menu::file, ImGuiKey_F}, Entry{"Edit", Menu::edit, ImGuiKey_E},
                               Entry{"Run", Menu::run, ImGuiKey_R}, Entry{"View", Menu::view, ImGuiKey_V},
                               Entry{"Help", Menu::help, ImGuiKey_H}};
  const bool any_open =
      std::any_of(entries.begin(), entries.end(), [](const Entry& e) { return menu_is_open(e.name); });
  for (const Entry& entry : entries) {
    ImGui::SameLine(0, 0);
    const bool open = menu_is_open(entry.name);
    const ImGuiKeyChord key = ImGuiKeyChord{ImGuiMod_Alt} | entry.key;
    button(entry.name, any_open ? "" : with_shortcut(std::string(entry.name) + " menu", key),
           {.on = open, .flat = true});
    const bool slid_onto = any_open && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup) &&
                           ImGui::GetIO().MouseDelta.x != 0;
    const bool keyed =
        ImGui::IsKeyChordPressed(key) && (any_open || !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
    if (!begin_menu(entry.name, !open && (ImGui::IsItemActivated() || slid_onto || keyed))) continue;
    {
      const Named named(entry.name);
      draw_menu_items(parts, entry.menu);
    }
    ImGui::EndPopup();
  }
}

void transport_button(const Parts& parts, std::string_view action, std::string_view label, bool on = false) {
  const auto found = std::ranges::find(parts.actions, action, &Action::name);
  const std::string tip = with_shortcut(std::string(label), found->shortcut) + "\n" + found->tooltip;
  if (icon_button(label, tip, {.width = std::round(px(38)), .on = on})) found->run();
}

void draw_buttons(const Parts& parts, const Run& run) {
  transport_button(parts, "Reset", "Reset");
  ImGui::SameLine(0, px(6));
  transport_button(parts, "Step back", "Back");
  ImGui::SameLine(0, px(6));
  transport_button(parts, "Play or pause", run.playing() ? "Pause" : "Play", true);
  ImGui::SameLine(0, px(6));
  transport_button(parts, "Step", "Step");
}

void draw_ways_in(const Parts& parts) {
  const auto share = std::ranges::find(parts.actions, "Share...", &Action::name);
  if (share != parts.actions.end() && ImGui::GetIO().DisplaySize.x >= px(820)) {
    if (button("Share", share->tooltip)) share->run();
    ImGui::SameLine();
  }
  if (button("Scenes", with_shortcut("Browse the built-in scenes", ImGuiMod_Ctrl | ImGuiKey_G)))
    parts.perform("Gallery...");
  const auto lessons = std::ranges::find(parts.actions, "Lessons", &Action::name);
  if (lessons == parts.actions.end()) return;
  ImGui::SameLine();
  const bool pressed = button("Lessons", "Short guided lessons, a slide at a time", {.on = true});
  if (pressed && lessons->run) return lessons->run();
  if (!begin_menu("lessons", pressed)) return;
  {
    const Named named("Lessons");
    lessons->submenu();
  }
  ImGui::EndPopup();
}

void draw_timeline(Run& run, float width) {
  const sim::Frame& frame = run.frame();
  const double end = std::max({frame.end, frame.clock, frame.heading_for.value_or(frame.clock)});
  const double start = frame.start();
  const auto share_at = [&](double t) {
    return end > start ? static_cast<float>((t - start) / (end - start)) : 0;
  };
  float share = share_at(frame.clock);
  if (track("Timeline", share, {width, ImGui::GetFrameHeight()},
            "Drag to go back in time. Change something there, and the run goes on from that moment.")) {
    run.play(false);
    if (ImGui::IsItemActivated() || ImGui::GetIO().MouseDelta.x != 0 || !ImGui::IsItemActive()) {
      run.runner().seek(std::lerp(start, end, double{share}));
    }
  }
  float last = -1;
  for (const sim::Mark& mark : frame.marks) {
    const float at = share_at(mark.t);
    if (!(mark.t > start) || (at - last) * width < px(4) || std::abs(at - share) * width < px(10)) continue;
    mark_track(at, theme().muted);
    last = at;
  }
}

void draw_speed(const Run& run, Viewer& viewer) {
  const bool pressed = button("Speed", "Speed: how fast the clock runs. It changes no result.",
                              {.shown = plots::speed_text(run.frame(), viewer.view.speed)});
  if (!begin_menu("speed", pressed)) return;
  {
    const Named named("Speed");
    // The choices lie round real time, unless the scene is far from it.
    const double suited = plots::suited_speed(run.frame());
    const double middle = suited >= 0.01 && suited <= 100 ? 1 : suited;
    for (const double factor : {0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0}) {
      const double speed = factor * middle;
      if (menu_item(plots::speed_text(run.frame(), speed), {}, {}, speed == viewer.view.speed))
        viewer.view.speed = speed;
    }
  }
  ImGui::EndPopup();
}

void draw_time(const Run& run, std::optional<double> lagging, float width) {
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const std::string time = "t = " + clock_text(run.frame());
  const std::optional<double> goal = run.frame().heading_for;
  const std::string remark =
      goal > run.frame().start()
          ? "computing, " + number(std::floor(100 * share_of_way(run.frame(), *goal))) + " %"
      : lagging ? "slowed to " + plots::speed_text(run.frame(), *lagging)
                : "";
  hot_area("Time", {width, ImGui::GetFrameHeight()},
           remark.empty() ? "The simulated time"
                          : "The steps take longer to compute than to show. The results are the same.");
  draw_text(start + glm::vec2(0, remark.empty() ? ImGui::GetStyle().FramePadding.y : -px(3)), time,
            theme().text, width);
  if (remark.empty()) return;
  const WithFont font(Font::tiny);
  draw_text(start + glm::vec2(0, px(17)), remark, theme().warning, width);
  name_area(goal ? "Computing" : "Slower than real time", item_area());
}

}  // namespace

float top_bar_height() {
  return std::round(px(18)) + ImGui::GetFrameHeight() + (two_rows() ? ImGui::GetFrameHeightWithSpacing() : 0);
}

void draw_top_bar(Parts& parts, Run& run, Viewer& viewer, std::optional<double> lagging) {
  draw_menus(parts);
  // The other parts' width is known only once they have been drawn, so it is kept from the last frame.
  const ImGuiID tail_id = ImGui::GetID("tail");
  const float tail = ImGui::GetStateStorage()->GetFloat(tail_id, px(200));
  const auto draw_tail = [&] {
    const float start = ImGui::GetCursorScreenPos().x;
    draw_speed(run, viewer);
    ImGui::SameLine();
    draw_ways_in(parts);
    for (const Panel& panel : parts.panels) {
      if (panel.place != Place::transport || !holds(panel.visible)) continue;
      ImGui::SameLine();
      panel.draw();
    }
    ImGui::GetStateStorage()->SetFloat(tail_id, item_area().max.x - start);
  };
  if (two_rows()) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - tail, 0.0F));
    draw_tail();
  } else {
    ImGui::SameLine(0, px(22));
  }
  draw_buttons(parts, run);
  ImGui::SameLine(0, px(20));
  const float time_width = std::round(px(118));
  const float rest = px(14) + time_width + (two_rows() ? 0 : tail + ImGui::GetStyle().ItemSpacing.x);
  draw_timeline(run, std::max(ImGui::GetContentRegionAvail().x - rest, px(30)));
  ImGui::SameLine(0, px(14));
  draw_time(run, lagging, time_width);
  if (two_rows()) return;
  ImGui::SameLine();
  draw_tail();
}

void draw_transport(Parts& parts, Run& run) {
  draw_buttons(parts, run);
  const WithFont font(Font::small);
  ImGui::SameLine();
  draw_time(run, std::nullopt, px(92));
  for (const Panel& panel : parts.panels) {
    if (panel.place != Place::transport || !holds(panel.visible)) continue;
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < px(80)) ImGui::NewLine();
    panel.draw();
  }
}

}  // namespace phasebox::ui
