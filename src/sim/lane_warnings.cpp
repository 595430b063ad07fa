// Warnings of settings that do not suit the scene's size. Those about jumps are in lane_switches.cpp.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "physics/pair_potential.hpp"
#include "scene/size.hpp"
#include "sim/lane.hpp"

namespace phasebox::sim {
namespace {

/// Nearer the origin than this, a particle's place costs no digits worth a warning.
constexpr double far_from_origin = 100;

void check_tolerance(const scene::Scene& scene, const Scales& scales, double length,
                     const ode::Tolerance& tolerance, bool second_order, std::vector<Warning>& warnings) {
  // It is enough that either the positions or the velocities are under control.
  const double size = std::max({length, scales.offset, second_order ? scales.speed : 0});
  // In everyday units a loose tolerance is a choice. In tiny ones it is an oversight.
  if (tolerance.absolute > size * (size < 1e-2 ? 1e-3 : 0.5)) {
    warnings.push_back(
        {fmt::format("The tolerance allows an error of {:.2g} a step, but the motion starts out only about "
                     "{:.1g} in size. Set absolute_tolerance to {:.0g} or less.",
                     tolerance.absolute, size, size * std::min(tolerance.relative, 1e-3))});
  } else {
    // Variables each have units of their own, so one can be tiny among large ones.
    for (const scene::Variable& variable : scene.variables) {
      const double own = std::max(std::abs(variable.value), std::abs(variable.velocity));
      if ((!variable.rate && !variable.acceleration) || own == 0 ||
          own > std::min(10 * tolerance.absolute, 1e-3))
        continue;
      warnings.push_back(
          {fmt::format("The tolerance allows an error of {:.2g} a step, but {} starts at only {:.2g}. "
                       "Set absolute_tolerance to {:.0g} or less.",
                       tolerance.absolute, base::in_quotes(variable.name), own, own * 1e-3)});
      break;
    }
  }
  if (scales.offset > far_from_origin && tolerance.relative * scales.offset > 1e-2 * length) {
    warnings.push_back(
        {fmt::format("The tolerance is relative, so {:.1g} from the origin it allows an error of {:.1g} a "
                     "step, in a motion of about {:.1g}. Tighten it, or move the scene to the origin.",
                     scales.offset, tolerance.relative * scales.offset, length)});
  }
}

}  // namespace

const Lane::Sizes& Lane::sizes() {
  if (sizes_) return *sizes_;
  const scene::Scene& scene = model_->scene();
  sizes_ = {scales_of(*model_), scene::room_of(scene), std::vector<double>(scene.cautions.size())};
  for (const auto& force : dynamics_.forces()) {
    for (const physics::TypedPotential& typed : force->potentials()) {
      const std::optional<double> jump = physics::jump_in_potential(typed.text, scene);
      if (jump && *jump < 0.999'999 * typed.cutoff.value_or(HUGE_VAL)) sizes_->potential_jump = jump;
    }
  }
  if (!cautions_) return *sizes_;
  std::vector<double> values(scene.cautions.size());
  for (const double t : {0.0, sizes_->scales.time}) {
    script_.read_cautions(forecast(*model_, t), state_.variables, t, values);
    for (std::size_t i = 0; i < values.size(); ++i)
      sizes_->cautions[i] = std::max(sizes_->cautions[i], std::abs(values[i]));
  }
  return *sizes_;
}

void Lane::check_energy(std::vector<Warning>& warnings) {
  if (const std::optional<double> r = sizes().potential_jump) {
    warnings.push_back({fmt::format(
        "A potential jumps at r = {:.4g}. A jump has no slope and so no force: particles pass it "
        "freely, and the energy jumps. Make the potential continuous there.",
        *r)});
  }
  if (!running() || !(jumps_ || method_.position_based)) return;
  const Energy now = energy();
  if (std::isnan(now.potential)) {
    warnings.push_back({"The energy is not a number: a typed energy or potential has no value here."});
  }
  if (!method_.position_based || !model_->contents().has_springs) return;
  const std::vector<double>& masses = dynamics_.mobility().moving_mass;
  const double speed = sizes().scales.speed;
  if (now.error() > now.kinetic + std::accumulate(masses.begin(), masses.end(), 0.0) * speed * speed) {
    warnings.push_back(
        {"The sweeps leave the springs far more stretched than their stiffness allows, which the energy "
         "shows as a gain. Take smaller steps, or set more iterations."});
  }
}

std::vector<Warning> Lane::warnings() {
  std::vector<Warning> warnings;
  for (const std::optional<Warning>& noted : {state_.displaced, state_.missed, state_.chatter}) {
    if (noted) warnings.push_back(*noted);
  }
  if (settings_.is_reference) return warnings;

  check_energy(warnings);
  if (settings_.switches && jumps_ && jumps_->switches().left_out()) {
    warnings.push_back({"Steps do not land on the switch " + base::in_quotes(*jumps_->switches().left_out()) +
                        ", since its potential has too many pairs."});
  }

  const auto& [scales, room, caution_sizes, potential_jump] = sizes();
  if (scales.moves) {
    // The scales go by the start. A lane that is far out may since have shown that its motion is large too.
    double length = scales.length;
    for (std::size_t i = 0; scales.offset > far_from_origin && model_->size() <= 1 && i < state_.u.size();
         ++i)
      length = std::max(length, std::abs(state_.u[i] - model_->start()[i]));
    if (method_.adaptive() || settings_.corrections == scene::Lane::until_converged)
      check_tolerance(model_->scene(), scales, length, options_.tolerance,
                      !model_->layout().second_order.empty(), warnings);
    const double digits = std::log10(length / (std::numeric_limits<double>::epsilon() * scales.offset));
    if (scales.offset > far_from_origin && digits < 8) {
      warnings.push_back(
          {fmt::format("The scene is {:.1g} from the origin but moves only about {:.1g}, which leaves "
                       "its motion {:.0f} digits. Move it to the origin.",
                       scales.offset, length, std::max(digits, 0.0))});
    }
  }

  const scene::Scene& scene = model_->scene();
  if (contacts_ && room && scene.contacts.threshold > *room / 10) {
    warnings.push_back(
        {fmt::format("The contact threshold is {:.2g}, but particles have only about {:.2g} of room, so "
                     "they bounce or stop in mid-air. Lower it.",
                     scene.contacts.threshold, *room)});
  }
  for (std::size_t i = 0; cautions_ && i < scene.cautions.size(); ++i) {
    const scene::Caution& caution = scene.cautions[i];
    const double size =
        std::max(caution_sizes[i], i < state_.caution_sizes.size() ? state_.caution_sizes[i] : 0);
    if (!caution.threshold_given || size == 0 || caution.threshold < size / 2) continue;
    warnings.push_back(
        {fmt::format("The threshold of {} is {:.2g}, but its value is only about {:.2g}, so steps do not "
                     "land near its zero. Lower it.",
                     base::in_quotes(caution.name), caution.threshold, size)});
  }
  return warnings;
}

std::vector<Warning> Lane::foreseen_warnings() {
  std::vector<Warning> all = warnings();
  if (!jumps_ || !method_.adaptive() || settings_.switches || settings_.max_step) return all;
  const physics::Switches& switches = jumps_->switches();
  for (std::size_t i = 0; i < switches.size(); ++i) {
    if (!switches.reads_time(i)) continue;
    all.push_back({"An adaptive step may leap over the switch " + base::in_quotes(switches.text(i)) +
                       ". Set switches = true to land on it, or set a max_step.",
                   Remedy::switches});
    break;
  }
  return all;
}

std::vector<std::string> sentences_of(const std::vector<Warning>& warnings) {
  std::vector<std::string> sentences(warnings.size());
  std::ranges::transform(warnings, sentences.begin(), &Warning::text);
  return sentences;
}

}  // namespace phasebox::sim
