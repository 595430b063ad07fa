#include "sim/cautions.hpp"

#include <algorithm>
#include <cmath>

#include "scene/size.hpp"

namespace phasebox::sim {
namespace {

/// 0 for zero, and for NaN.
int side_of(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

}  // namespace

double threshold_of(const scene::Caution& caution, double size) {
  return caution.threshold_given ? caution.threshold : scene::threshold_for(size);
}

Cautions::Cautions(physics::Dynamics& dynamics, Script& script)
    : cautions_(dynamics.model().scene().cautions),
      dynamics_(dynamics),
      script_(script),
      at_start_(cautions_.size()),
      values_(cautions_.size()) {
  for (const scene::Caution& caution : cautions_) {
    if (caution.samples > 0 && std::ranges::count(sample_counts_, caution.samples) == 0) {
      sample_counts_.push_back(caution.samples);
    }
  }
  looks_inside_ = !sample_counts_.empty();
}

void Cautions::begin(LaneState& state, double dt, double h) {
  dt_ = dt;
  instant_ = 1e-4 * std::min(dt, std::max(h, state.last_h));
  state.caution_sizes.resize(cautions_.size());
  sizes_ = state.caution_sizes;
  const std::vector<int>& returning = state.returning;
  script_.read_cautions(state.u, state.variables, state.t, values_);
  for (std::size_t i = 0; i < cautions_.size(); ++i) {
    if (std::isfinite(values_[i])) sizes_[i] = std::max(sizes_[i], std::abs(values_[i]));
    const int home = side_of(values_[i]) == returning[i] ? 0 : returning[i];
    at_start_[i] = {.start = values_[i], .home = home, .side = home != 0 ? home : side_of(values_[i])};
  }
}

bool Cautions::counts(std::size_t i, int from_side) const {
  const scene::Direction way = from_side < 0 ? scene::Direction::rising : scene::Direction::falling;
  return script_.direction(i) == scene::Direction::both || script_.direction(i) == way;
}

bool Cautions::is_gated_off(const Crossing& crossing) const {
  const int sense = side_of(script_.gate(crossing.caution));
  return sense == 0 || !counts(crossing.caution, sense * crossing.from_side);
}

/// A gate can be read only at the zero itself, so every crossing of a caution that has one is landed on
/// first.
void Cautions::apply_gates() {
  std::erase_if(crossings_, [&](const Crossing& crossing) {
    return crossing.close_enough && script_.has_gate(crossing.caution) && is_gated_off(crossing);
  });
}

/// Takes the next value along the step. Leaving zero is never a crossing; ending on it is.
void Cautions::observe(std::size_t i, double value, bool at_end) {
  SignHistory& history = histories_[i];
  const int side = side_of(value);
  // A value that has so far been zero but for rounding takes its size from its first real move.
  if (sizes_[i] < 1e-9 * std::abs(value)) sizes_[i] = std::max(sizes_[i], std::min(std::abs(value), 1.0));
  if (history.home != 0) {
    const bool still_returning = side != history.home && history.home * (value - history.start) >= 0;
    if (still_returning) return;
    history.home = 0;
  }
  if (history.side != 0 && (side == -history.side || (at_end && value == 0))) {
    ++history.sign_changes;
    if (script_.has_gate(i) || counts(i, history.side)) history.crossed_from = history.side;
  }
  if (side != 0) history.side = side;
  if (history.crossed_from != 0) history.furthest = std::max(history.furthest, std::abs(value));
}

void Cautions::inspect_motion(const Moment& end, const std::optional<Curve>& curve) {
  histories_ = at_start_;
  crossings_.clear();
  for (const int samples : sample_counts_) {
    // An adaptive step can be far longer than dt, so it gets as many samples for each dt that it spans.
    constexpr double most_gaps = 10'000;
    const double each = samples + 1.0;
    const double gaps = std::max(each, std::min(each * std::round(curve->h / dt_), most_gaps));
    for (int k = 1; k < gaps; ++k) {
      const double s = k / gaps;
      curve->at(s, probe_);
      script_.read_cautions(probe_, end.variables, curve->t + s * curve->h, values_);
      for (std::size_t i = 0; i < cautions_.size(); ++i) {
        if (cautions_[i].samples == samples) observe(i, values_[i], false);
      }
    }
  }
  script_.read_cautions(end.u, end.variables, end.t, values_);
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    observe(i, values_[i], true);
    const SignHistory& history = histories_[i];
    if (history.crossed_from == 0) continue;
    const bool close_enough =
        history.sign_changes == 1 && history.furthest < threshold_of(cautions_[i], sizes_[i]);
    crossings_.push_back({i, values_[i], history.crossed_from, close_enough});
  }
  apply_gates();
  for (Crossing& crossing : crossings_) {
    crossing.was_heading_back = heading_to(crossing.caution, crossing.from_side, end);
  }
}

void Cautions::inspect_after_rules(const Moment& end) {
  script_.read_cautions(end.u, end.variables, end.t, values_);
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    const auto seen = std::ranges::find(crossings_, i, &Crossing::caution);
    histories_[i] = at_start_[i];
    observe(i, values_[i], true);
    if (histories_[i].crossed_from == 0) continue;
    const bool close_enough = std::abs(values_[i]) < threshold_of(cautions_[i], sizes_[i]);
    if (seen != crossings_.end()) {
      seen->close_enough &= close_enough;
    } else {
      crossings_.push_back({i, values_[i], histories_[i].crossed_from, close_enough});
    }
  }
  apply_gates();
}

