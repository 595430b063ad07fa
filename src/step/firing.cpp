#include "step/firing.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace phasebox::step {

using scene::Direction;

bool Firing::is_held(std::uint32_t i) const {
  return std::ranges::any_of(now_.state.holds,
                             [&](const Hold& hold) { return !hold.is_switch && hold.which == i; });
}

std::optional<std::uint32_t> Firing::subject(std::uint32_t i) {
  const std::vector<std::uint32_t>& named = quantity(i).named_particles();
  return named.empty() ? std::nullopt : std::optional(named.front());
}

Limit Firing::limit(std::uint32_t i, int side) {
  const expr::EventFunction& event = now_.script.caution(i).event;
  return {0, side, event.is_inequality && event.holds_at_zero == (side > 0)};
}

bool Firing::counts(std::uint32_t i, int from) {
  const Direction direction = now_.model.scene().cautions[i].direction;
  return direction == Direction::both || now_.script.caution(i).event.has_no_direction ||
         direction == (from < 0 ? Direction::rising : Direction::falling);
}

/// A `do` that resets what set it off, as a neuron's does, must not fire itself again.
bool Firing::counts_jump(std::uint32_t i, int from, Cause cause) {
  const bool only_falling = now_.model.scene().cautions[i].direction == Direction::falling;
  return counts(i, from) && (from < 0 || only_falling || cause == Cause::motion || cause == Cause::arrival);
}

int Firing::side_after_jump(std::uint32_t i, int side, double before, double after, bool holds, Cause cause) {
  const double change = std::abs(after - before);
  const double noise = rounding(quantity(i));
  if (after == 0 && now_.script.caution(i).event.is_inequality && (holds || cause != Cause::script))
    return holds ? 1 : -1;
  const bool touches =
      cause == Cause::arrival && std::abs(after) <= noise && !now_.state.cautions[i].returning;
  if (std::isnan(after) || (change <= noise && !touches)) return side;
  // What a blow has stopped has a speed of zero only to the rounding of that blow.
  if (std::abs(after) > std::fmax(noise, std::isfinite(change) ? 1e-12 * change : 0)) return sign_of(after);
  if (cause != Cause::script || !now_.script.caution(i).event.is_inequality ||
      now_.state.cautions[i].returning)
    return limit(i, 1).closed ? 1 : limit(i, -1).closed ? -1 : 0;
  // A `do` may clear one part of an || just as the other is met, and then only the text can tell.
  const bool goes_on = side > 0 && quantity(i).rate<double>(now_.heading()) > 0;
  return goes_on || holds ? 1 : -1;
}

void Firing::read_sides() {
  std::erase_if(now_.state.holds, [&](const Hold& hold) {
    return !hold.is_switch && !now_.state.cautions[hold.which].returning;
  });
  for (std::uint32_t i = 0; i < before_.size(); ++i) {
    LaneState::Side& side = now_.state.cautions[i];
    if (!side.returning && std::abs(value(i)) > rounding(quantity(i))) side.sign = sign_of(value(i));
  }
}

void Firing::before_jump() {
  for (std::uint32_t i = 0; i < before_.size(); ++i) before_[i] = {value(i), holds(i)};
  for (const Hold& hold : now_.state.holds) {
    if (!hold.is_switch && hold.by_rate)
      before_[hold.which].rate = quantity(hold.which).derivative()->value<double>(now_.point());
  }
}

void Firing::after_jump(Cause cause) {
  const std::size_t broken = std::erase_if(now_.state.holds, [&](const Hold& hold) {
    if (hold.is_switch) return false;
    const auto has_moved = [&](physics::Quantity& of, double before) {
      return !(std::abs(of.value<double>(now_.point()) - before) <= rounding(of));
    };
    return has_moved(quantity(hold.which), before_[hold.which].value) ||
           (hold.by_rate && has_moved(*quantity(hold.which).derivative(), before_[hold.which].rate));
  });
  if (broken > 0) now_.disturb();
  for (std::uint32_t i = 0; cause != Cause::rule && i < before_.size(); ++i) {
    const double after = value(i);
    LaneState::Side& side = now_.state.cautions[i];
    if (side.each_step || (cause == Cause::arrival && (side.has_just_crossed || is_held(i)))) continue;
    const double before = before_[i].value;
    const int from = side.sign;
    const int to = after == before && (cause != Cause::arrival || side.returning)
                       ? from
                       : side_after_jump(i, from, before, after, holds(i), cause);
    // On its way back after a bounce it is beyond zero already, and a nudge does not make that news.
    if (side.returning && after != before && std::abs(after) <= std::abs(before)) continue;
    if (to != from)
      side = {.sign = to,
              .has_just_crossed = side.has_just_crossed && !now_.script.caution(i).event.is_inequality};
    const bool fires = now_.script.caution(i).event.is_inequality
                           ? to != from && (from != 0 || to > 0) && counts_jump(i, -to, cause)
                           : is_met_by_jump(i, from, cause);
    if (fires && cause != Cause::outside)
      add({.caution = i, .from = to != 0 ? -to : from != 0 ? from : -1, .value = after});
  }
}

