// Cautions, after Ted Kaehler's "Cauchy timestep adjustment" (VPRI Research Note RN-2017-001).
//
// A caution is an expression that is zero when something crucial happens. With a threshold, a trial that
// carries it across zero by more than that is taken back and tried at half the size, so the lane arrives
// gently. Without one, the next trial is aimed at the zero itself. step/firing.hpp has what follows.

#include <fmt/format.h>

#include "step/crossing.hpp"
#include "step/firing.hpp"

namespace phasebox::step {
namespace {

class CautionEvents final : public EventSource {
 public:
  explicit CautionEvents(Present& present)
      : EventSource(present), cautions_(now.model.scene().cautions), firing_(now) {}

  void enter(bool /*fresh*/) override { firing_.read_sides(); }
  void begin() override { firing_.fire_at_start(); }
  void before_jump() override { firing_.before_jump(); }
  void after_jump(Cause cause) override { firing_.after_jump(cause); }
  void settle() override { firing_.settle(); }

  double next_stop(double end) override {
    const bool is_capped =
        now.method.adaptive() && std::ranges::any_of(now.state.cautions, &LaneState::Side::each_step);
    return is_capped ? std::min(end, now.state.t + now.settings.dt) : end;
  }

  double error(const physics::Heading& end) override {
    double error = 0;
    for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
      if (!firing_.is_held(i))
        error = std::fmax(error, now.sizes.error_of(now.script.caution(i).value, 0, end));
    }
    return error;
  }

  Verdict judge(Trial& trial) override {
    sides_ = now.state.cautions;
    crossed_.clear();
    const Curve curve = now.curve(trial);
    Verdict verdict;
    for (std::uint32_t i = 0; i < cautions_.size() && verdict.kind <= Verdict::late; ++i) {
      if (sides_[i].each_step) continue;
      Track track(now, curve, trial, now.script.caution(i).value);
      if (firing_.is_held(i)) {
        judge_held(i, track, trial);
        continue;
      }
      // On a flat floor it is exactly zero, and its other parts can still be followed.
      if (restates_contact(now, now.script.caution(i).value) && !track.stays_at(0)) continue;
      const Verdict own = judge(i, track, trial);
      if (own.kind >= Verdict::late && verdict.kind < Verdict::late) {
        const double value =
            trial.rules.changes.any() ? after_rules(i, trial.rules, trial.end) : track.value(1);
        now.note_rejection(trial, {.cause = Rejection::caution, .caution = i, .value = value},
                           firing_.subject(i));
      }
      verdict |= own;
    }
    return verdict;
  }

  Verdict excuse(const Trial& /*trial*/) override {
    Verdict verdict{Verdict::late};
    for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
      int& side = now.state.cautions[i].sign;
      physics::Quantity& value = now.script.caution(i).value;
      if (firing_.is_held(i) || side == 0 || !counts(i, side) || !is_due(now, value, 0, {0, side})) continue;
      firing_.add(
          {.caution = i, .from = std::exchange(side, -side), .value = value.value<double>(now.point())});
      now.state.settled = false;
      verdict = {Verdict::again};
    }
    return verdict;
  }

