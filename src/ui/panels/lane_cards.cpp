#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "sim/methods.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::string signed_number(double value, int digits) {
  return (value < 0 ? "−" : "+") + number(std::abs(value), digits);
}

/// The energy that the method itself made or lost.
std::string energy_text(const sim::Energy& energy) {
  const double size = std::max(std::abs(energy.initial), std::abs(energy.work));
  const double rounding = 1e-12 * std::max(size, std::abs(energy.kinetic));
  const double error = energy.error();
  if (std::abs(error) <= rounding) {
    return std::abs(energy.dissipated) + std::abs(energy.work) <= rounding ? "energy kept"
                                                                           : "no energy error";
  }
  if (size <= 1e-9 * std::abs(energy.kinetic) || size == 0) return "energy " + signed_number(error, 3);
  const double share = error / size;
  if (share >= 10) return "energy ×" + number(1 + share, 2);
  return "energy " + signed_number(100 * share, std::abs(share) < 0.01 ? 2 : 3) + " %";
}

std::string count_text(std::uint64_t count) {
  if (count < 100'000) return base::format_count(count);
  const auto thousands = static_cast<double>(count) / 1e3;
  return thousands < 999 ? number(thousands) + "k" : number(thousands / 1e3) + "M";
}

std::string kind_of(const integrators::Method& method) {
  std::string kind = method.order > 0 ? "order " + std::to_string(method.order) : "your own";
  if (method.implicit) kind += " · implicit";
  if (method.symplectic) kind += " · symplectic";
  if (method.adaptive()) kind += " · adaptive";
  return kind;
}

void draw_card_buttons(Run& run, std::size_t index, Rect card) {
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const float side = std::round(px(24));
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, std::round(px(3)));
  ImGui::SetCursorScreenPos({card.max.x - 2 * side - px(6), card.min.y + px(6)});
  const bool open =
      button("Switch method", "Run another method in this lane", {.width = side, .flat = true, .shown = " "});
  draw_chevron(item_area().center(), theme().muted);
  if (begin_menu("methods", open)) {
    if (const auto id = method_menu(run, lane.settings.mystery ? "" : lane.method->id))
      switch_method(run, index, *id);
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, 0);
  if (button("Remove", "Take this lane out of the race",
             {.width = side, .enabled = run.frame().lanes.size() > 1, .flat = true, .shown = "×"})) {
    run.send(sim::RemoveLane{index});
  }
  ImGui::PopStyleVar();
}

void draw_card(Run& run, std::size_t index) {
  const sim::LaneFrame& lane = run.frame().lanes[index];
  const LaneLook look = lane_look(lane.style);
  const Named named("Lane " + std::to_string(index + 1));
  const glm::vec2 size(ImGui::GetContentRegionAvail().x, std::round(px(54)));
  ImGui::BeginGroup();
  ImGui::SetNextItemAllowOverlap();
  const std::string name = lane_name(run.frame(), index);
  if (hot_area("Card", size,
               name + ". Click to select it. Under its name: the energy that the method itself has made or "
                      "lost, and how often it has evaluated the forces.")) {
    run.selected_lane = index;
  }
  const Rect card = item_area();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Color rest = theme().dark ? theme().card : theme().canvas;
  list.AddRectFilled(im(card.min), im(card.max),
                     ImGui::IsItemHovered() ? mixed(rest, theme().hover, 0.4F) : rest, px(8));
  if (index == run.selected_lane) list.AddRect(im(card.min), im(card.max), look.color, px(8), 0, px(1.3F));
  draw_swatch(card.min + glm::vec2(px(10), std::round(px(18))), px(32), look);
  {
    const float room = size.x - px(51 + 54);
    const WithFont usual(Font::strong);
    const WithFont fitted(text_size(name).x > room ? Font::heading : Font::strong);
    draw_text(card.min + glm::vec2(px(51), px(18) - ImGui::GetFontSize() / 2), name, theme().text, room);
  }
  {
    const WithFont font(Font::tiny);
    const std::string cost = count_text(lane.counts.evaluations) + " evals";
    const float cost_width = text_size(cost).x;
    const bool running = lane.status == sim::Status::ok;
    const std::string stop =
        (lane.status == sim::Status::diverged ? "blew up at " : "stalled at ") + number(lane.t) + " s";
    draw_text(card.min + glm::vec2(px(51), px(32)), running ? energy_text(lane.energy) : stop,
              running ? theme().muted : theme().danger, size.x - px(68) - cost_width);
    draw_text({card.max.x - px(12) - cost_width, card.min.y + px(32)}, cost, theme().muted);
  }
  draw_card_buttons(run, index, card);
  ImGui::EndGroup();
}

}  // namespace

