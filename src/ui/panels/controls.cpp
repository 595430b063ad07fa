#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool offered(const Viewer& viewer, std::string_view slider) {
  return !viewer.sliders ||
         std::find(viewer.sliders->begin(), viewer.sliders->end(), slider) != viewer.sliders->end();
}

void section(const Viewer& viewer, std::string_view title) {
  if (!viewer.presenting) heading(title);
}

bool positive(Notices& notices, const char* what, double value) {
  if (value <= 0) notices.notify(std::string(what) + " must be greater than 0.");
  return value > 0;
}

void draw_dt(Run& run, Notices& notices, StabilityReport& stability, bool alone) {
  // The range goes by the file, so that it holds still while the knob moves.
  const std::vector<scene::Lane>& written = run.frame().setup.document.scene().lanes;
  const auto [least, most] = std::minmax_element(written.begin(), written.end(),
                                                 [](const auto& a, const auto& b) { return a.dt < b.dt; });
  scene::Lane settings = run.lane().settings;
  std::string tip = run.lane().method->adaptive() && !settings.mystery
                        ? "The first step that this adaptive method tries."
                        : "The size of a step.";
  if (!alone && run.frame().lanes.size() > 1) tip += " Every lane's changes by the same factor.";
  if (stability.largest_step && *stability.largest_step > 0)
    tip += " The red mark is the largest stable step, " + number(*stability.largest_step) + ".";
  const SliderOptions options{least->dt / 100, most->dt * 20, true, "s", stability.largest_step};
  if (!slider("dt", settings.dt, options, tip) || !positive(notices, "dt", settings.dt)) return;
  if (alone) {
    run.send(sim::ChangeLane{run.selected_lane, settings});
  } else {
    run.send(sim::SetStep{run.selected_lane, settings.dt});
  }
}

void draw_corrections(Run& run) {
  scene::Lane settings = run.lane().settings;
  if (run.lane().method->id != "predictor-corrector" || settings.mystery) return;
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

void draw_time_step(Run& run, Viewer& viewer, Notices& notices, StabilityReport& stability) {
  const std::vector<sim::LaneFrame>& lanes = run.frame().lanes;
  section(viewer, "Time step");
  bool alone_now = ImGui::GetStateStorage()->GetBool(ImGui::GetID("alone")) && lanes.size() > 1;
  if (offered(viewer, "dt")) draw_dt(run, notices, stability, alone_now);
  const auto adaptive = std::find_if(lanes.begin(), lanes.end(), [](const sim::LaneFrame& lane) {
    return lane.method->adaptive() || lane.settings.corrections == scene::Lane::until_converged;
  });
  if (adaptive != lanes.end() && offered(viewer, "tolerance")) {
    double tolerance = (run.lane().method->adaptive() ? run.lane() : *adaptive).settings.tolerance;
    if (slider("Tolerance", tolerance, {1e-12, 1e-1, true},
               "The error that an adaptive method allows itself in one step") &&
        positive(notices, "The tolerance", tolerance)) {
      run.send(sim::SetTolerance{tolerance});
    }
  }
  if (viewer.presenting) return;
  draw_corrections(run);
  if (lanes.size() < 2) return;
  const WithFont font(Font::small);
  const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
  if (checkbox("This lane only", alone_now,
               "Let the dt slider change the selected lane and leave the others")) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("alone"), alone_now);
  }
  ImGui::SameLine(column + px(4));
  bool equal = run.frame().setup.equal_cost;
  if (checkbox("Equal cost", equal, "Scale each lane's step so that all evaluate the forces equally often")) {
    run.send(sim::SetEqualCost{equal});
  }
}

void draw_parameters(Run& run, Viewer& viewer) {
  if (run.scene().parameters.empty()) return;
  section(viewer, "Scene");
  const Named named("Parameters");
  for (const scene::Parameter& parameter : run.scene().parameters) {
    if (!offered(viewer, parameter.name)) continue;
    double value = parameter.value;
    ImGui::PushID(id_of(parameter.name));
    if (slider(parameter.label.empty() ? parameter.name : parameter.label, value,
               {parameter.min, parameter.max, parameter.logarithmic},
               "The parameter " + parameter.name +
                   ". Forces change at once, starting values at the next reset.")) {
      run.send(sim::SetParameter{parameter.name, value});
    }
    ImGui::PopID();
  }
}

