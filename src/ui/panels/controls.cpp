#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool offered(const Workspace& ws, std::string_view slider) {
  return !ws.sliders || std::find(ws.sliders->begin(), ws.sliders->end(), slider) != ws.sliders->end();
}

void section(const Workspace& ws, std::string_view title) {
  if (!ws.presenting) heading(title);
}

bool positive(Workspace& ws, const char* what, double value) {
  if (value <= 0) ws.notify(std::string(what) + " must be greater than 0.");
  return value > 0;
}

void draw_dt(Workspace& ws, bool alone) {
  // The range goes by the file, so that it holds still while the knob moves.
  const std::vector<scene::Lane>& written = ws.frame().setup.document.scene().lanes;
  const auto [least, most] = std::minmax_element(written.begin(), written.end(),
                                                 [](const auto& a, const auto& b) { return a.dt < b.dt; });
  scene::Lane settings = ws.lane().settings;
  std::string tip = ws.lane().method->adaptive() && !settings.mystery
                        ? "The first step that this adaptive method tries."
                        : "The size of a step.";
  if (!alone && ws.frame().lanes.size() > 1) tip += " Every lane's changes by the same factor.";
  if (ws.stable_dt && *ws.stable_dt > 0)
    tip += " The red mark is the largest stable step, " + number(*ws.stable_dt) + ".";
  const SliderOptions options{least->dt / 100, most->dt * 20, true, "s", ws.stable_dt};
  if (!slider("dt", settings.dt, options, tip) || !positive(ws, "dt", settings.dt)) return;
  if (alone) {
    ws.send(sim::ChangeLane{ws.selected_lane, settings});
  } else {
    ws.send(sim::SetStep{ws.selected_lane, settings.dt});
  }
}

void draw_corrections(Workspace& ws) {
  scene::Lane settings = ws.lane().settings;
  if (ws.lane().method->id != "predictor-corrector" || settings.mystery) return;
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
  ws.send(sim::ChangeLane{ws.selected_lane, settings});
}

void draw_time_step(Workspace& ws) {
  const std::vector<sim::LaneFrame>& lanes = ws.frame().lanes;
  section(ws, "Time step");
  bool alone_now = ImGui::GetStateStorage()->GetBool(ImGui::GetID("alone")) && lanes.size() > 1;
  if (offered(ws, "dt")) draw_dt(ws, alone_now);
  const auto adaptive = std::find_if(lanes.begin(), lanes.end(), [](const sim::LaneFrame& lane) {
    return lane.method->adaptive() || lane.settings.corrections == scene::Lane::until_converged;
  });
  if (adaptive != lanes.end() && offered(ws, "tolerance")) {
    double tolerance = (ws.lane().method->adaptive() ? ws.lane() : *adaptive).settings.tolerance;
    if (slider("Tolerance", tolerance, {1e-12, 1e-1, true},
               "The error that an adaptive method allows itself in one step") &&
        positive(ws, "The tolerance", tolerance)) {
      ws.send(sim::SetTolerance{tolerance});
    }
  }
  if (ws.presenting) return;
  draw_corrections(ws);
  if (lanes.size() < 2) return;
  const WithFont font(Font::small);
  const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
  if (checkbox("This lane only", alone_now,
               "Let the dt slider change the selected lane and leave the others")) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("alone"), alone_now);
  }
  ImGui::SameLine(column + px(4));
  bool equal = ws.frame().setup.equal_cost;
  if (checkbox("Equal cost", equal, "Scale each lane's step so that all evaluate the forces equally often")) {
    ws.send(sim::SetEqualCost{equal});
  }
}

void draw_parameters(Workspace& ws) {
  if (ws.scene().parameters.empty()) return;
  section(ws, "Scene");
  const Named named("Parameters");
  for (const scene::Parameter& parameter : ws.scene().parameters) {
    if (!offered(ws, parameter.name)) continue;
    double value = parameter.value;
    ImGui::PushID(id_of(parameter.name));
    if (slider(parameter.label.empty() ? parameter.name : parameter.label, value,
               {parameter.min, parameter.max, parameter.logarithmic},
               "The parameter " + parameter.name +
                   ". Forces change at once, starting values at the next reset.")) {
      ws.send(sim::SetParameter{parameter.name, value});
    }
    ImGui::PopID();
  }
}

void draw_variables(const Workspace& ws) {
  const std::vector<scene::Variable>& variables = ws.scene().variables;
  for (std::size_t i = 0; i < std::min<std::size_t>({variables.size(), ws.lane().variables.size(), 12});
       ++i) {
    paragraph(variables[i].name + " = " + number(ws.lane().variables[i], 5), Font::small,
              lane_look(ws.lane().style).color);
  }
}

