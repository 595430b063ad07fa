#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "plots/cards.hpp"
#include "step/methods.hpp"
#include "ui/actions.hpp"
#include "ui/panels/lane_card.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// The headings of the menu of methods, in its order.
enum class Family { explicit_step, symplectic, special, implicit, adaptive, own };
constexpr std::array families{"Explicit", "Symplectic", "For rods, cloth and magnets",
                              "Implicit", "Adaptive",   "Your own"};

Family family_of(const integrators::Method& method) {
  if (integrators::source_of(method).path.empty()) return Family::own;
  if (method.keeps_constraints || method.id == "baraff-witkin" || method.id == "boris")
    return Family::special;
  if (method.adaptive()) return Family::adaptive;
  if (method.implicit) return Family::implicit;
  return method.symplectic ? Family::symplectic : Family::explicit_step;
}

std::string kind_of(const integrators::Method& method) {
  std::string kind = method.order > 0 ? "order " + std::to_string(method.order) : "your own";
  if (method.implicit) kind += " · implicit";
  if (method.symplectic) kind += " · symplectic";
  if (method.adaptive()) kind += " · adaptive";
  return kind;
}

}  // namespace

std::optional<std::string> method_menu(const Run& run, std::string_view current) {
  const std::vector<integrators::Method> methods = step::methods_for(run.scene());
  std::optional<std::string> chosen;
  const WithFont font(Font::small);
  const bool wide = ImGui::GetIO().DisplaySize.x > px(760);
  const int columns = wide ? 2 : 1;
  if (!ImGui::BeginTable("families", columns, ImGuiTableFlags_SizingStretchSame,
                         {px(262) * static_cast<float>(columns), 0}))
    return chosen;
  ImGui::TableNextColumn();
  for (std::size_t family = 0; family < families.size(); ++family) {
    if (Family(family) == Family::implicit) ImGui::TableNextColumn();
    bool titled = false;
    for (const integrators::Method& method : methods) {
      if (family_of(method) != Family(family)) continue;
      if (!std::exchange(titled, true)) heading(families.at(family));
      const std::optional<std::string> unsuited = step::why_unsuited(run.scene(), method);
      ImGui::PushID(id_of(method.id));
      if (menu_item(method.name, unsuited ? "It " + *unsuited + "." : method.expect,
                    method.order > 0 ? "order " + std::to_string(method.order) : "", method.id == current,
                    !unsuited)) {
        chosen = method.id;
      }
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
  return chosen;
}

void add_lane(Run& run, const std::string& method) {
  scene::Lane settings = run.lane().settings;
  settings.method = method;
  settings.label.clear();
  settings.mystery = false;
  settings.track.reset();
  run.send(sim::AddLane{settings, run.selected_lane});
}

void switch_method(Run& run, std::size_t lane, const std::string& method) {
  scene::Lane settings = run.frame().lanes[lane].settings;
  if (settings.method == method && !settings.mystery && !settings.track) return;
  if (std::exchange(settings.track, nullptr)) settings.label.clear();
  settings.method = method;
  // A label stays, but must not go on naming the old method.
  const integrators::Method& old = *run.frame().lanes[lane].method;
  for (const std::string& name : {old.name, old.id}) {
    const std::size_t at = base::lowercase(settings.label).find(base::lowercase(name));
    if (at == std::string::npos) continue;
    settings.label.replace(at, name.size(), step::resolve_method(run.scene(), method).name);
    break;
  }
  settings.mystery = false;
  run.send(sim::ChangeLane{lane, settings});
}

void draw_lanes(const Parts& parts, Run& run, const Viewer& viewer) {
  heading("Methods");
  const plots::Metric metric = plots::metric_of(run.frame(), viewer.view);
  // Where the lanes are compared by cost, steps would be the wrong measure of it.
  const bool by_cost = run.frame().setup.equal_cost || viewer.plot_shown("cost") ||
                       std::ranges::any_of(run.frame().lanes, [](const sim::LaneFrame& lane) {
                         return lane.method->adaptive();
                       });
  for (std::size_t i = 0; i < run.frame().lanes.size(); ++i) {
    draw_lane_card(run, i, {metric.texts[i], metric.meaning, by_cost});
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
  if (lane.settings.track) return note(lane.method->expect);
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
  if (run.withholding) return;
  paragraph(stability.remark, Font::small);
  note(plots::expectation(run.frame(), run.selected_lane));
}

}  // namespace phasebox::ui
