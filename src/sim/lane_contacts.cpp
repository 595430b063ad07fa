// What a lane does about walls and colliding particles: within a trial step, and between steps.

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/particles.hpp"
#include "sim/lane.hpp"

namespace phasebox::sim {

void Lane::set_up_contacts() {
  contacts_.emplace(dynamics_, settings_.contacts, settings_.dt);
  make_room();
  if (!method_.position_based) return;
  dynamics_.set_contact_sweep(
      [&contacts = contacts_->position_based()](const ode::Sweep& sweep, physics::ConstPoints before,
                                                physics::Points x) { contacts.relax(sweep, before, x); });
}

/// At the start, or after an edit: moves the particles out of the walls and each other.
void Lane::make_room() {
  const scene::Scene& scene = model_->scene();
  next_ = state_.u;
  contacts_->clear_overlaps(next_, state_.t, false);
  for (std::uint32_t i = 0; i < model_->size() && !state_.displaced; ++i) {
    const double distance = glm::distance(position(i), model_->positions(next_)[i]);
    if (!(distance > 4 * model_->radius(i) + 100 * scene.contacts.threshold)) continue;
    state_.displaced = {
        fmt::format("{} was deep inside a wall, or outside a hollow ball, so it has been moved by {:.3g}.",
                    base::in_quotes(scene::particle_name(scene, i)), distance)};
  }
  contacts_->clear_overlaps(state_.u, state_.t, scene.contacts.particles);
}

/// Each impact costs the caution mode some twenty trials of the whole scene. In a rattling crowd that would
/// hold the clock still, so beyond this much work for half a dt, the step is swept instead.
bool Lane::halves_too_often() {
  LaneState::Headway& halvings = state_.contact_halvings;
  if (state_.t - halvings.from >= settings_.dt / 2) halvings = {state_.t, 0};
  return halvings.trials > std::max<std::size_t>(300, 100'000 / std::max<std::size_t>(model_->size(), 1));
}

Lane::Decision Lane::meet_walls(Trial& trial) {
  bool sweeps = false;
  const physics::Motion motion{*model_, state_.u, next_, state_.t, trial.h};
  const physics::Support& support = state_.support;
  const bool piled = !support.pile.particles.empty();
  if (contacts_ && method_.position_based) {
    contacts_->position_based().report(motion, aftermath_);
  } else if (contacts_) {
    contacts_->project(motion, support, next_, aftermath_);
    if (aftermath_.impasse) return stop(Status::stalled, contacts_->explain(*aftermath_.impasse));
    const bool cautious = settings_.contacts == scene::ContactMode::caution;
    // Something in a pile is always about to hit something, so beside one, impacts are swept in every mode.
    // So are those that halving has failed to catch: they still may not pass through.
    sweeps = piled || settings_.contacts == scene::ContactMode::swept ||
             (cautious && (trial.last_chance || halves_too_often()));
    std::optional<physics::Contact> reason;
    if (cautious && !sweeps) reason = contacts_->penetration(motion);
    if (cautious && !reason && !trial.last_chance)
      reason = contacts_->change_of_rest(motion, support, !halves_too_often());
    if (reason) {
      ++state_.contact_halvings.trials;
      note_rejection(trial, {.cause = Rejection::contact, .value = reason->gap}, reason->particle);
      return Decision::halve;
    }
  }
  if (dynamics_.exchanges_energy() && !piled) trial.exchange = ledger_.over(trial_curve(trial));
  if (sweeps) sweep(trial, motion);
  if (aftermath_.impasse) return stop(Status::stalled, contacts_->explain(*aftermath_.impasse));
  // A method can make friction push a particle on. That is its error, and no negative loss.
  if (support.rubs()) trial.exchange.dissipated = std::max(trial.exchange.dissipated, 0.0);
  return Decision::accept;
}

/// The method's own path may run through a wall, so the powers along it are not those of the real one.
void Lane::sweep(Trial& trial, const physics::Motion& motion) {
  const bool piled = !state_.support.pile.particles.empty();
  const bool mends_work = dynamics_.is_driven() && !piled;
  if (mends_work) unswept_ = next_;
  const double declared = declared_energy_change(
      next_, trial.end, [&] { contacts_->sweep(motion, state_.support, next_, next_pile_, aftermath_); });
  next_slope_known_ = next_slope_known_ && !aftermath_.disturbed;
  const auto up_to = [&](const ode::Vector& end) {
    return ledger_.by_mean_velocity(state_.u, end, state_.t, trial.h);
  };
  if (piled && dynamics_.exchanges_energy()) trial.exchange = up_to(next_);
  if (mends_work && aftermath_.disturbed) trial.exchange.work += up_to(next_).work - up_to(unswept_).work;
  trial.exchange.work += declared;
}

/// What happens between steps: births, impacts, and the choice of resting contacts.
void Lane::settle() {
  if (!state_.births.empty()) emit();
  const bool only_stepped = std::exchange(state_.settled, true);
  if (!contacts_ || (only_stepped && contacts_->sweeps_suffice())) return;
  if (method_.position_based) {
    // Its sweeps would turn an overlap that came from outside into speed.
    if (only_stepped) return;
    contacts_->clear_overlaps(state_.u, state_.t, model_->scene().contacts.particles);
    disturb();
    return;
  }
  aftermath_.clear();
  if (cautions_) cautions_->before_jump({state_.u, state_.variables, state_.t});
  state_.work += declared_energy_change(state_.u, state_.t, [&] {
    contacts_->settle(state_.u, state_.t, next_h(), state_.support, aftermath_);
  });
  if (aftermath_.disturbed) disturb();
  book_contacts(static_cast<int>(rejected_.size()));
  if (aftermath_.impasse) stop(Status::stalled, contacts_->explain(*aftermath_.impasse));
  if (!aftermath_.impacts.empty()) respond_to_jump();
}

void Lane::book_contacts(int halvings) {
  const scene::Scene& scene = model_->scene();
  if (aftermath_.overlap > 0.2 && !state_.missed) {
    state_.missed = {fmt::format(
        "At t = {:.4g} the sweeps left particles overlapping by {:.0f} % of a radius, so some may "
        "pass through others. Take smaller steps.",
        state_.t, 100 * aftermath_.overlap)};
  }
  if (aftermath_.absorbed_a_blow && !state_.missed) {
    state_.missed = {
        fmt::format("At t = {:.4g} a blow that should have rebounded was absorbed: too many rods take part. "
                    "Use fewer, or "
                    "smaller steps, or a restitution of 0.",
                    state_.t)};
  }
  state_.dissipated += aftermath_.dissipated();
  state_.work += aftermath_.work;
  state_.counts.events += aftermath_.impacts.size();
  for (const physics::Impact& impact : aftermath_.impacts) {
    if (events_.size() == most_events) break;
    const std::string name = impact.is_pair ? scene::particle_name(scene, impact.particle) + ", " +
                                                  scene::particle_name(scene, impact.other)
                                            : scene.walls[impact.other].name;
    events_.push_back({impact.t, impact.is_pair ? EventKind::collision : EventKind::wall, name, impact.gap,
                       impact.particle, halvings, impact.turn});
  }
}

}  // namespace phasebox::sim
