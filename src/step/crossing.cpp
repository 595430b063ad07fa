#include "step/crossing.hpp"

#include "step/present.hpp"

namespace phasebox::step {

using expr::Interval;

namespace {

class Search {
 public:
  Search(Signal& signal, const Limit& limit, const Trial& trial, double rounding = 0)
      : signal_(signal), limit_(limit), trial_(trial), rounding_(rounding) {}

  std::optional<double> from(double share) {
    Sample before = at(share);
    if (before.gap < 0) return share;
    if (!signal_.samples) return between(before, at(1));
    for (int k = 1; k <= *signal_.samples; ++k) {
      const double s = static_cast<double>(k) / *signal_.samples;
      if (s <= share) continue;
      const Sample after = at(s);
      if (after.gap < 0) return root(before, after);
      before = after;
    }
    return std::nullopt;
  }

  /// The end of the first piece, as short as can be told, across which the value jumps.
  std::optional<double> jump(double from, double to) {
    if (--pieces_left_ < 0 || signal_.values(from, to).continuous) return std::nullopt;
    if (to - from <= 2 * resolution(to))
      return std::abs(at(to).gap - at(from).gap) > rounding_ ? std::optional(to) : std::nullopt;
    const std::optional<double> early = jump(from, (from + to) / 2);
    return early ? early : jump((from + to) / 2, to);
  }

  /// How far it got, if there were too many pieces to bound.
  std::optional<double> gave_up;

 private:
  struct Sample {
    double s;
    double gap;
  };

  Sample at(double s) { return {s, limit_.gap(signal_.value(s))}; }
  Interval oriented(const Interval& range) const { return limit_.side > 0 ? range : -range; }
  double resolution(double s) const {
    return tolerances::epsilon * std::max({std::abs(trial_.end) / trial_.h, 2 * s, tolerances::epsilon});
  }

  std::optional<double> between(Sample a, Sample b) {
    const bool ends_beyond = b.gap < 0;
    const Interval gaps = oriented(signal_.values(a.s, b.s) - Interval(limit_.edge));
    if (!ends_beyond && !(gaps.low < 0)) return std::nullopt;
    if (--pieces_left_ < 0 && !gave_up) gave_up = a.s;
    if (gave_up || b.s - a.s <= 2 * resolution(b.s))
      return ends_beyond ? std::optional(root(a, b)) : std::nullopt;
    if (gaps.continuous) {
      const Interval slopes = oriented(signal_.rates(a.s, b.s)) * Interval(trial_.h);
      if (slopes.low >= 0 || slopes.high <= 0) return ends_beyond ? std::optional(root(a, b)) : std::nullopt;
      // It can do no worse than fall as steeply as it may, and then rise so.
      const double falls_for = (a.gap - b.gap + slopes.high * (b.s - a.s)) / slopes.width();
      if (!ends_beyond && a.gap + slopes.low * falls_for >= 0) return std::nullopt;
    }
    // Off the centre, so that no period that divides the step can hide.
    const Sample middle = at(std::lerp(a.s, b.s, 0.47));
    // Terms that cancel keep the bounds wide on both sides of a value that stays at the edge.
    const double flat = 3 * rounding_;
    if (!ends_beyond && gaps.continuous && gaps.high > flat && middle.gap >= 0 &&
        std::max({a.gap, middle.gap, b.gap}) <= flat)
      return std::nullopt;
    const std::optional<double> early = between(a, middle);
    return early ? early : between(middle, b);
  }

  /// Just beyond it. This is false position with the Illinois rule, and bisection where that is slow.
  double root(Sample a, Sample b) {
    int last_moved = 0;
    for (int k = 0; b.s - a.s > 2 * resolution(b.s); ++k) {
      const double share = a.gap / (a.gap - b.gap);
      const double guess = std::lerp(a.s, b.s, k % 4 < 3 && share >= 0 && share <= 1 ? share : 0.5);
      const Sample next = at(std::clamp(guess, a.s + resolution(b.s), b.s - resolution(b.s)));
      const int moved = next.gap < 0 ? 1 : -1;
      (moved > 0 ? b : a) = next;
      if (moved == last_moved) (moved > 0 ? a : b).gap /= 2;
      last_moved = moved;
    }
    return b.s;
  }

