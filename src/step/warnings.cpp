// Warnings of settings that do not suit the scene. Those of mishaps on the way come from the event sources.

#include "step/warnings.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/text.hpp"
#include "scene/size.hpp"
#include "step/present.hpp"

namespace phasebox::step {
namespace {

/// Nearer the origin than this, a particle's place costs no digits worth a warning.
constexpr double far_from_origin = 100;

void check_potentials(Present& now, std::vector<Warning>& warnings) {
  for (const auto& potential : now.dynamics.typed().potentials()) {
    const bool lands = lands_on_switches(now.settings, now.method);
    if (potential.switches_left_out && now.settings.switches == true) {
      warnings.push_back({"Steps do not land on the switches of " + base::in_quotes(potential.text) +
                          ", since it has too many pairs."});
    } else if (potential.jump && (!lands || potential.switches_left_out)) {
      warnings.push_back(
          {fmt::format("A potential jumps at r = {:.4g}, and no stage of a step feels that. Set "
                       "switches = true to land on it, and to rebound or cross as the energy allows.",
                       *potential.jump),
           Remedy::switches});
    }
  }
}

void check_contact_threshold(Present& now, std::vector<Warning>& warnings) {
  const scene::Scene& scene = now.model.scene();
  if (const auto room = scene::room_of(scene);
      now.contacts && room && scene.contacts.threshold > *room / 10) {
    warnings.push_back(
        {fmt::format("The contact threshold is {:.2g}, but particles have only about {:.2g} of room, so "
                     "they bounce or stop in mid-air. Lower it.",
                     scene.contacts.threshold, *room)});
  }
}

void check_cautions(Present& now, std::vector<Warning>& warnings) {
  const scene::Scene& scene = now.model.scene();
  for (std::size_t i = 0; now.settings.cautions && i < scene.cautions.size(); ++i) {
    const std::optional<double> threshold = scene.cautions[i].threshold;
    const double size = threshold ? now.sizes.size_of(now.script.caution(i).value) : 0;
    if (!(size > 0) || *threshold < size / 2) continue;
    warnings.push_back(
        {fmt::format("The threshold of {} is {:.2g}, but its value is only about {:.2g}, so steps do not "
                     "land near its zero. Lower it.",
                     base::in_quotes(scene.cautions[i].name), *threshold, size)});
  }
}

void check_energy(Present& now, std::vector<Warning>& warnings) {
  const bool typed = !now.dynamics.typed().formulas().empty() || !now.dynamics.typed().potentials().empty();
  if (!now.running() || !(typed || now.method.position_based)) return;
  const physics::Tally& tally = now.slope().tally;
  if (std::isnan(tally.potential))
    warnings.push_back({"The energy is not a number: a typed energy or potential has no value here."});
  if (!now.method.position_based || !now.model.contents().has_springs) return;
  const std::vector<double>& masses = now.dynamics.mobility().moving_mass;
  const double speed = now.sizes.scales().speed;
  const double error = now.energy() - now.state.initial_energy + now.state.dissipated - now.state.work;
  if (error > tally.kinetic + std::accumulate(masses.begin(), masses.end(), 0.0) * speed * speed) {
    warnings.push_back(
        {"The sweeps leave the springs far more stretched than their stiffness allows, which the energy "
         "shows as a gain. Take smaller steps, or set more iterations."});
  }
}

void check_size(Present& now, std::vector<Warning>& warnings) {
  const Scales& scales = now.sizes.scales();
  if (!scales.moves) return;
  // The scales go by the start. A lane that is far out may since have shown that its motion is large too.
  const bool is_far = scales.offset > far_from_origin;
  double length = scales.length;
  for (std::size_t i = 0; is_far && now.model.size() <= 1 && i < now.state.u.size(); ++i)
    length = std::max(length, std::abs(now.state.u[i] - now.model.start()[i]));
  const bool controls_error =
      now.method.adaptive() || now.settings.corrections == scene::Lane::until_converged;
  const double size =
      std::max({length, scales.offset, now.model.layout().second_order.empty() ? 0 : scales.speed});
  if (controls_error && now.settings.absolute_tolerance > size / 2) {
    warnings.push_back({fmt::format(
        "The absolute_tolerance allows an error of {:.2g} a step, but the motion starts out only "
        "about {:.1g} in size. Leave it out, or lower it.",
        *now.settings.absolute_tolerance, size)});
  }
  if (controls_error && is_far && now.settings.tolerance * scales.offset > 1e-2 * length) {
    warnings.push_back(
        {fmt::format("The tolerance is relative, so {:.1g} from the origin it allows an error of {:.1g} a "
                     "step, in a motion of about {:.1g}. Tighten it, or move the scene to the origin.",
                     scales.offset, now.settings.tolerance * scales.offset, length)});
  }
  const double digits = std::log10(length / (tolerances::epsilon * scales.offset));
  if (is_far && digits < 8) {
    warnings.push_back(
        {fmt::format("The scene is {:.1g} from the origin but moves only about {:.1g}, which leaves "
                     "its motion {:.0f} digits. Move it to the origin.",
                     scales.offset, length, std::max(digits, 0.0))});
  }
}

}  // namespace

std::vector<Warning> warnings_of(Present& now) {
  if (!now.unsuited) {
    now.unsuited.emplace();
    check_potentials(now, *now.unsuited);
    check_contact_threshold(now, *now.unsuited);
  }
  std::vector<Warning> warnings = *now.unsuited;
  for (const auto& [mishap, warning] : now.state.mishaps) warnings.push_back(warning);
  check_energy(now, warnings);
  check_size(now, warnings);
  check_cautions(now, warnings);
  return warnings;
}

std::vector<std::string> sentences_of(const std::vector<Warning>& warnings) {
  std::vector<std::string> sentences(warnings.size());
  std::ranges::transform(warnings, sentences.begin(), &Warning::text);
  return sentences;
}

}  // namespace phasebox::step
