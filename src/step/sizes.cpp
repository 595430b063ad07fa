#include "step/sizes.hpp"

#include <algorithm>
#include <utility>

#include "step/tolerances.hpp"

namespace phasebox::step {
namespace {

using expr::Interval;

/// Each unknown lies in a range of its own, and only the one at `moving` has a rate.
struct Box final : physics::StateOf<Interval> {
  Box(std::function<Interval(std::size_t)> ranges, Interval times, std::span<const double> held,
      std::size_t only_moving)
      : StateOf(times, Interval(0), held), range(std::move(ranges)), moving(only_moving) {}

  Interval value(std::size_t i) const override { return range(i); }
  Interval rate(std::size_t i) const override { return Interval(i == moving ? 1 : 0); }

  std::function<Interval(std::size_t)> range;
  std::size_t moving;
};

struct Origin final : physics::StateOf<double> {
  explicit Origin(std::span<const double> held) : StateOf(0, 0, held) {}

  double value(std::size_t /*i*/) const override { return 0; }
  double rate(std::size_t /*i*/) const override { return 0; }
};

/// Down to this size, an error of the tolerance itself is small enough.
constexpr double least_everyday = 1e-2;

/// What the tolerance is multiplied by. It is 1 for everyday sizes, and otherwise a power of ten.
double unit_for(double size) {
  if (size == 0 || (size >= least_everyday && size <= 1e3)) return 1;
  return std::pow(10.0, std::ceil(std::log10(size < 1 ? size : size / 1e3)));
}

/// What a rate of this size makes of an unknown that starts at zero. If that is not far below what feeds it,
/// the two are taken to be alike, so that sizes do not dwindle along a chain. It is only a guess, so it never
/// loosens a tolerance.
double size_reached(double estimate, double feeder) {
  return std::min(estimate > 1e-2 * feeder ? std::max(estimate, feeder) : estimate, 1.0);
}

}  // namespace

/// A state whose rates are how far each unknown may be off.
struct Sizes::Rounded final : physics::StateOf<Interval> {
  Rounded(const Sizes& of, const physics::StateOf<double>& state)
      : StateOf(Interval(state.t), spread(tolerances::roundings * tolerances::epsilon * state.t),
                state.variables),
        sizes(of),
        at(state) {}

  static Interval spread(double size) { return {-std::abs(size), std::abs(size)}; }

  Interval value(std::size_t i) const override { return Interval(at.value(i)); }
  Interval rate(std::size_t i) const override {
    const std::vector<double>& largest = sizes.state_.sizes;
    double size = std::max(std::abs(at.value(i)), sizes.kinds_[i] == Kind::plain ? largest[i] : 0);
    // A velocity feels the rounding of its position, through forces and contacts.
    const std::size_t half = sizes.dynamics_.layout().second_order.size();
    if (i >= half && i < 2 * half)
      size = std::max(size, largest[i - half] / std::max(sizes.settings_.dt, sizes.scales_->time / 100));
    return spread(sizes.rounded_off_ * size);
  }