  Signal& signal_;
  Limit limit_;
  const Trial& trial_;
  double rounding_;
  int pieces_left_ = 2000;
};

/// Of a trial that ends short of a limit: how long one would reach it, if its speed goes on growing as it
/// has.
Verdict foresee(Signal& signal, const Limit& limit, const Trial& trial) {
  if (!trial.seeking) return {};
  const double speed = -limit.side * signal.rate(1);
  if (!(speed > 0)) return {};
  const double first_speed = -limit.side * signal.rate(0);
  // An unstable step leads away from where its slopes point.
  if (first_speed > 0 && limit.gap(signal.value(1)) > limit.gap(signal.value(0))) return {};
  const double steady = std::max(limit.gap(signal.value(1)) / speed, 0.0);
  const double growth = std::log(speed / first_speed) / trial.h;
  const double rest = growth > 0 && std::isfinite(growth) ? std::log1p(growth * steady) / growth : steady;
  return {Verdict::clear, trial.h + rest + trial.instant() / 4};
}

/// The curve of a long adaptive step is less accurate than its ends. If a value turns round so near to a
/// limit that this could hide a crossing, the step had better end there.
Verdict graze(Signal& signal, const Limit& limit, const Trial& trial) {
  const double first = limit.side * signal.rate(0);
  const double last = limit.side * signal.rate(1);
  if (!(first < 0 && last > 0) || trial.last_chance) return {};
  const double s = first / (first - last);
  const double nearest = limit.gap(signal.value(s));
  const double depth = std::min(limit.gap(signal.value(0)), limit.gap(signal.value(1))) - nearest;
  constexpr double error_of_curve = 0.05;
  return nearest < error_of_curve * depth && nearest > 0 ? Verdict{Verdict::late, s * trial.h} : Verdict{};
}

/// The verdict on a trial that breaches a level at this share.
Verdict land(Signal& signal, const Limit& level, double rounding, double share, const Trial& trial) {
  const double gap = level.gap(signal.value(1));
  const double overshoot = (1 - share) * trial.h;
  // The end may be at some later zero, so the way there counts too.
  const bool within_rounding = gap >= -2 * rounding && signal.rate(1) != 0 &&
                               std::abs(level.gap(signal.value(std::lerp(share, 1, 0.47)))) <= 4 * rounding;
  if (gap < 0 && (overshoot <= trial.instant() || within_rounding || trial.last_chance))
    return {Verdict::landed};
  if (trial.last_chance) return {};
  // A little beyond, so that rounding does not leave the next trial short.
  const double slowness = std::fmin(rounding / std::abs(signal.rate(share)), overshoot / 2);
  return {Verdict::late, share * trial.h + std::max(slowness, trial.instant() / 4), gap < 0};
}

/// The state, with nothing moving but one particle's position.
struct Nudge final : physics::StateOf<double> {
  Nudge(const Present& now, std::uint32_t particle, const Vec3& direction)
      : StateOf(now.state.t, 0, now.state.variables),
        u(now.state.u),
        node(now.model.layout().node(particle)),
        way(direction) {}

  double value(std::size_t i) const override { return u[i]; }
  double rate(std::size_t i) const override {
    return i == node.index(0) ? way.x : i == node.index(1) ? way.y : i == node.index(2) ? way.z : 0;
  }

