// How the selected lane holds rods and wires, and how many sweeps a position-based lane makes.

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/kind.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_constraint_mode(Run& run) {
  scene::Lane settings = run.lane().settings;
  const std::array<std::string, 4> modes{"Constraints: project", "Constraints: multiplier",
                                         "Constraints: Baumgarte", "Constraints: penalty"};
  auto mode = static_cast<std::size_t>(settings.constraints);
  bool changed =
      choice("Constraints", mode, modes,
             "How the selected lane holds rods and wires. A multiplier is the exact force, and drifts. "
             "Baumgarte's feedback pulls "
             "the drift back, projecting removes it after each step, and a penalty is only a stiff spring.");
  if (settings.constraints == scene::ConstraintMode::baumgarte) {
    changed |= slider("Feedback", settings.feedback,
                      {.min = 0.1, .max = 1000, .logarithmic = true, .usual = scene::Lane{}.feedback},
                      "The rate at which drift dies away");
  } else if (settings.constraints == scene::ConstraintMode::penalty) {
    changed |= slider("Penalty", settings.penalty,
                      {.min = 10, .max = 1e7, .logarithmic = true, .usual = scene::Lane{}.penalty},
                      "The stiffness of the springs that stand for the rods and wires");
  }
  settings.constraints = static_cast<scene::ConstraintMode>(mode);
  if (changed && settings.feedback >= 0 && settings.penalty > 0)
    run.send(sim::ChangeLane{run.selected_lane, settings});
}

void draw_sweeps(Run& run) {
  scene::Lane settings = run.lane().settings;
  double sweeps = settings.iterations;
  if (!slider("Sweeps", sweeps, {.min = 1, .max = 300, .logarithmic = true},
              "How often in a step the selected lane goes over the rods, springs and contacts"))
    return;
  settings.iterations = static_cast<int>(std::lround(std::clamp(sweeps, 1.0, 10'000.0)));
  if (settings != run.lane().settings) run.send(sim::ChangeLane{run.selected_lane, settings});
}

}  // namespace

void install_constraint_controls(Parts& parts, Run& run) {
  parts.panels.push_back({.name = "Constraints",
                          .place = Place::stepping,
                          .visible =
                              [&run] {
                                return scene::has_constraints(run.scene()) &&
                                       !run.lane().method->keeps_constraints && !run.lane().settings.mystery;
                              },
                          .draw = [&run] { draw_constraint_mode(run); }});
  parts.panels.push_back(
      {.name = "Sweeps",
       .place = Place::stepping,
       .visible = [&run] { return run.lane().method->position_based && !run.lane().settings.mystery; },
       .draw = [&run] { draw_sweeps(run); }});
}

}  // namespace phasebox::ui