/// The side that a jump has taken a condition from, if it has changed in a way that counts; else 0.
int Cautions::flipped_from(std::size_t i, double before, double after) const {
  const double change = std::abs(after - before);
  if (!script_.is_inequality(i) || !(change > threshold_of(cautions_[i], change))) return 0;
  // What is at rest has a speed of zero only to rounding.
  const double edge = (script_.holds_at_zero(i) ? -1e-9 : 1e-9) * change;
  const int from_side = before > edge ? 1 : -1;
  return (before > edge) != (after > edge) && counts(i, from_side) ? from_side : 0;
}

/// No halving brings a jump near zero, so it is enough that the trial has pinned its time down.
void Cautions::inspect_impacts(const Moment& end, double h, std::span<const physics::Impact> impacts) {
  const bool is_instant = h <= 1e-4 * dt_;
  script_.read_cautions(end.u, end.variables, end.t, values_);
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    const double change = std::abs(values_[i] - at_start_[i].start);
    const bool jumped = is_instant && change * dt_ > 100 * h * sizes_[i];
    const int from_side = flipped_from(i, at_start_[i].start, values_[i]);
    const auto seen = std::ranges::find(crossings_, i, &Crossing::caution);
    const bool stopped_dead = script_.is_inequality(i) && std::abs(values_[i]) <= 1e-9 * change;
    if (seen == crossings_.end()) {
      // Two blows on one particle could make its condition true and false again.
      const auto hits_subject = [subject = script_.subject(i)](const physics::Impact& impact) {
        return impact.particle == subject || (impact.is_pair && impact.other == subject);
      };
      const bool may_hide =
          !is_instant && script_.is_inequality(i) && std::ranges::count_if(impacts, hits_subject) > 1;
      if (may_hide || (from_side != 0 && at_start_[i].home == 0))
        crossings_.push_back({i, values_[i], from_side, jumped});
    } else if (jumped && from_side != 0) {
      seen->close_enough = true;
    } else if (from_side == 0 && ((jumped && !seen->close_enough) || stopped_dead)) {
      crossings_.erase(seen);
    }
  }
}

