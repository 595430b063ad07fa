// The left column under the sliders: sections that are folded until they are wanted.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "output/units.hpp"
#include "scene/variables.hpp"
#include "scene/words.hpp"
#include "sim/plot_values.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_corrections(Run& run) {
  scene::Lane settings = run.lane().settings;
  std::vector<int> counts{1, 2, 3, 5, scene::Lane::until_converged};
  if (std::find(counts.begin(), counts.end(), settings.corrections) == counts.end())
    counts.push_back(settings.corrections);
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const int count : counts) {
    names.push_back(count < 0    ? "Correct until it converges"
                    : count == 1 ? "Correct once"
                                 : "Correct " + std::to_string(count) + " times");
  }
  auto index = static_cast<std::size_t>(std::find(counts.begin(), counts.end(), settings.corrections) -
                                        counts.begin());
  if (!choice("Corrections", index, names, "How often the selected lane corrects its prediction")) return;
  settings.corrections = counts[index];
  run.send(sim::ChangeLane{run.selected_lane, settings});
}

/// A lesson shows the state in its picture, so there only the rules' variables are listed.
void draw_variables(const Run& run) {
  const bool lesson = !run.scene().slides.empty();
  constexpr std::size_t most_listed = 12;
  const scene::Scene& scene = run.scene();
  std::size_t listed = 0;
  for (const bool is_velocity : {false, true}) {
    for (std::size_t k = 0; k < scene.variables.size() && listed < most_listed; ++k) {
      const scene::Variable& variable = scene.variables[k];
      if (variable.curve != 0 || variable.row || (lesson && variable.stepped()) ||
          (is_velocity && !variable.acceleration))
        continue;
      ++listed;
      // What rules have counted down to nothing keeps a trace of rounding. A stepped variable may truly be
      // tiny.
      const double value = run.lane().variables.at(scene::first_slot(scene, k, is_velocity));
      const bool spent = !variable.stepped() && std::abs(value) < 1e-15 * std::abs(variable.value);
      const std::optional<int> own =
          run.frame().lanes.size() == 1 ? sim::curve_of_variable(scene, variable.name) : std::nullopt;
      paragraph(variable.name + (is_velocity ? "' = " : " = ") + output::plain_number(spent ? 0 : value, 5),
                Font::small, lane_look(own.value_or(run.lane().style)).color);
    }
  }
}

bool cautions_are_on(const Run& run) {
  return std::ranges::any_of(run.frame().lanes, [](const auto& lane) { return lane.settings.cautions; });
}

void draw_contacts(Run& run) {
  scene::Lane settings = run.lane().settings;
  const std::array<std::string, 3> modes{"Contacts: naive", "Contacts: caution", "Contacts: swept"};
  auto mode = static_cast<std::size_t>(settings.contacts);
  if (choice("Contacts", mode, modes,
             "How the selected lane finds hits. Naive looks at the end of a step, caution halves the step "
             "until it lands on the wall, and swept follows each particle's path.")) {
    settings.contacts = static_cast<scene::ContactMode>(mode);
    run.send(sim::ChangeLane{run.selected_lane, settings});
  }
}

void draw_events(Parts& parts, Run& run, Playback& playback) {
  bool on = cautions_are_on(run);
  if (!run.scene().cautions.empty() &&
      checkbox("Halve the step near a crossing", on, "Switch every caution on or off, in every lane")) {
    run.send(sim::SetCautions{on});
  }
  if (has_contacts(run.scene())) draw_contacts(run);
  const step::Counts& counts = run.lane().counts;
  if (has_events(run.scene()) || counts.rejected > 0) {
    const auto counted = [](std::uint64_t count, const char* noun) {
      return base::format_count(count) + noun + (count == 1 ? "" : "s");
    };
    note(counted(counts.events, " event") + ", " + counted(counts.rejected, " trial") + " taken back");
    checkbox("Slow motion", playback.slow_motion,
             "Hold the clock and show each rejected trial in turn: h, h/2, h/4");
    checkbox("Pause at events", playback.pause_at_events,
             "Stop the clock when a caution is crossed or something hits");
  } else {
    note("A caution is an expression whose zero no step may jump over.");
  }
  action_button(parts, "Cautions, rules and plots", "Write cautions and rules", -1);
}