/// Of a caution that is no inequality, once its side has been set.
bool Firing::is_met_by_jump(std::uint32_t i, int from, Cause cause) {
  const expr::EventFunction& event = now_.script.caution(i).event;
  const LaneState::Side& side = now_.state.cautions[i];
  if (event.is_unequal && from == 0) return side.sign != 0 && counts(i, -side.sign);
  if (cause == Cause::arrival && from != 0 && side.sign == 0) return is_open(i) && counts(i, from);
  return event.is_condition && !event.is_unequal && !side.has_just_crossed &&
         (from != 0 || before_[i].value == 0) && !before_[i].holds && holds(i) &&
         counts(i, from != 0 ? from : -1);
}

void Firing::fire_at_start() {
  for (std::uint32_t i = 0; i < before_.size(); ++i) {
    const scene::Caution& caution = now_.model.scene().cautions[i];
    Script::Caution& compiled = now_.script.caution(i);
    const expr::EventFunction& event = compiled.event;
    physics::Quantity& function = compiled.value;
    if (!event.is_condition || !caution.at_start) continue;
    int& side = now_.state.cautions[i].sign;
    if (caution.direction == Direction::falling) {
      if (side == 0 && event.is_inequality && holds(i) && function.rate<double>(now_.heading()) == 0)
        side = 1;
      continue;
    }
    if (side == 0 && event.is_inequality) {
      double heading = function.rate<double>(now_.heading());
      if (heading == 0 && function.derivative() != nullptr)
        heading = function.derivative()->rate<double>(now_.heading());
      // One that does not hold yet, and is leaving zero already, has no crossing to count. But it is still a
      // floor, and acts before any other sees the fall.
      const bool is_floor = heading > 0 && compiled.sets_velocity && !caution.threshold;
      side = heading < 0 || std::isnan(value(i))                            ? -1
             : event.holds_at_zero || is_floor                              ? 1
             : heading > 0 && compiled.only_counts && !compiled.accumulates ? 0
                                                                            : -1;
    }
    const bool is_now =
        side == 0 && !event.is_unequal && !function.reads_state() && event.value.reads("t") && is_open(i);
    if (event.is_inequality ? side > 0 : is_now) add({.caution = i, .value = value(i)});
  }
  settle();
}

void Firing::fire() {
  // Each landing takes about an instant.
  const double moment =
      std::min(3 * tolerances::most_firings * tolerances::instant(now_.state.t, 0), now_.settings.dt);
  // All that are due together fire, though one of them stops the run.
  while (!due_.empty() && now_.state.status == Status::ok) {
    const std::uint64_t firings = ++now_.state.firings.at(now_.state.t, moment);
    if (firings > tolerances::most_firings + before_.size()) return stall_on_circle();
    if (firings <= tolerances::most_firings / 2 + before_.size()) circle_.clear();
    circle_.insert(due_.begin()->first);
    run(due_.extract(due_.begin()).mapped());
  }
}

void Firing::run(Due due) {
  const scene::Caution& caution = now_.model.scene().cautions[due.caution];
  now_.log(
      {now_.state.t, EventKind::caution, caution.name, due.value, subject(due.caution).value_or(now_.focus)});
  if (!caution.assignments.empty()) {
    const Effect effect = effect_of(due.caution);
    due.changes = effect.changes;
    due.repels = repels(due, effect);
    take(due.caution, effect);
  }
  fired_.push_back(due);
}

Effect Firing::effect_of(std::uint32_t i) {
  Effect effect;
  now_.script.run_caution(i, effect.reset(now_.state.u, now_.state.variables), now_.state.t,
                          now_.state.last_h);
  return effect;
}

