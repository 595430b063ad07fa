// An error estimate knows only what the stages felt. Where nothing happens an adaptive step grows fivefold
// each time, and soon spans a pulse, a barrier or another particle that lies between two stages. This source
// looks between them.
//
// Bounds on a smooth function shrink with the piece of the step that they cover. So a part of a formula whose
// whole range lies within one small piece has a feature there that the step does not resolve.

#include <map>
#include <numeric>

#include "step/crossing.hpp"
#include "step/present.hpp"

namespace phasebox::step {
namespace {

using expr::Interval;

/// Two shares of a step, and all between them.
struct Stretch {
  double from = 0;
  double to = 1;

  double at(double share) const { return std::lerp(from, to, share); }

  /// They overlap, so that a narrow feature lies wholly within one. They are uneven, so that no period can
  /// hide.
  std::array<Stretch, 2> halves() const { return {{{from, at(0.56)}, {at(0.41), to}}}; }
};

/// A half has nearly all of a part's range, or nearly none.
constexpr double nearly_all = 0.85;
constexpr double nearly_none = 0.02;

/// No method here has stages further apart than half a step, which resolves a feature an eighth as wide.
constexpr std::size_t most_splits = 4;

class LeapEvents final : public EventSource {
 public:
  explicit LeapEvents(Present& present) : EventSource(present) {
    for (const auto& formula : now.dynamics.typed().formulas())
      slopes_.push_back(now.dynamics.typed().quantity(formula.held, formula.rows.get()));
  }

  Verdict judge(Trial& trial) override {
    // Two particles that pass through each other would otherwise close in for ever.
    if (trial.last_chance ||
        trial.h < tolerances::due_within(tolerances::instant(trial.end, now.next_h()), now.settings.dt))
      return {};
    double share = 1;
    for (const auto& force : now.dynamics.forces()) {
      const double leap = force->leap(now.model.positions(now.state.u), now.model.positions(trial.u),
                                      now.dynamics.mobility());
      if (leap > 1) share = std::min(share, 0.9 / leap);
    }
    for (std::size_t k = 0; k < slopes_.size() && share == 1; ++k) {
      if (slopes_[k].is_curved())
        share = trusted_share(now.dynamics.typed().formulas()[k], slopes_[k], now.curve(trial));
    }
    if (share == 1) return {};
    now.note_rejection(trial, {.cause = Rejection::error, .value = HUGE_VAL}, std::nullopt);
    return {Verdict::shorten, share * trial.h};
  }

 private:
  /// One row of a formula, or one term of a sum in it.
  struct Look {
    const physics::TypedSlopes::Formula& formula;
    physics::Quantity& slope;
    const Curve& curve;
    physics::Quantity& quantity;
    std::uint32_t row = 0;
    std::optional<std::size_t> sum;
  };

  double trusted_share(const physics::TypedSlopes::Formula& formula, physics::Quantity& slope,
                       const Curve& curve) {
    double share = 1;
    in_doubt_ = slope.has_corners();
    const auto look_at = [&](physics::Quantity& quantity, std::uint32_t row, std::optional<std::size_t> sum) {
      suspects_[0].assign(quantity.curved_parts(), HUGE_VAL);
      if (quantity.curved_parts() > 0)
        share = std::min(share, trusted_share({formula, slope, curve, quantity, row, sum}, {}, 0));
    };
    formula.rows->each([&](std::uint32_t row) { look_at(slope, row, std::nullopt); });
    slope.each_term(look_at);
    sums_.clear();
    return share == 1 && in_doubt_ && is_rough(formula, slope, curve) ? 0.5 : share;
  }

  /// A wider feature can still fill the gap between two stages, if it is made of min, max or abs, or cancel
  /// out of their estimate. Sixth differences show it, and are next to nothing where the step resolves f.
  bool is_rough(const physics::TypedSlopes::Formula& formula, physics::Quantity& slope, const Curve& curve) {
    constexpr std::size_t count = 9;
    std::array<physics::KnownSums<double>, count> sums;
    bool rough = false;
    formula.rows->each([&](std::uint32_t row) {
      std::array<double, count> f{};
      for (std::size_t k = 0; k < count; ++k) {
        const double s = static_cast<double>(k) / (count - 1);
        Track::Point point(curve, s, curve.time(s), now.state.variables);
        point.sums = &sums[k];
        f[k] = slope.value<double>(point, row);
      }
      for (int order = 0; order < 6; ++order) std::adjacent_difference(f.begin(), f.end(), f.begin());
      // A lone corner, which error control sees to, gives a few times the tolerance.
      const double area = ode::max_norm(std::span(f).last(3)) / 20 * curve.h / (count - 1);
      rough = rough || is_felt(formula, row, area / 10);
    });
    return rough;
  }