  const Sizes& sizes;
  const physics::StateOf<double>& at;
};

Sizes::Sizes(physics::Dynamics& dynamics, LaneState& state, const scene::Lane& settings,
             const integrators::Method& method)
    : least_bounce(settings.precision == scene::Precision::single ? tolerances::least_single_bounce
                                                                  : tolerances::least_bounce),
      dynamics_(dynamics),
      state_(state),
      settings_(settings),
      controls_error_((method.adaptive() || settings.corrections == scene::Lane::until_converged) &&
                      !settings.absolute_tolerance),
      rounded_off_(settings.precision == scene::Precision::single
                       ? std::numeric_limits<float>::epsilon()
                       : tolerances::roundings * tolerances::epsilon) {
  const bool watches = !dynamics.model().scene().cautions.empty() || !dynamics.typed().switches().empty();
  if (!controls_error_ && !watches) return;
  initial_.resize(std::max<std::size_t>(state.u.size(), 1));
  kinds_.resize(initial_.size());
  scales();
  size_particles();
  size_variables();
  classify();
  update();
}

const Scales& Sizes::scales() {
  if (!scales_) scales_ = scales_of(dynamics_.model());
  return *scales_;
}

/// All coordinates start alike, so that noise in one that should stay zero is not chased.
void Sizes::size_particles() {
  const ode::Layout layout = dynamics_.layout();
  // The scales foresee a motion that may never come, so they do not loosen a tolerance.
  const auto [x, v, y] = split(std::as_const(state_.u), layout);
  const double size = std::min(std::max(scales_->length, scales_->offset),
                               std::max({ode::max_norm(x), ode::max_norm(y), 1.0}));
  const double speed = std::min(scales_->speed, std::max(ode::max_norm(v), 1.0));
  for (std::size_t i = 0; i < 3 * layout.points(); ++i) {
    initial_[layout.node(i / 3).highest(i % 3)] = std::max(speed, 1e-2 * size / scales_->time);
    initial_[layout.node(i / 3).index(i % 3)] = size;
  }
}

/// One that starts at zero is sized by bounds on its rate, while all that is already sized moves about.
void Sizes::size_variables() {
  const physics::Model& model = dynamics_.model();
  const double time = scales_->time;
  for (const auto& place : model.variables().places())
    initial_[place.index] = std::abs(state_.u[place.index]);
  // The elements of a row are of one kind, and have one size.
  const auto share_along_rows = [&] {
    for (const auto& run : model.variables().runs()) {
      const std::span sizes = std::span(initial_).subspan(run.index, run.count);
      std::ranges::fill(sizes, std::ranges::max(sizes));
    }
  };
  share_along_rows();
  for (const auto& run : model.variables().runs()) {
    if (run.count == 1 && initial_[run.index] == 0) guessed_.push_back(run.index);
  }
  std::vector<double> flags = state_.variables;
  std::ranges::replace(flags, 0.0, 1.0);
  std::vector<std::pair<std::size_t, physics::Quantity>> unsized;
  for (const auto& formula : dynamics_.typed().formulas()) {
    if (!formula.is_force && formula.unknown < state_.u.size() && initial_[formula.unknown] == 0)
      unsized.emplace_back(formula.unknown, dynamics_.typed().quantity(formula.typed));
  }
  const std::size_t half = model.layout().second_order.size();
  constexpr int most_passes = 20;
  for (int pass = 0, found = 1; pass < most_passes && found > 0; ++pass) {
    found = 0;
    for (auto& [i, rate] : unsized) {
      if (initial_[i] > 0) continue;
      double feeder = 0;
      const auto range = [&](std::size_t j) {
        feeder = std::max(feeder, initial_[j]);
        return Interval(-initial_[j], initial_[j]);
      };
      double speed = rate.value<Interval>(Box(range, {state_.t, HUGE_VAL}, flags, i)).magnitude();
      const Box soon(range, {state_.t, state_.t + time}, flags, i);
      if (!std::isfinite(speed)) speed = rate.value<Interval>(soon).magnitude();
      if (!std::isfinite(speed))
        speed = std::abs(rate.value<double>(physics::Heading(state_.u, {}, state_.t, flags)));
      // It grows for as long as it takes to relax, if it does.
      const double relaxation = 1 / rate.rate<Interval>(soon).magnitude();
      const double lasts =
          relaxation > 0 && std::isfinite(relaxation) ? std::min(relaxation, 100 * time) : time;
      if (!(speed > 0) || !std::isfinite(speed)) continue;
      initial_[i] = size_reached(speed * lasts, feeder);
      ++found;
    }
    for (std::size_t i = 3 * model.layout().second_order.points; i < half; ++i) {
      if (initial_[i] > 0 || initial_[half + i] == 0) continue;
      initial_[i] = size_reached(initial_[half + i] * time, initial_[half + i]);
      ++found;
    }
    share_along_rows();
  }
  // Rounding in a position shows in the forces, and so sets a floor under the errors of its velocity.
  for (std::size_t i = 0; i < half; ++i)
    initial_[half + i] = std::max(initial_[half + i], 1e-2 * initial_[i] / time);
}

void Sizes::classify() {
  const std::size_t first_order = 2 * dynamics_.layout().second_order.size();
  for (const auto& formula : dynamics_.typed().formulas()) {
    const std::size_t i = formula.unknown;
    if (formula.is_force || i < first_order || formula.rows->batches.empty()) continue;
    physics::Quantity rate = dynamics_.typed().quantity(formula.typed);
    const Interval later(state_.t, HUGE_VAL);
    const Box at_zero([&](std::size_t j) { return j == i ? Interval(0) : Interval(-HUGE_VAL, HUGE_VAL); },
                      later, state_.variables, i);
    // One that falls as its own square root does reaches zero.
    const double tiny = std::numeric_limits<double>::min();
    const Box near_zero([&](std::size_t j) { return j == i ? Interval(-tiny, tiny) : Interval(state_.u[j]); },
                        Interval(state_.t), state_.variables, i);
    if (rate.value<Interval>(at_zero).magnitude() != 0 ||
        !std::isfinite(rate.rate<Interval>(near_zero).width()) || !rate.value<Interval>(near_zero).continuous)
      continue;
    const Kind kind = rate.rate<Interval>(at_zero).high > 0 ? Kind::regrowing : Kind::decaying;
    formula.rows->each([&](std::uint32_t row) { kinds_[i + row] = kind; });
  }
}

void Sizes::update() {
  std::vector<double>& sizes = state_.sizes;
  std::vector<double>& units = *units_;
  if (sizes.size() != initial_.size()) sizes = initial_;
  for (std::size_t i = 0; i < state_.u.size(); ++i) sizes[i] = std::max(sizes[i], std::abs(state_.u[i]));
  if (!controls_error_) return;
  units.resize(state_.u.size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = unit_for(sizes[i]);
    if (kinds_[i] == Kind::regrowing && sizes[i] > 0) {
      // The deeper it is, the longer the way back, on which its relative errors add up.
      const double value = std::abs(state_.u[i]);
      units[i] = std::min(units[i], value * std::max(100 * std::sqrt(value / sizes[i]), 1.0));
    }
    units[i] = std::max(units[i], 1e-290);  // Smaller numbers have lost their digits.
  }
  // A brief pulse moves an unknown far less than its rate suggests. Once that has turned back its true size
  // is known, unless it is so small that only rounding would be chased.
  state_.peaks.resize(guessed_.size());
  const double least_share = 100 * rounded_off_ / settings_.tolerance;
  for (std::size_t k = 0; const std::size_t i : guessed_) {
    double& peak = state_.peaks[k++];
    peak = std::max(peak, std::abs(state_.u[i]));
    if (std::abs(state_.u[i]) < peak)
      units[i] = std::min(units[i], unit_for(std::max(peak, least_share * sizes[i])));
  }
}

ode::Tolerance Sizes::tolerance() const {
  ode::Tolerance tolerance(settings_.tolerance, settings_.absolute_tolerance.value_or(settings_.tolerance));
  if (controls_error_) tolerance.units = units_;
  return tolerance;
}

double Sizes::allowed_error(std::size_t i) const {
  return settings_.tolerance * std::abs(state_.u[i]) +
         (controls_error_ ? settings_.tolerance * (*units_)[i] : settings_.absolute_tolerance.value_or(0));
}

double Sizes::size_of(physics::Quantity& quantity) const {
  if (!quantity.reads_state()) return 0;
  const auto range = [&](std::size_t i) { return Interval(-state_.sizes[i], state_.sizes[i]); };
  return quantity.value<Interval>(Box(range, Interval(state_.t), state_.variables, 0)).magnitude();
}

double Sizes::noise(physics::Quantity& quantity, std::uint32_t row,
                    const physics::StateOf<double>& at) const {
  return quantity.rate<Interval>(Rounded(*this, at), row).magnitude();
}

/// How far a quantity is from its edge when all unknowns are zero, as 1e-20 is for I < 1e-20. A level that
/// the author has named is meant, however large the value once was.
double Sizes::level_of(physics::Quantity& quantity, std::uint32_t row, double edge) const {
  return std::abs(quantity.value<double>(Origin(state_.variables), row) - edge);
}

double Sizes::error_of(physics::Quantity& quantity, std::uint32_t row, const physics::Heading& end,
                       double edge) const {
  const double level = quantity.reads_state() ? level_of(quantity, row, edge) : 0;
  if (!(level > 0)) return 0;
  const double distance = std::max(level, std::abs(quantity.value<double>(end, row) - edge));
  return std::abs(quantity.rate<double>(end, row)) /
         (settings_.tolerance * distance / least_everyday + noise(quantity, row, end));
}

double Sizes::rounding(physics::Quantity& quantity, std::uint32_t row, const physics::StateOf<double>& at,
                       double edge) const {
  const double rounding = noise(quantity, row, at);
  if (!std::isfinite(rounding)) return 0;
  const double level = level_of(quantity, row, edge);
  return level > 0 ? std::min(rounding, least_bounce * rounded_off_ * level) : rounding;
}

}  // namespace phasebox::step