/// The slider reaches from far below the file's value to well above it.
void draw_threshold(Workspace& ws, std::string_view label, const std::optional<std::string>& caution,
                    double value, double written) {
  if (slider(label, value, {written / 1e3, written * 1e3, true},
             "How far past zero a step may land before it is halved and tried again") &&
      positive(ws, "A threshold", value)) {
    ws.send(sim::SetThreshold{caution, value});
  }
}

void draw_cautions(Workspace& ws) {
  const sim::Frame& frame = ws.frame();
  const scene::Scene& written = frame.setup.document.scene();
  if (!ws.scene().cautions.empty() && !ws.presenting) {
    bool on = std::any_of(frame.lanes.begin(), frame.lanes.end(),
                          [](const auto& lane) { return lane.settings.cautions; });
    if (checkbox("Halve the step near a crossing", on, "Switch every caution on or off, in every lane")) {
      ws.send(sim::SetCautions{on});
    }
  }
  const Named named("Thresholds");
  for (std::size_t i = 0; i < std::min(ws.scene().cautions.size(), written.cautions.size()); ++i) {
    const scene::Caution& caution = ws.scene().cautions[i];
    if (!offered(ws, caution.name)) continue;
    draw_threshold(ws, caution.name, caution.name, threshold_of(frame, caution),
                   written.cautions[i].threshold);
  }
}

void draw_contacts(Workspace& ws) {
  if (ws.presenting || (ws.scene().walls.empty() && !ws.scene().contacts.particles)) return;
  scene::Lane settings = ws.lane().settings;
  const std::array<std::string, 3> modes{"Contacts: naive", "Contacts: caution", "Contacts: swept"};
  auto mode = static_cast<std::size_t>(settings.contacts);
  if (choice("Contacts", mode, modes,
             "How the selected lane finds hits. Naive looks at the end of a step, caution halves the step "
             "until it "
             "lands on the wall, and swept follows each particle's path.")) {
    settings.contacts = static_cast<scene::ContactMode>(mode);
    ws.send(sim::ChangeLane{ws.selected_lane, settings});
  }
  if (settings.contacts != scene::ContactMode::caution) return;
  draw_threshold(ws, "Contact threshold", std::nullopt,
                 ws.frame().setup.contact_threshold.value_or(ws.scene().contacts.threshold),
                 ws.frame().setup.document.scene().contacts.threshold);
}

void draw_events(Workspace& ws) {
  section(ws, "Cautions");
  draw_cautions(ws);
  draw_contacts(ws);
  if (ws.presenting) return;
  const WithFont font(Font::small);
  const sim::Counts& counts = ws.lane().counts;
  if (ws.lane().status == sim::Status::ok) paragraph(ws.lane().message, Font::small, theme().warning);
  if (has_events(ws.scene()) || counts.rejected > 0) {
    const auto counted = [](std::uint64_t count, const char* noun) {
      return base::format_count(count) + noun + (count == 1 ? "" : "s");
    };
    note(counted(counts.events, " event") + ", " + counted(counts.rejected, " trial") + " taken back");
    const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
    checkbox("Slow motion", ws.slow_motion,
             "Hold the clock and show each rejected trial in turn: dt, dt/2, dt/4");
    ImGui::SameLine(column + px(4));
    checkbox("Pause at events", ws.pause_at_events,
             "Stop the clock when a caution is crossed or something hits");
  }
  action_button(ws, "Cautions, rules and plots", "Write cautions and rules", -1);
}

void draw_switches(Workspace& ws) {
  heading("Show");
  const WithFont font(Font::small);
  const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
  std::size_t count = 0;
  for (const ViewSwitch& each : view_switches()) {
    if (count++ % 2 == 1) ImGui::SameLine(column + px(4));
    checkbox(each.name, ws.view.*each.value, each.tooltip);
  }
}

}  // namespace

void draw_controls(Workspace& ws) {
  draw_time_step(ws);
  draw_parameters(ws);
  draw_variables(ws);
  draw_events(ws);
  if (ws.presenting) return;
  draw_panels(ws, Place::controls);
  draw_switches(ws);
}

void draw_panels(Workspace& ws, Place place) {
  for (const Panel& panel : ws.parts.panels) {
    if (panel.place != place || !holds(panel.visible)) continue;
    ImGui::PushID(id_of(panel.name));
    panel.draw();
    ImGui::PopID();
  }
}

}  // namespace phasebox::ui