  /// Sets each part's range in the first half, and then in the second.
  void bound_halves(const Look& look, const Stretch& stretch, std::vector<Interval>& ranges) {
    const std::size_t parts = look.quantity.curved_parts();
    ranges.resize(2 * parts);
    for (std::size_t first = 0; const auto [from, to] : stretch.halves()) {
      Track::Piece piece(look.curve, from, to, {look.curve.time(from), look.curve.time(to)},
                         now.state.variables);
      if (look.quantity.reads_all_particles()) piece.sums = &sums_[{from, to}];
      look.quantity.bound_parts(piece, look.row,
                                std::span(ranges).subspan(std::exchange(first, parts), parts));
    }
  }

  /// How much of the step to keep, for what lies in a stretch of it; 1 if there is nothing.
  double trusted_share(const Look& look, const Stretch& stretch, std::size_t depth) {
    const std::size_t parts = look.quantity.curved_parts();
    std::vector<Interval>& ranges = ranges_[depth];
    bound_halves(look, stretch, ranges);
    for (std::size_t side = 0; side < 2; ++side) {
      const Stretch half = stretch.halves()[side];
      std::vector<double>& suspects = suspects_[depth + 1];
      suspects.assign(parts, 0);
      for (std::size_t k = 0; k < parts; ++k) {
        const Interval& own = ranges[side * parts + k];
        const Interval& other = ranges[(1 - side) * parts + k];
        const double whole = hull(own, other).width();
        if (suspects_[depth][k] == 0 || !(own.width() > 0 && own.width() >= nearly_all * whole)) continue;
        // Where terms cancel, both halves get the same loose bounds. But those shrink as a power of the
        // piece.
        const bool is_alone = other.width() < nearly_none * whole;
        if (const double shrunk = own.width() / suspects_[depth][k];
            !is_alone && shrunk > 0.1 && shrunk < 0.7)
          continue;
        const bool is_sharp = is_alone || depth + 1 == most_splits;
        if (is_sharp && matters(look, k, own, half)) return half.from > 0 ? half.from : half.to;
        suspects[k] = is_sharp ? 0 : own.width();
      }
      if (std::ranges::max(suspects) == 0) continue;
      in_doubt_ = true;
      if (const double share = trusted_share(look, half, depth + 1); share < 1) return share;
    }
    return 1;
  }

  /// The shortest stretch that still has nearly all of a part's range.
  Stretch locate(const Look& look, std::size_t part, double range, Stretch stretch) {
    std::vector<Interval>& ranges = ranges_.back();
    while (stretch.to - stretch.from > tolerances::hop) {
      bound_halves(look, stretch, ranges);
      const std::size_t side = ranges[part].width() >= nearly_all * range ? 0 : 1;
      if (!(ranges[side * ranges.size() / 2 + part].width() >= nearly_all * range)) break;
      stretch = stretch.halves()[side];
    }
    return stretch;
  }

  /// True if a part, by ranging so far for so long, could move an unknown by more than the tolerance. What it
  /// is multiplied by may come and go with it, so it is tried where its feature is.
  bool matters(const Look& look, std::size_t part, const Interval& range, const Stretch& stretch) {
    const Stretch feature = locate(look, part, range.width(), stretch);
    for (const double s : {feature.at(0.23), feature.at(0.52), feature.at(0.79)}) {
      Track::Point point(look.curve, s, look.curve.time(s), now.state.variables);
      physics::KnownSums<double> sums;
      point.sums = &sums;
      Interval values(look.quantity.value<double>(point, look.row));
      for (const double end : {range.low, range.high})
        values = hull(values, Interval(look.quantity.value_with(point, look.row, part, end)));
      const double change = values.width() * (stretch.to - stretch.from) * look.curve.h;
      bool felt = !look.sum && is_felt(look.formula, look.row, change);
      if (look.sum && change > 0) {
        look.formula.rows->each([&](std::uint32_t row) {
          felt = felt ||
                 is_felt(look.formula, row, change * look.slope.gain(point, row, *look.sum, values.width()));
        });
      }
      if (felt) return true;
    }
    return false;
  }

  bool is_felt(const physics::TypedSlopes::Formula& formula, std::uint32_t row, double change) const {
    const auto is_felt_by = [&](std::uint32_t i) {
      if (formula.is_force && i >= now.model.size()) return false;
      return change * (formula.is_force ? now.dynamics.mobility().inverse_mass[i] : 1) >
             now.sizes.allowed_error(formula.unknown + i);
    };
    const auto& pairs = formula.rows->pairs;
    return pairs.empty() ? is_felt_by(row) : is_felt_by(pairs[row].first) || is_felt_by(pairs[row].second);
  }

  bool in_doubt_ = false;
  std::vector<physics::Quantity> slopes_;                                   ///< One for each formula.
  std::map<std::pair<double, double>, physics::KnownSums<Interval>> sums_;  ///< All rows share them.
  std::array<std::vector<Interval>, most_splits + 1> ranges_;
  std::array<std::vector<double>, most_splits + 1>
      suspects_;  ///< Each part's width, or 0 once it is cleared.
};

}  // namespace

std::unique_ptr<EventSource> leap_events(Present& now) {
  const bool may_leap = !now.dynamics.forces().empty() || !now.dynamics.typed().formulas().empty();
  return now.method.adaptive() && may_leap ? std::make_unique<LeapEvents>(now) : nullptr;
}

}  // namespace phasebox::step