void Firing::take(std::uint32_t i, const Effect& effect) {
  const std::string& name = now_.model.scene().cautions[i].name;
  if (!effect.bounded()) {
    now_.stop(Status::diverged, fmt::format("\"{}\" set a value that is not finite, or is past 1e100", name));
    return;
  }
  now_.take(effect, Cause::script);
  if (effect.changes.stops) now_.finish(base::in_quotes(name));
}

/// True if the `do` by itself lets the motion go no further in, whatever rods or other responses then do.
bool Firing::repels(const Due& due, const Effect& effect) {
  physics::Quantity* const rate = quantity(due.caution).derivative();
  if (!now_.script.caution(due.caution).sets_velocity || rate == nullptr ||
      quantity(due.caution).reads_velocity())
    return false;
  // A method's own velocity may be pointing out already, and then a bounce turns it in.
  const double before = std::max(due.from * rate->value<double>(now_.point()), 0.0);
  const physics::Heading after(effect.u, {}, now_.state.t, effect.variables);
  return due.from * rate->value<double>(after) >= -before - rounding(*rate);
}

/// True if the motion or the rules carry it in again, and its `do` takes all of that back.
bool Firing::is_put_back(const Due& due) {
  const double moment = now_.balance.moment_for(now_.slope().du, now_.state.t);
  const double t = now_.state.t + moment;
  Effect ahead;
  ahead.reset(now_.state.u, now_.state.variables).u = now_.state.u + moment * now_.slope().du;
  const auto gap = [&] {
    return due.from * quantity(due.caution).value<double>(physics::Heading(ahead.u, {}, t, ahead.variables));
  };
  now_.script.run_rules(ahead, t, moment);
  const double sunk = -gap();
  now_.script.run_caution(due.caution, ahead, t, moment);
  return std::abs(gap()) < sunk / 100;
}

void Firing::put_back() {
  for (std::uint32_t i = 0; i < before_.size(); ++i) {
    LaneState::Side& side = now_.state.cautions[i];
    side.each_step = side.each_step && side.sign * value(i) < 0;
    if (side.each_step) take(i, effect_of(i));
  }
}

void Firing::stall_on_circle() {
  std::vector<std::string> names;
  names.reserve(circle_.size());
  for (const std::uint32_t i : circle_) names.push_back(base::in_quotes(now_.model.scene().cautions[i].name));
  now_.stop(Status::stalled,
            fmt::format("the cautions {} set each other off in a circle, in no time", base::join(names)));
  due_.clear();
  fired_.clear();
}

bool Firing::may_be_stopped() {
  return (now_.contacts || !now_.state.settled) &&
         std::ranges::any_of(due_, [&](const auto& due) { return is_strict(due.second); });
}

/// The motion has crossed an edge that it would not have been enough to reach.
bool Firing::is_strict(const Due& due) {
  const expr::EventFunction& event = now_.script.caution(due.caution).event;
  const bool is_open_edge = limit(due.caution, due.from).closed && (due.from > 0 || !event.may_hold_at_zero);
  return due.speed > 0 && !now_.model.scene().cautions[due.caution].threshold &&
         (is_open_edge || event.is_unequal);
}

/// A step lands a little beyond zero. If friction or a wall then lets the motion go no further, v < 0 was
/// never true.
void Firing::drop_the_stopped() {
  std::erase_if(due_, [&](const auto& entry) {
    const Due& due = entry.second;
    const std::uint32_t i = due.caution;
    const double negligible = now_.sizes.least_bounce * rounding(quantity(i));
    const bool is_stopped =
        is_strict(due) && std::abs(value(i)) <= negligible &&
        -due.from * quantity(i).rate<double>(now_.heading()) <= tolerances::hop * due.speed;
    if (is_stopped) now_.state.cautions[i] = {now_.script.caution(i).event.is_unequal ? 0 : due.from};
    return is_stopped;
  });
}

void Firing::settle() {
  if (now_.jumped) drop_the_stopped();
  fire();
  if (now_.jumped && !now_.state.holds.empty()) {
    // Those that no longer press let go.
    const auto pushes = now_.balance.at(now_.state.u, now_.state.t, true);
    std::vector<Hold> kept;
    for (std::size_t k = 0; k < pushes.size(); ++k) {
      if (now_.state.holds[k].is_switch || pushes[k].margin > 0) kept.push_back(now_.state.holds[k]);
    }
    if (kept.size() < pushes.size()) now_.disturb();
    now_.state.holds = std::move(kept);
  }
  for (const Due& due : std::exchange(fired_, {})) {
    if (now_.running() && !is_held(due.caution)) turn(due);
  }
}