void draw_variables(const Run& run) {
  const std::vector<scene::Variable>& variables = run.scene().variables;
  for (std::size_t i = 0; i < std::min<std::size_t>({variables.size(), run.lane().variables.size(), 12});
       ++i) {
    paragraph(variables[i].name + " = " + number(run.lane().variables[i], 5), Font::small,
              lane_look(run.lane().style).color);
  }
}

/// The slider reaches from far below the file's value to well above it.
void draw_threshold(Run& run, Notices& notices, std::string_view label,
                    const std::optional<std::string>& caution, double value, double written) {
  if (slider(label, value, {written / 1e3, written * 1e3, true},
             "How far past zero a step may land before it is halved and tried again") &&
      positive(notices, "A threshold", value)) {
    run.send(sim::SetThreshold{caution, value});
  }
}

void draw_cautions(Run& run, Viewer& viewer, Notices& notices) {
  const sim::Frame& frame = run.frame();
  const scene::Scene& written = frame.setup.document.scene();
  if (!run.scene().cautions.empty() && !viewer.presenting) {
    bool on = std::any_of(frame.lanes.begin(), frame.lanes.end(),
                          [](const auto& lane) { return lane.settings.cautions; });
    if (checkbox("Halve the step near a crossing", on, "Switch every caution on or off, in every lane")) {
      run.send(sim::SetCautions{on});
    }
  }
  const Named named("Thresholds");
  for (std::size_t i = 0; i < std::min(run.scene().cautions.size(), written.cautions.size()); ++i) {
    const scene::Caution& caution = run.scene().cautions[i];
    if (!offered(viewer, caution.name)) continue;
    draw_threshold(run, notices, caution.name, caution.name, threshold_of(frame, caution),
                   written.cautions[i].threshold);
  }
}

void draw_contacts(Run& run, Viewer& viewer, Notices& notices) {
  if (viewer.presenting || (run.scene().walls.empty() && !run.scene().contacts.particles)) return;
  scene::Lane settings = run.lane().settings;
  const std::array<std::string, 3> modes{"Contacts: naive", "Contacts: caution", "Contacts: swept"};
  auto mode = static_cast<std::size_t>(settings.contacts);
  if (choice("Contacts", mode, modes,
             "How the selected lane finds hits. Naive looks at the end of a step, caution halves the step "
             "until it "
             "lands on the wall, and swept follows each particle's path.")) {
    settings.contacts = static_cast<scene::ContactMode>(mode);
    run.send(sim::ChangeLane{run.selected_lane, settings});
  }
  if (settings.contacts != scene::ContactMode::caution) return;
  draw_threshold(run, notices, "Contact threshold", std::nullopt,
                 run.frame().setup.contact_threshold.value_or(run.scene().contacts.threshold),
                 run.frame().setup.document.scene().contacts.threshold);
}

void draw_events(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Playback& playback) {
  section(viewer, "Cautions");
  draw_cautions(run, viewer, notices);
  draw_contacts(run, viewer, notices);
  if (viewer.presenting) return;
  const WithFont font(Font::small);
  const sim::Counts& counts = run.lane().counts;
  if (run.lane().status == sim::Status::ok) paragraph(run.lane().message, Font::small, theme().warning);
  if (has_events(run.scene()) || counts.rejected > 0) {
    const auto counted = [](std::uint64_t count, const char* noun) {
      return base::format_count(count) + noun + (count == 1 ? "" : "s");
    };
    note(counted(counts.events, " event") + ", " + counted(counts.rejected, " trial") + " taken back");
    const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
    checkbox("Slow motion", playback.slow_motion,
             "Hold the clock and show each rejected trial in turn: dt, dt/2, dt/4");
    ImGui::SameLine(column + px(4));
    checkbox("Pause at events", playback.pause_at_events,
             "Stop the clock when a caution is crossed or something hits");
  }
  action_button(parts, "Cautions, rules and plots", "Write cautions and rules", -1);
}

void draw_switches(Viewer& viewer) {
  heading("Show");
  const WithFont font(Font::small);
  const float column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
  std::size_t count = 0;
  for (const ViewSwitch& each : view_switches()) {
    if (count++ % 2 == 1) ImGui::SameLine(column + px(4));
    checkbox(each.name, viewer.view.*each.value, each.tooltip);
  }
}

}  // namespace

void draw_controls(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Playback& playback,
                   StabilityReport& stability) {
  draw_time_step(run, viewer, notices, stability);
  draw_parameters(run, viewer);
  draw_variables(run);
  draw_events(parts, run, viewer, notices, playback);
  if (viewer.presenting) return;
  draw_panels(parts, Place::controls);
  draw_switches(viewer);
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