std::optional<std::size_t> Cautions::excuse_piled(std::span<const std::uint32_t> pile) {
  std::optional<std::size_t> excused;
  for (Crossing& crossing : crossings_) {
    if (crossing.close_enough || pile.empty() || !script_.reads_velocity(crossing.caution)) continue;
    const std::optional<std::uint32_t> subject = script_.subject(crossing.caution);
    if (subject && std::ranges::count(pile, *subject) == 0) continue;
    crossing.close_enough = true;
    excused = crossing.caution;
  }
  if (!excused) return std::nullopt;
  std::erase_if(crossings_,
                [](const Crossing& crossing) { return crossing.from_side == 0 && crossing.close_enough; });
  apply_gates();
  return excused;
}

void Cautions::before_jump(const Moment& now) {
  before_jump_.resize(cautions_.size());
  time_before_jump_ = now.t;
  script_.read_cautions(now.u, now.variables, now.t, before_jump_);
}

std::vector<Crossing> Cautions::after_jump(const Moment& now) {
  script_.read_cautions(now.u, now.variables, now.t, values_);
  std::vector<Crossing> found;
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    const double before = before_jump_[i];
    const double change = std::abs(values_[i] - before);
    // A jolt takes an instant, in which a timer may run out.
    const Crossing smooth{i, values_[i], side_of(before), true};
    const bool passed = now.t > time_before_jump_ && before != 0 && side_of(values_[i]) != smooth.from_side &&
                        change <= threshold_of(cautions_[i], 1);
    if (const int from_side = flipped_from(i, before, values_[i]); from_side != 0) {
      found.push_back({i, values_[i], from_side, true});
    } else if (passed && (script_.has_gate(i) ? !is_gated_off(smooth) : counts(i, smooth.from_side))) {
      found.push_back(smooth);
    }
  }
  return found;
}

/// True if caution i is moving towards this side of zero. It takes a very short step, rules included, to see.
bool Cautions::heading_to(std::size_t i, int side, const Moment& moment) {
  const double instant = instant_;
  script_.read_cautions(moment.u, moment.variables, moment.t, values_);
  const double now = values_[i];
  slope_.resize(moment.u.size());
  // Euler's method would not move a particle that is at rest. The midpoint method shows which way it falls.
  dynamics_.derivative(moment.u, moment.t, slope_);
  probe_ = moment.u + instant / 2 * slope_;
  dynamics_.derivative(probe_, moment.t + instant / 2, slope_);
  probe_ = moment.u + instant * slope_;
  std::vector<double> variables = moment.variables;
  script_.run_rules({probe_, variables, moment.t + instant}, instant);
  script_.read_cautions(probe_, variables, moment.t + instant, values_);
  return side_of(values_[i] - now) == side;
}

std::optional<std::size_t> Cautions::finish(const Moment& end, std::span<int> returning) {
  for (std::size_t i = 0; i < cautions_.size(); ++i) returning[i] = histories_[i].home;
  std::optional<std::size_t> exhausted;
  for (const Crossing& crossing : crossings_) {
    const std::size_t i = crossing.caution;
    script_.read_cautions(end.u, end.variables, end.t, values_);
    // A `do` that only moves the goal, as a thermostat's does, leaves no way back to be ignored.
    const bool still_there =
        std::abs(values_[i]) <= std::max(std::abs(crossing.value), threshold_of(cautions_[i], sizes_[i]));
    const bool beyond = still_there && side_of(values_[i]) != crossing.from_side;
    const bool turned = (still_there || crossing.do_moved) && !crossing.was_heading_back &&
                        heading_to(i, crossing.from_side, end);
    returning[i] = turned ? crossing.from_side : 0;
    // A rule may be there to catch what falls through.
    const bool fell_back = at_start_[i].home != 0 && crossing.do_moved && !script_.has_rules();
    if (fell_back && beyond && !turned && heading_to(i, -crossing.from_side, end)) exhausted = i;
  }
  return exhausted;
}

}  // namespace phasebox::sim
