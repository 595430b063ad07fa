#include "ui/panels/lane_card.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "plots/cards.hpp"
#include "scene/track.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::string count_text(std::uint64_t count) {
  if (count < 100'000) return base::format_count(count);
  const auto thousands = static_cast<double>(count) / 1e3;
  return thousands < 999 ? number(thousands) + "k" : number(thousands / 1e3) + "M";
}

/// The cross shows only when it is wanted, which leaves a long name its room.
void draw_card_buttons(Run& run, std::size_t index, Rect card, bool shown) {
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const float side = std::round(px(24));
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, std::round(px(3)));
  ImGui::SetCursorScreenPos({card.max.x - side - px(5), card.min.y + px(4)});
  const bool open =
      button("Switch method", "Run another method in this lane", {.width = side, .flat = true, .shown = " "});
  draw_chevron(item_area().center(), theme().text);
  ImGui::PopStyleVar();
  if (begin_menu("methods", open)) {
    if (const auto id = method_menu(run, lane.settings.mystery ? "" : lane.method->id))
      switch_method(run, index, *id);
    ImGui::EndPopup();
  }
  ImGui::SetCursorScreenPos({card.max.x - 2 * side - px(5), card.min.y + px(4)});
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, std::round(px(3)));
  if (button("Remove", "Take this lane out of the race",
             {.width = side,
              .enabled = run.frame().lanes.size() > 1,
              .flat = true,
              .shown = shown ? "×" : " "})) {
    run.send(sim::RemoveLane{index});
  }
  ImGui::PopStyleVar();
}

void draw_numbers(const Run& run, std::size_t index, const CardWords& words, Rect card) {
  const WithFont font(Font::tiny);
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const std::string stop = plots::stop_text(run.frame(), index);
  const std::string& text = stop.empty() ? words.metric : stop;
  const sim::Sample shown = plots::sample_at_clock(run.frame(), lane);
  const std::uint64_t steps = shown.step;
  const std::string cost = lane.settings.track        ? lane.settings.track->summary
                           : words.counts_evaluations ? count_text(shown.evaluations) + " evals"
                           : steps == 1               ? "1 step"
                                                      : count_text(steps) + " steps";
  const float right = card.max.x - px(10);
  const float y = std::round(card.min.y + px(29));
  // The metric matters more than the cost, and more than lining up with the name.
  const float latest = right - text_size(cost).x - px(8) - text_size(text).x;
  const bool with_cost = latest >= card.min.x + px(10);
  const float x = std::round(std::clamp(latest, card.min.x + px(10), card.min.x + px(46)));
  draw_text({x, y}, text, stop.empty() ? theme().muted : theme().danger, right - x);
  name_area(text, {{x, y}, glm::vec2(x, y) + text_size(text)});
  if (with_cost) draw_text({right - text_size(cost).x, y}, cost, theme().muted);
}

/// In full on the selected card, and a line each on the others.
void draw_warnings(Run& run, std::size_t index, Rect card) {
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const WithFont font(Font::tiny);
  const float width = card.size().x - px(20);
  glm::vec2 at(card.min.x + px(10), card.max.y - px(3));
  for (const std::string& text : plots::standing_of(run.frame(), index)) {
    draw_text(at, text, theme().accent, width);
    name_area(text, {at, at + glm::vec2(width, ImGui::GetFontSize())});
    at.y += ImGui::GetFontSize() + px(4);
  }
  for (const step::Warning& warning : lane.warnings) {
    const std::string text = "⚠ " + warning.text;
    float height = ImGui::GetFontSize();
    if (index == run.selected_lane) {
      height = ImGui::CalcTextSize(text.c_str(), nullptr, false, width).y;
      ImGui::GetWindowDrawList()->AddText(nullptr, 0, im(glm::round(at)), theme().warning, text.c_str(),
                                          nullptr, width);
    } else {
      draw_text(at, text, theme().warning, width);
    }
    name_area("Warning", {at, at + glm::vec2(width, height)});
    at.y += height + px(4);
    ImGui::SetCursorScreenPos(im(at));
    if (warning.remedy == step::Remedy::switches && lane.settings.switches != true) {
      if (button("Turn switches on", "End a step wherever a force jumps", {.width = width, .on = true})) {
        scene::Lane settings = lane.settings;
        settings.switches = true;
        run.send(sim::ChangeLane{index, settings});
      }
      at.y = item_area().max.y + px(4);
    }
  }
  ImGui::SetCursorScreenPos(im(at));
  ImGui::Dummy({width, px(3)});
}

}  // namespace

void draw_lane_card(Run& run, std::size_t index, const CardWords& words) {
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const LaneLook look = lane_look(lane.style);
  const Named named("Lane " + std::to_string(index + 1));
  const std::string name = lane_name(run.frame(), index);
  // The card's background goes under words whose height is not known yet.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImDrawListSplitter layers;
  layers.Split(&list, 2);
  layers.SetCurrentChannel(&list, 1);

  ImGui::BeginGroup();
  ImGui::SetNextItemAllowOverlap();
  const bool hides_method = !lane.settings.label.empty() && !lane.settings.mystery;
  const sim::Sample shown = plots::sample_at_clock(run.frame(), lane);
  const std::string tip =
      name + (hides_method ? " (" + lane.method->name + ")" : "") + ": " + base::format_count(shown.step) +
      " steps, and " + base::format_count(shown.evaluations) + " evaluations of the forces. " + words.meaning;
  if (hot_area("Card", {ImGui::GetContentRegionAvail().x, std::round(px(50))}, tip))
    run.selected_lane = index;
  const Rect top = item_area();
  const bool hovered = ImGui::IsWindowHovered() && top.contains(vec(ImGui::GetMousePos()));
  const bool with_buttons = hovered || menu_is_open("methods");
  draw_swatch(top.min + glm::round(glm::vec2(px(9), px(17))), px(29), look);
  {
    const float room = top.size().x - px(with_buttons ? 100 : 74);
    const WithFont usual(Font::strong);
    const WithFont fitted(text_size(name).x > top.size().x - px(74) ? Font::heading : Font::strong);
    draw_text(top.min + glm::vec2(px(46), px(17) - ImGui::GetFontSize() / 2), name, theme().text, room);
  }
  draw_numbers(run, index, words, top);
  draw_card_buttons(run, index, top, with_buttons);
  const bool has_notes = !lane.warnings.empty() || !lane.sticking.empty() || lane.finished;
  if (has_notes && !run.withholding) draw_warnings(run, index, top);
  ImGui::EndGroup();

  const Rect card = item_area();
  const Color rest = theme().dark ? theme().card : theme().canvas;
  layers.SetCurrentChannel(&list, 0);
  list.AddRectFilled(im(card.min), im(card.max), hovered ? mixed(rest, theme().hover, 0.4F) : rest, px(8));
  if (index == run.selected_lane) list.AddRect(im(card.min), im(card.max), look.color, px(8), 0, px(1.3F));
  layers.Merge(&list);
}

}  // namespace phasebox::ui