  const ode::Vector& u;
  ode::Node node;
  Vec3 way;
};

/// So that t >= 3 fires at 3, to the last digit.
double first_time_beyond(Signal& signal, const Limit& level, double t, double h, double share) {
  double time = t + share * h;
  for (int k = 0; k < 8; ++k) {
    const double earlier = std::nextafter(time, t);
    if (earlier > t && level.gap(signal.value((earlier - t) / h)) < 0) time = earlier;
  }
  return time;
}

}  // namespace

Track::Track(Present& now, const Curve& curve, const Trial& trial, physics::Quantity& quantity,
             std::uint32_t row)
    : now_(now), curve_(curve), end_(trial.end), quantity_(quantity), row_(row) {
  only_time = !quantity.reads_state();
}

double Track::value_of(physics::Quantity& other, double s) {
  return other.value<double>(Point(curve_, s, time(s), now_.state.variables), row_);
}

double Track::rate(double s) {
  return quantity_.rate<double>(Point(curve_, s, time(s), now_.state.variables), row_);
}

Interval Track::values(double from, double to) {
  const bool is_whole = from == 0 && to == 1;
  if (is_whole && whole_) return *whole_;
  const Interval range =
      quantity_.value<Interval>(Piece(curve_, from, to, {time(from), time(to)}, now_.state.variables), row_);
  if (is_whole) whole_ = range;
  return range;
}

Interval Track::rates(double from, double to) {
  return quantity_.rate<Interval>(Piece(curve_, from, to, {time(from), time(to)}, now_.state.variables),
                                  row_);
}

double Track::rounding(double edge) {
  // Beside a pole it is huge, but only there.
  const double last =
      now_.sizes.rounding(quantity_, row_, Point(curve_, 1, end_, now_.state.variables), edge);
  return std::min(now_.sizes.rounding(quantity_, row_, now_.point(), edge), last > 0 ? last : HUGE_VAL);
}

std::optional<double> first_breach(Signal& signal, const Limit& limit, const Trial& trial, double from) {
  return Search(signal, limit, trial).from(from);
}

Crossing first_crossing(Signal& signal, const Limit& limit, const Present& now, const Trial& trial,
                        double from) {
  const Interval range = signal.values(from, 1);
  if (limit.gap(limit.side > 0 ? range.low : range.high) > 0)
    return {std::nullopt, foresee(signal, limit, trial)};

  const double rounding = signal.rounding(limit.edge);
  const double start = limit.gap(signal.value(from));
  // For a value that comes from afar, to reach an open limit's edge is enough.
  const bool to_edge = !limit.closed && start > (signal.only_time ? 0 : rounding);
  const Limit level = to_edge ? Limit{std::nextafter(limit.edge, limit.side * HUGE_VAL), limit.side}
                              : limit.moved_out(std::fmax(-start, 0.0) + rounding);
  Search search(signal, level, trial, rounding);
  const std::optional<double> share = search.from(from);
  if (start < -rounding) {
    const std::optional<double> back = first_breach(signal, limit.opposite(), trial, from);
    if (back && *back < share.value_or(1)) return first_crossing(signal, limit, now, trial, *back);
  }
  if (share) {
    Verdict verdict = land(signal, level, rounding, *share, trial);
    if (verdict.kind == Verdict::late && to_edge && signal.only_time && !trial.seeking)
      verdict.h = first_time_beyond(signal, level, now.state.t, trial.h, *share) - now.state.t;
    return {verdict.kind == Verdict::clear ? std::nullopt : share, verdict};
  }
  if (search.gave_up && trial.h > 2 * now.settings.dt)
    return {std::nullopt, {Verdict::shorten, std::max(*search.gave_up * trial.h, now.settings.dt)}};
  // One that ends on the edge, on its way through, crosses with any other that is there.
  if (start > rounding && limit.gap(signal.value(1)) <= 0 &&
      -limit.side * signal.rate(1) * trial.instant() > rounding)
    return {1, {Verdict::landed}};
  Verdict verdict = foresee(signal, level, trial);
  if (now.method.adaptive() && !signal.only_time && !signal.samples) verdict |= graze(signal, limit, trial);
  return {std::nullopt, verdict};
}

Verdict land_at(double share, const Trial& trial) {
  if ((1 - share) * trial.h <= trial.instant() || trial.last_chance) return {Verdict::landed};
  return {Verdict::late, share * trial.h + trial.instant() / 4, true};
}

Verdict first_jump(Signal& signal, const Present& now, const Trial& trial) {
  const double least = now.sizes.least_bounce * signal.rounding(0);
  const std::optional<double> share = Search(signal, {}, trial, least).jump(0, 1);
  if (!share) return {};
  // No stage of a step may lie beyond it, but for those of a hop.
  constexpr double just_short = 1 - 1e-6;
  const bool is_near = *share * trial.h <= tolerances::due_within(trial.instant(), now.settings.dt);
  return is_near ? land_at(*share, trial) : Verdict{Verdict::shorten, just_short * *share * trial.h};
}

bool is_due(Present& now, physics::Quantity& quantity, std::uint32_t row, const Limit& limit) {
  const physics::Heading heading = now.heading();
  const double gap = limit.gap(quantity.value<double>(heading, row));
  const double speed = -limit.side * quantity.rate<double>(heading, row);
  const double reach = speed * tolerances::due_within(tolerances::instant(now.state.t, 0), now.settings.dt);
  return speed > 0 && gap <= std::max(reach, 2 * now.sizes.rounding(quantity, row, heading, limit.edge));
}

bool dies_away(Present& now, physics::Quantity& quantity, std::uint32_t row, const Limit& limit) {
  physics::Quantity* const rate = quantity.derivative();
  if (rate == nullptr) return false;
  const physics::Heading heading = now.heading();
  const double speed = rate->value<double>(heading, row);
  const double pressure = -limit.side * rate->rate<double>(heading, row);
  const double height =
      std::min(limit.gap(quantity.value<double>(heading, row)), 0.0) + speed * speed / (2 * pressure);
  return pressure > 0 &&
         height <= now.sizes.least_bounce * now.sizes.rounding(quantity, row, heading, limit.edge);
}

bool restates_contact(Present& now, physics::Quantity& quantity, std::uint32_t row, double edge) {
  const auto is_restated = [&](const physics::RestingContact& contact) {
    const auto slope = [&](const Vec3& way) {
      return std::abs(quantity.rate<double>(Nudge(now, contact.particle, way), row));
    };
    const double across = slope(contact.normal);
    if (!(across > 0) || std::abs(quantity.value<double>(now.point(), row) - edge) >
                             across * now.model.scene().contacts.threshold)
      return false;
    const auto along = [&](const Vec3& axis) { return slope(glm::cross(contact.normal, axis)); };
    return along({1, 0, 0}) + along({0, 1, 0}) + along({0, 0, 1}) < tolerances::probe * across;
  };
  return std::ranges::any_of(now.state.support.clusters, [&](const physics::Cluster& cluster) {
    return cluster.watched && std::ranges::any_of(cluster.contacts, is_restated);
  });
}

}  // namespace phasebox::step
