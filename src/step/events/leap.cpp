// An error estimate knows only what the stages felt. Where nothing happens an adaptive step grows fivefold
// each time, and soon spans a pulse, a barrier or another particle that lies between two stages. This source
// looks between them.
//
// Bounds on a smooth function shrink with the piece of the step that they cover. So a part of a formula whose
// whole range lies within one small piece has a feature there that the step does not resolve.

#include "step/crossing.hpp"
#include "step/present.hpp"

namespace phasebox::step {
namespace {

using expr::Interval;

class LeapEvents final : public EventSource {
 public:
  explicit LeapEvents(Present& present) : EventSource(present) {
    physics::TypedSlopes& typed = now.dynamics.typed();
    for (const auto& formula : typed.formulas()) {
      physics::Quantity slope = typed.quantity(formula.held, formula.rows.get());
      if (slope.curved_parts() > 0) watched_.push_back({formula, std::move(slope)});
    }
  }

  Verdict judge(Trial& trial) override {
    // Two particles that pass through each other would otherwise close in for ever.
    if (trial.last_chance || trial.h < tolerances::due_within(trial.instant(), now.settings.dt)) return {};
    double share = 1;
    for (const auto& force : now.dynamics.forces()) {
      const double leap = force->leap(now.model.positions(now.state.u), now.model.positions(trial.u),
                                      now.dynamics.mobility());
      if (leap > 1) share = std::min(share, 0.9 / leap);
    }
    if (share == 1 && !watched_.empty()) {
      const Curve curve = now.curve(trial);
      for (Watched& watched : watched_) {
        watched.formula.rows->each([&](std::uint32_t row) {
          suspects_[0].assign(watched.slope.curved_parts(), HUGE_VAL);
          share = std::min(share, trusted_share({watched, row, curve}, 0, 1, 0));
        });
      }
    }
    if (share == 1) return {};
    now.note_rejection(trial, {.cause = Rejection::error, .value = HUGE_VAL}, std::nullopt);
    return {Verdict::shorten, share * trial.h};
  }

 private:
  struct Watched {
    const physics::TypedSlopes::Formula& formula;
    physics::Quantity slope;
  };

  struct Look {
    Watched& watched;
    std::uint32_t row;
    const Curve& curve;
  };

  /// No method here has stages further apart than half a step, which resolves a feature an eighth as wide.
  static constexpr std::size_t most_splits = 3;
  static constexpr double nearly_all = 0.85;
  static constexpr double nearly_none = 0.02;

  /// How much of the step to keep, for what lies between two shares of it; 1 if there is nothing.
  double trusted_share(const Look& look, double from, double to, std::size_t depth) {
    const std::size_t parts = look.watched.slope.curved_parts();
    const std::array ends{from, std::lerp(from, to, 0.47), to};
    std::vector<Interval>& ranges = ranges_[depth];
    ranges.resize(2 * parts);
    for (std::size_t half = 0; half < 2; ++half) {
      const Interval times(look.curve.time(ends[half]), look.curve.time(ends[half + 1]));
      look.watched.slope.bound_parts(
          Track::Piece(look.curve, ends[half], ends[half + 1], times, now.state.variables), look.row,
          std::span(ranges).subspan(half * parts, parts));
    }
    for (std::size_t half = 0; half < 2; ++half) {
      std::vector<double>& suspects = suspects_[depth + 1];
      suspects.assign(parts, 0);
      for (std::size_t k = 0; k < parts; ++k) {
        const Interval& own = ranges[half * parts + k];
        const Interval& other = ranges[(1 - half) * parts + k];
        const double whole = hull(own, other).width();
        if (suspects_[depth][k] == 0 || !(own.width() > 0 && own.width() >= nearly_all * whole)) continue;
        // Where terms cancel, both halves get the same loose bounds. But those shrink as a power of the
        // piece.
        if (const double shrunk = own.width() / suspects_[depth][k]; shrunk > 0.1 && shrunk < 0.65) continue;
        const bool is_sharp = depth + 1 == most_splits || other.width() < nearly_none * whole;
        if (is_sharp && matters(look, k, own, ends[half], ends[half + 1]))
          return ends[half] > 0 ? ends[half] : ends[1];
        suspects[k] = is_sharp ? 0 : own.width();
      }
      if (std::ranges::max(suspects) == 0) continue;
      if (const double share = trusted_share(look, ends[half], ends[half + 1], depth + 1); share < 1)
        return share;
    }
    return 1;
  }

  /// True if a part, by ranging so far for so long, could move its unknown by more than the tolerance.
  bool matters(const Look& look, std::size_t part, const Interval& range, double from, double to) {
    const auto& [formula, slope] = look.watched;
    const double s = (from + to) / 2;
    const Track::Point point(look.curve, s, look.curve.time(s), now.state.variables);
    // Not only the ends count: 1 - tanh² is zero at both.
    const auto slope_if = [&](double value) {
      return Interval(look.watched.slope.value_with(point, look.row, part, value));
    };
    const Interval slopes =
        hull(hull(slope_if(range.low), slope_if(range.high)), slope_if(0.53 * range.low + 0.47 * range.high));
    const double change = slopes.width() * (to - from) * look.curve.h;
    const auto is_felt_by = [&](std::uint32_t row) {
      const bool is_particle = formula.is_force && row < now.model.size();
      if (formula.is_force && !is_particle) return false;
      return change * (is_particle ? now.dynamics.mobility().inverse_mass[row] : 1) >
             now.sizes.allowed_error(formula.unknown + row);
    };
    if (formula.rows->pairs.empty()) return is_felt_by(look.row);
    return is_felt_by(formula.rows->pairs[look.row].first) ||
           is_felt_by(formula.rows->pairs[look.row].second);
  }

  std::vector<Watched> watched_;
  std::array<std::vector<Interval>, most_splits> ranges_;
  std::array<std::vector<double>, most_splits + 1>
      suspects_;  ///< Each part's width, or 0 once it is cleared.
};

}  // namespace

std::unique_ptr<EventSource> leap_events(Present& now) {
  const bool may_leap = !now.dynamics.forces().empty() || !now.dynamics.typed().formulas().empty();
  return now.method.adaptive() && may_leap ? std::make_unique<LeapEvents>(now) : nullptr;
}

}  // namespace phasebox::step