std::optional<std::string> method_menu(const Run& run, std::string_view current) {
  std::optional<std::string> chosen;
  for (const integrators::Method& method : sim::methods_for(run.scene())) {
    const std::optional<std::string> unsuited = sim::why_unsuited(run.scene(), method);
    ImGui::PushID(id_of(method.id));
    if (menu_item(method.name, unsuited ? "It " + *unsuited + "." : method.expect, kind_of(method),
                  method.id == current, !unsuited)) {
      chosen = method.id;
    }
    ImGui::PopID();
  }
  return chosen;
}

void add_lane(Run& run, const std::string& method) {
  scene::Lane settings = run.lane().settings;
  settings.method = method;
  settings.label.clear();
  settings.mystery = false;
  run.send(sim::AddLane{settings, run.selected_lane});
}

void switch_method(Run& run, std::size_t lane, const std::string& method) {
  scene::Lane settings = run.frame().lanes[lane].settings;
  if (settings.method == method && !settings.mystery) return;
  settings.method = method;
  settings.label.clear();
  settings.mystery = false;
  run.send(sim::ChangeLane{lane, settings});
}

void draw_lanes(const Parts& parts, Run& run) {
  heading("Methods");
  for (std::size_t i = 0; i < run.frame().lanes.size(); ++i) {
    draw_card(run, i);
    if (!begin_context_menu("lane " + std::to_string(i))) continue;
    run.selected_lane = i;
    for (const char* action :
         {"Switch the method", "Inspect a step", "Read the code", "Hide this method", "Remove the lane"})
      action_item(parts, action);
    ImGui::EndPopup();
  }
  const WithFont font(Font::small);
  if (begin_menu("add",
                 button("Add method", "Race one more method", {.width = -1, .shown = "+ Add method"}))) {
    {
      const Named named("Add method");
      if (const auto id = method_menu(run, "")) add_lane(run, *id);
    }
    ImGui::EndPopup();
  }
  ImGui::Dummy({0, px(4)});
}

void draw_method_card(const Run& run, const StabilityReport& stability) {
  const sim::LaneFrame& lane = run.lane();
  const Color color = lane_look(lane.style).color;
  if (lane.settings.mystery) {
    paragraph(
        "Which method is this? Watch its energy, and see how its error changes when you halve the step.",
        Font::small);
    return;
  }
  const integrators::Method& method = *lane.method;
  formula(method.formula, Font::body, theme().dark ? color : mixed(color, theme().text, 0.2F));
  note(method.needs_acceleration ? "x is the position, v the velocity, a the acceleration and h the step."
                                 : "u is the state (x, v), f its rate of change (v, a), and h the step.");
  std::string facts = kind_of(method);
  if (!method.implicit && !method.symplectic && !method.adaptive()) facts += " · explicit";
  if (!method.implicit && method.evaluations > 0) {
    facts += " · " + std::to_string(method.evaluations) +
             (method.evaluations == 1 ? " evaluation a step" : " evaluations a step");
  }
  facts[0] = static_cast<char>(facts[0] - 'a' + 'A');
  note(facts);
  paragraph(stability.remark, Font::small);
  note(method.expect);
}

}  // namespace phasebox::ui