std::string cautions_summary(const Run& run) {
  const std::size_t count = run.scene().cautions.size();
  if (count > 0) return cautions_are_on(run) ? std::to_string(count) + " on" : "off";
  if (!has_contacts(run.scene())) return "none";
  return std::string(scene::contact_mode_words.at(static_cast<std::size_t>(run.lane().settings.contacts))) +
         " contacts";
}

void draw_switches(Viewer& viewer) {
  const bool split = viewer.view.layout == scene::Layout::split;
  const float half = std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
  if (button("Overlay", with_shortcut("Draw all methods in one picture", ImGuiKey_O),
             {.width = half, .on = !split}))
    viewer.view.layout = scene::Layout::overlay;
  ImGui::SameLine(0, px(4));
  if (button("Split", with_shortcut("Draw the methods side by side", ImGuiKey_O),
             {.width = half, .on = split}))
    viewer.view.layout = scene::Layout::split;
  for (const ViewSwitch& each : view_switches()) checkbox(each.name, viewer.view.*each.value, each.tooltip);
}

void draw_section(Parts& parts, Place place, std::string_view title, std::string_view summary,
                  bool& unfolded) {
  const auto fills_it = [place](const Panel& panel) { return panel.place == place && holds(panel.visible); };
  if (std::ranges::none_of(parts.panels, fills_it) || !fold(title, summary, unfolded)) return;
  const WithFont font(Font::small);
  draw_panels(parts, place);
  ImGui::Dummy({0, px(2)});
}

}  // namespace

bool has_contacts(const scene::Scene& scene) { return !scene.walls.empty() || scene.contacts.particles; }

void install_controls(Parts& parts, Run& run, Viewer& viewer, Playback& playback,
                      const StabilityReport& stability) {
  const auto add = [&parts](const char* name, Place place, std::function<void()> draw,
                            Condition visible = {}) {
    parts.panels.push_back(
        {.name = name, .place = place, .visible = std::move(visible), .draw = std::move(draw)});
  };
  add("Variables", Place::sliders, [&run] { draw_variables(run); });
  add(
      "Message", Place::sliders, [&run] { paragraph(run.lane().message, Font::small, theme().warning); },
      [&run] { return run.lane().status == step::Status::ok; });
  add(
      "Corrections", Place::stepping, [&run] { draw_corrections(run); },
      [&run] { return run.lane().method->id == "predictor-corrector" && !run.lane().settings.mystery; });
  add("Events", Place::cautions, [&parts, &run, &playback] { draw_events(parts, run, playback); });
  add("Switches", Place::show, [&viewer] { draw_switches(viewer); });
  add("Method", Place::method, [&run, &stability] { draw_method_card(run, stability); });
}

void draw_sections(Parts& parts, const Run& run, Settings::Unfolded& unfolded) {
  if (!fold("More controls", run.whole_run() ? "" : "sliders act from now on", unfolded.controls)) return;
  draw_panels(parts, Place::controls);
  ImGui::Dummy({0, px(4)});
  const bool mystery = run.lane().settings.mystery;
  draw_section(parts, Place::method,
               mystery ? lane_name(run.frame(), run.selected_lane) : run.lane().method->name,
               mystery ? "" : "formula, code", unfolded.method);
  draw_section(parts, Place::cautions, "Cautions", cautions_summary(run), unfolded.cautions);
  draw_section(parts, Place::stepping, "Stepping", run.frame().setup.equal_cost ? "equal cost" : "",
               unfolded.stepping);
  draw_section(parts, Place::show, "Show", "", unfolded.show);
}

void draw_panels(Parts& parts, Place place) {
  for (const Panel& panel : parts.panels) {
    if (panel.place != place || !holds(panel.visible)) continue;
    ImGui::PushID(id_of(panel.name));
    panel.draw();
    ImGui::PopID();
  }
}

}  // namespace phasebox::ui