  void respond(const Trial& /*trial*/) override {
    for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
      // An equality that has crossed without firing may yet be met.
      const expr::EventFunction& event = now.script.caution(i).event;
      const int before = now.state.cautions[i].sign;
      sides_[i].has_just_crossed =
          sides_[i].sign != before && (event.is_inequality || !event.is_condition || before == 0);
    }
    for (const Firing::Due& crossing : crossed_) sides_[crossing.caution].has_just_crossed = true;
    now.state.cautions = sides_;
    firing_.put_back();
    for (const Firing::Due& crossing : crossed_) firing_.add(crossing);
    if (!firing_.may_be_stopped()) firing_.fire();
  }

 private:
  /// A gate can be read only at the zero itself, so every crossing of a caution that has one is landed on.
  bool counts(std::uint32_t i, int from) { return now.script.caution(i).gate || firing_.counts(i, from); }

  double after_rules(std::uint32_t i, const Effect& rules, double t) {
    return now.script.caution(i).value.value<double>(physics::Heading(rules.u, {}, t, rules.variables));
  }

  Verdict judge(std::uint32_t i, Track& track, const Trial& trial) {
    // An adaptive step can be far longer than dt, so it gets as many samples for each dt that it spans.
    if (const std::optional<int> samples = cautions_[i].samples; samples)
      track.samples =
          *samples == 0 ? 1
                        : static_cast<int>(std::clamp(
                              (*samples + 1.0) * std::round(trial.h / now.settings.dt), *samples + 1.0, 1e4));
    const int blows = blows_felt(i, trial);
    std::optional<Firing::Due> crossing;
    Verdict verdict =
        blows != 0 ? judge_blows(i, track, trial, blows, crossing) : judge_motion(i, track, trial, crossing);
    if (verdict.kind == Verdict::clear) verdict |= judge_edge(i, track, trial, crossing);
    if (trial.rules.changes.any()) verdict |= judge_rules(i, track, trial, crossing);
    if (sides_[i].returning && sign_of(track.value(1)) == sides_[i].sign) sides_[i].returning = false;
    if (!crossing || verdict.kind != Verdict::landed) return verdict;
    sides_[i].returning = false;
    crossing->speed = -crossing->from * track.rate(1);
    if (leaps_its_equality(i, track, trial)) return verdict;
    if (auto& gate = now.script.caution(i).gate) {
      const int sense =
          sign_of(gate->value<double>(physics::Heading(trial.u, {}, trial.end, now.state.variables)));
      if (sense == 0 || !firing_.counts(i, sense * crossing->from)) return verdict;
    }
    crossed_.push_back(*crossing);
    return verdict;
  }

  /// The sides of atan2(y, x) == 1 change places at the cut, and do not meet.
  bool leaps_its_equality(std::uint32_t i, Track& track, const Trial& trial) {
    const expr::EventFunction& event = now.script.caution(i).event;
    if (!event.is_condition || event.is_inequality || event.is_unequal || cautions_[i].threshold ||
        trial.rules.changes.any() || track.values(0, 1).continuous)
      return false;
    const double reach = std::abs(track.rate(1)) * tolerances::due_within(trial.instant(), now.settings.dt);
    return std::abs(track.value(1)) > reach + now.sizes.least_bounce * track.rounding(0);
  }

  /// A floor that jumps up under what rests on it is hit again.
  void judge_held(std::uint32_t i, Track& track, const Trial& trial) {
    if (std::ranges::count(trial.broken, std::tuple(true, i, 0U), &Hold::key) == 0) return;
    const int from = sides_[i].sign;
    if (!(from * (track.value(0) - track.value(1)) > now.sizes.least_bounce * track.rounding(0))) return;
    sides_[i] = {-from};
    crossed_.push_back({.caution = i, .from = from, .value = track.value(1)});
  }

  /// Follows the value along the curve, up to the first crossing that counts.
  Verdict judge_motion(std::uint32_t i, Track& track, const Trial& trial, std::optional<Firing::Due>& found) {
    int& side = sides_[i].sign;
    const expr::EventFunction& event = now.script.caution(i).event;
    if (event.is_condition && !event.is_inequality && !sides_[i].returning && track.value(0) == 0 &&
        track.rate(0) == 0)
      side = 0;
    std::optional<double> from = side == 0 ? leave_zero(track, trial, side) : 0;
    // But it makes `x != 0` true, so that counts as coming from the other side.
    if (event.is_unequal && from > 0 && counts(i, -side)) {
      side = -side;
      from = 0;
    }
    for (int passed = 0; from && passed < 2; ++passed) {
      Crossing crossing = first_crossing(track, firing_.limit(i, side), now, trial, *from);
      if (!crossing.share && passed == 0 && stops_on_edge(i, track)) crossing = {1, land_at(0, trial)};
      if (!crossing.share) return counts(i, side) ? crossing.verdict : Verdict{};
      from = crossing.share;
      if (event.is_inequality && only_touches(i, track, trial, *from)) {
        *from += trial.instant() / trial.h;
        if (*from >= 1) break;
        --passed;
        continue;
      }
      side = -side;
      if (!counts(i, -side)) continue;
      found = {.caution = i, .from = -side, .value = track.value(1)};
      if (!cautions_[i].threshold) return crossing.verdict;
      // Kaehler's rule: it crosses once, and stays within the threshold from there on.
      const double within = std::nextafter(*cautions_[i].threshold, 0.0);
      const Limit beyond = Limit{0, side}.moved_out(track.rounding(0));
      return halve_unless(passed == 0 && !first_breach(track, {side * within, -side}, trial, *from) &&
                              !first_breach(track, beyond, trial, *from),
                          i, trial);
    }
    return {};
  }

  /// A condition can become true while its value goes no further than zero.
  Verdict judge_edge(std::uint32_t i, Track& track, const Trial& trial, std::optional<Firing::Due>& found) {
    const expr::EventFunction& event = now.script.caution(i).event;
    if (!event.is_condition || event.is_unequal || sides_[i].returning || !firing_.counts(i, -1)) return {};
    std::optional<double> share = first_touch(i, track, trial);
    // One part rests on its edge, as v does in `v == 0 && t > 3`, and then only the text can tell.
    const bool may_rest = event.is_inequality ? sides_[i].sign < 0 && !event.holds_at_zero &&
                                                    event.may_hold_at_zero && track.values(0, 1).high >= 0
                                              : track.value(1) == 0 && track.rate(1) == 0;
    if (!share && may_rest) {
      Track truth = track.of(now.script.caution(i).typed);
      const std::optional<double> fails = first_breach(truth, {0.5, 1}, trial);
      const double gap = fails ? std::abs(track.value(*fails)) : 0;
      if (fails && (gap == 0 || gap > now.sizes.least_bounce * track.rounding(0)))
        share = first_breach(truth, {0.5, -1}, trial, *fails);
      if (share && track.value(*share) != 0) share.reset();
      if (share && event.is_inequality) sides_[i].sign = 1;
    }
    if (!share) return {};
    found = {.caution = i};
    return land_at(*share, trial);
  }

  /// A sweep turns a particle on a wall, within the step. `y <= 0` holds for that instant alone.
  std::optional<double> first_touch(std::uint32_t i, Track& track, const Trial& trial) {
    if (sides_[i].sign >= 0 || !now.script.caution(i).event.may_hold_at_zero) return std::nullopt;
    for (const physics::Impact& impact : trial.contacts.impacts) {
      if (!impact.turn ||
          std::ranges::count(now.script.caution(i).value.named_particles(), impact.particle) == 0)
        continue;
      const double share = std::nextafter((impact.t - now.state.t) / trial.h, 0.0);
      if (std::abs(track.value(share)) <= now.sizes.least_bounce * track.rounding(0)) return share;
    }
    return std::nullopt;
  }

  bool holds(std::uint32_t i, Track& track, double share) {
    return track.value_of(now.script.caution(i).typed, share) != 0;
  }

  /// What had come within rounding of zero has stopped there, which is enough for `v <= 0`.
  bool stops_on_edge(std::uint32_t i, Track& track) {
    const int side = sides_[i].sign;
    const double end = track.value(1);
    if (side * end > 0 || side * track.value(0) <= 0 || sides_[i].returning) return false;
    const bool is_enough = end == 0 || (firing_.limit(i, -side).closed && track.rate(1) == 0);
    return is_enough && now.script.caution(i).event.is_inequality && holds(i, track, 1) == (side < 0);
  }

  /// As where one part of a condition takes over from another. It is then the same on both sides.
  bool only_touches(std::uint32_t i, Track& track, const Trial& trial, double share) {
    const auto is_as_before = [&](double s) { return holds(i, track, s) == (sides_[i].sign > 0); };
    const double after = share + trial.instant() / trial.h;
    return is_as_before(share) && is_as_before(after) && sides_[i].sign * track.value(after) > 0;
  }

  /// Leaving zero is never a crossing. Returns the share at which it does so.
  static std::optional<double> leave_zero(Track& track, const Trial& trial, int& side) {
    std::optional<double> first;
    for (const int way : {1, -1}) {
      const auto share = first_breach(track, Limit{0, -way}.moved_out(track.rounding(0)), trial);
      if (!share || (first && *first < *share)) continue;
      first = share;
      side = way;
    }
    return first;
  }

  Verdict halve_unless(bool close_enough, std::uint32_t i, const Trial& trial) {
    if (close_enough) return {Verdict::landed};
    if (!trial.last_chance) return {Verdict::halve};
    now.state.message = fmt::format("At t = {:.6g} the threshold of \"{}\" was not met: its value jumps.",
                                    trial.end, cautions_[i].name);
    return {Verdict::landed};
  }

  /// A rule moves a timer on with the step, and that is landed on as motion is. It may also make a value
  /// jump.
  Verdict judge_rules(std::uint32_t i, Track& track, const Trial& trial, std::optional<Firing::Due>& found) {
    const double value = after_rules(i, trial.rules, trial.end);
    const std::optional<double> threshold = cautions_[i].threshold;
    int& side = sides_[i].sign;
    if (found) {
      const bool overshoots = threshold && sign_of(value) == side && std::abs(value) >= *threshold;
      return overshoots ? halve_unless(false, i, trial) : Verdict{};
    }
    if (value == track.value(1)) return {};
    const double rounding = track.rounding(0);
    if (side == 0) side = std::abs(value) > rounding ? sign_of(value) : 0;
    if (side == 0) return {};
    const Limit limit = firing_.limit(i, side);
    const double start = limit.gap(track.value(0));
    const auto is_beyond = [&](double candidate) {
      return limit.gap(candidate) < std::min(start, 0.0) - rounding ||
             (candidate == 0 && start > 0 && !limit.closed);
    };
    const double root = trial.h * start / (start - limit.gap(value));
    if (!is_beyond(value))
      return trial.seeking && root > trial.h ? Verdict{Verdict::clear, root + trial.instant() / 4}
                                             : Verdict{};
    const int from = std::exchange(side, -side);
    const bool jumps = now.script.caution(i).event.is_inequality && !now.script.caution(i).creeps;
    if (jumps ? !firing_.counts_jump(i, from, Cause::rule) : !counts(i, from)) return {};
    found = {.caution = i, .from = from, .value = value};
    // What the rules do even in no time, no shorter step can come nearer to.
    now.script.run_rules(at_once_.reset(now.state.u, now.state.variables), now.state.t, 0);
    if (is_beyond(after_rules(i, at_once_, now.state.t))) return {Verdict::landed};
    if (threshold) return halve_unless(std::abs(value) < *threshold, i, trial);
    if (trial.last_chance || (start > 0 && trial.h - root <= trial.instant())) return {Verdict::landed};
    return {Verdict::late, root + trial.instant() / 4, true};
  }

  /// How many impacts in the trial make a velocity that it reads jump; -1 if that is in a pile.
  int blows_felt(std::uint32_t i, const Trial& trial) {
    const physics::Quantity& value = now.script.caution(i).value;
    if (!now.contacts || !value.reads_velocity()) return 0;
    const auto is_read = [&](std::uint32_t particle) {
      return value.reads_all_particles() || std::ranges::count(value.named_particles(), particle) > 0;
    };
    if (std::ranges::any_of(now.state.support.pile.particles, is_read)) return -1;
    const auto count = std::ranges::count_if(trial.contacts.impacts, [&](const physics::Impact& impact) {
      return is_read(impact.particle) || is_read(impact.second());
    });
    return value.reads_all_particles() ? static_cast<int>(count > 0) : static_cast<int>(count);
  }

  /// No trial brings a jump near zero, so it is enough that halving has pinned its time down. A velocity in a
  /// pile changes by one impulse a step, however short that is, so its crossings are taken as they come.
  Verdict judge_blows(std::uint32_t i, Track& track, const Trial& trial, int blows,
                      std::optional<Firing::Due>& found) {
    const bool piled = blows < 0;
    const int from = sides_[i].sign;
    const int to =
        firing_.side_after_jump(i, from, track.value(0), track.value(1), holds(i, track, 1), Cause::motion);
    const bool is_instant = trial.h <= 1e-6 * now.settings.dt || trial.last_chance;
    if (!piled && !is_instant) {
      // A blow can make it true and the flight false again, and so can a second blow.
      track.samples = 5;
      const bool may_hide =
          blows > 1 || (from != 0 && first_crossing(track, firing_.limit(i, from), now, trial).share);
      if (may_hide || (from != 0 && to != from)) return {Verdict::halve};
    }
    sides_[i].sign = to;
    const bool is_inequality = now.script.caution(i).event.is_inequality;
    if (to == from || to == 0 || !(is_inequality || (piled && from != 0)) || !counts(i, -to)) return {};
    if (piled) {
      now.warn(
          Mishap::velocity_in_pile,
          {fmt::format("From t = {:.4g} \"{}\" reads a velocity in a pile. Its crossings are found only to "
                       "within a step, and the pile's trembling counts too.",
                       now.state.t, cautions_[i].name)});
    }
    found = {.caution = i, .from = -to, .value = track.value(1)};
    return {Verdict::landed};
  }

  const std::vector<scene::Caution>& cautions_;
  Firing firing_;
  std::vector<LaneState::Side> sides_;  ///< At the end of the trial.
  std::vector<Firing::Due> crossed_;
  Effect at_once_;
};

}  // namespace

std::unique_ptr<EventSource> caution_events(Present& now) {
  return now.settings.cautions && !now.model.scene().cautions.empty() ? std::make_unique<CautionEvents>(now)
                                                                      : nullptr;
}

}  // namespace phasebox::step