/// Sees what the responses have made of the motion at a caution that has just fired.
void Firing::turn(const Due& due) {
  const std::uint32_t i = due.caution;
  LaneState::Side& side = now_.state.cautions[i];
  if (value(i) == 0 && !now_.script.caution(i).event.is_inequality) side.sign = 0;
  // A `do` that only moves the goal, as a thermostat's does, leaves no way back to be ignored.
  const double negligible = now_.sizes.least_bounce * rounding(quantity(i));
  const double threshold = now_.model.scene().cautions[i].threshold.value_or(0);
  const double gap = due.from * value(i);
  const double instant = tolerances::instant(now_.state.t, now_.state.last_h);
  const double overshoot =
      std::min(std::abs(due.value), due.speed * tolerances::due_within(instant, now_.settings.dt));
  const bool is_near = std::abs(gap) <= std::max({overshoot, threshold, negligible});
  // No push can change a variable that is not stepped, or hold out against a rule.
  if (is_near && (now_.script.caution(i).accumulates || now_.script.caution(i).creeps) && is_put_back(due)) {
    side = {.sign = due.from, .returning = true, .each_step = true};
    return;
  }
  const bool is_wall = due.repels && (is_near || side.rebounds);
  // From deeper in, only a change of velocity throws it back.
  if ((due.speed < 0 && !is_wall) || !(is_near || due.changes.velocities) || !quantity(i).reads_state())
    return;

  physics::Quantity* const rate = quantity(i).derivative();
  const double rebound = due.from * quantity(i).rate<double>(now_.heading());
  const double slow = rate != nullptr ? rounding(*rate) : 0;
  bool turned = is_wall || rebound > slow;
  if (rebound < -slow && !is_wall) {
    turned = std::abs(gap) <= negligible && !now_.script.caution(i).gate && try_hold(due, false);
  } else if ((is_near || is_wall) && !quantity(i).reads_velocity() &&
             dies_away(now_, quantity(i), 0, {0, due.from})) {
    turned = try_hold(due, true) || turned || (due.speed > slow && due.changes.move());
    if (++now_.state.rests.at(now_.state.t, now_.settings.dt) > tolerances::most_firings)
      now_.stop(Status::stalled, fmt::format("the rebounds from {} die away where its do cannot hold the "
                                             "motion; at a corner, give each side a caution of its own",
                                             base::in_quotes(now_.model.scene().cautions[i].name)));
  } else if (!turned) {
    // It has been stopped, or put back, and nothing presses it on.
    turned =
        due.changes.velocities || (now_.script.caution(i).event.is_inequality && holds(i) == (due.from > 0));
  }
  if (turned) side = {due.from, gap <= negligible, true};
}

/// Things that lie on each other, as a ball on a ball on the floor, rebound in turn and break each other's
/// holds. So any other that has all but died away is held along with this one.
std::vector<Hold> Firing::dying_with(std::uint32_t i) {
  const auto height = [&](std::uint32_t j) { return now_.sizes.least_bounce * rounding(quantity(j)); };
  const double flight =
      std::sqrt(2 * height(i) / std::abs(quantity(i).derivative()->rate<double>(now_.heading())));
  std::vector<Hold> holds;
  for (std::uint32_t j = 0; j < before_.size(); ++j) {
    const LaneState::Side& side = now_.state.cautions[j];
    if (j == i || !side.rebounds || is_held(j) || quantity(j).derivative() == nullptr) continue;
    if (std::max(side.sign * value(j), flight * std::abs(quantity(j).rate<double>(now_.heading()))) <=
        height(j))
      holds.push_back({.which = j, .side = -side.sign, .by_rate = true});
  }
  return holds;
}

bool Firing::try_hold(const Due& due, bool by_rate) {
  std::vector<Hold> holds = now_.state.holds;
  if (by_rate) add_holds(holds, dying_with(due.caution));
  const double edge = by_rate ? 0 : value(due.caution);
  holds.push_back({.which = due.caution, .edge = edge, .side = -due.from, .by_rate = by_rate});
  std::swap(holds, now_.state.holds);
  const bool resists = now_.balance.at(now_.state.u, now_.state.t).back().resists;
  if (resists) {
    holds = now_.state.holds;
    now_.jump({Cause::arrival}, [&] { now_.balance.project(now_.state.u, now_.state.t); });
  }
  now_.state.holds = std::move(holds);
  return resists;
}

}  // namespace phasebox::step
