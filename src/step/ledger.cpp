#include "step/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::step {
namespace {

/// Beyond this many particles, an explicit method is not made to pay for one more force pass a step.
constexpr std::size_t large_scene = 2000;

}  // namespace

Ledger::Ledger(HeldSystem& system, const integrators::Method& method)
    : system_(system),
      dynamics_(system.dynamics()),
      ends_only_(dynamics_.model().size() > large_scene && !method.implicit),
      high_order_(method.order > 4),
      always_resolves_(method.adaptive() && !method.implicit && high_order_),
      implicit_(method.implicit),
      linearized_(method.implicit && method.evaluations == 1) {}

Exchange Ledger::over(const Curve& step) {
  const physics::Tally& start = step.f0.tally;
  const physics::Tally& end = step.f1.tally;
  if (ends_only_)
    return {step.h / 2 * (start.dissipation + end.dissipation), step.h / 2 * (start.power + end.power)};
  middle_.resize(step.u0.size());
  if (always_resolves_) return by_gauss(step);
  Exchange exchange = !resolves_motion(step) ? by_mean_velocity(step.u0, step.u1, step.t, step.h)
                      : high_order_          ? by_gauss(step)
                                             : by_simpson(step);
  const double unsurprising =
      std::max(std::abs(end.energy() - start.energy()), 0.005 * (start.kinetic + end.kinetic));
  if (dynamics_.model().contents().has_heavy_dampers && exchange.dissipated > unsurprising) {
    const double least = least_dissipated(step);
    if (exchange.dissipated > 20 * least) exchange.dissipated = least;
  }
  return exchange;
}

/// In a very stiff damper a slight error of velocity is a huge power. A method keeps such a damper nearly
/// still at the ends of its step, or on average, or along its direction at the start. A far larger figure is
/// not what the method felt.
double Ledger::least_dissipated(const Curve& step) {
  double least = step.h / 2 * (step.f0.tally.dissipation + step.f1.tally.dissipation);
  if (!implicit_) return least;
  least = std::min(least, by_mean_velocity(step.u0, step.u1, step.t, step.h).dissipated);
  if (!linearized_) return least;
  const ode::Layout& layout = step.model.layout();
  middle_ = step.u1;
  split(middle_, layout).x = ode::as_sum(split(step.u0, layout).x);
  return std::min(least, step.h * powers_at_middle(step.t).dissipation);
}

const physics::Tally& Ledger::powers_at_middle(double t) {
  system_.evaluate(middle_, t, slope_);
  return slope_.tally;
}

/// False if the step leapt over fast motion, so that the slopes at its ends say nothing about its inside.
/// The sign of that is a cubic whose velocity bulges by over a quarter of the velocity at the ends.
bool Ledger::resolves_motion(const Curve& step) {
  const ode::Layout& layout = step.model.layout();
  middle_ = step.h / 8 * (step.f0.du - step.f1.du);
  const auto bulge = split(middle_, layout);
  const auto start = split(step.u0, layout);
  const auto end = split(step.u1, layout);
  return ode::max_norm(bulge.v) <= std::max(ode::max_norm(start.v), ode::max_norm(end.v)) / 4 &&
         ode::max_norm(bulge.y) <= std::max(ode::max_norm(start.y), ode::max_norm(end.y)) / 4;
}

/// Simpson's rule on the cubic through the step, which is as accurate as RK4.
Exchange Ledger::by_simpson(const Curve& step) {
  const double h = step.h;
  const auto simpson = [&](double physics::Tally::* power) {
    return h / 6 *
           (step.f0.tally.*power + 4 * powers_at_middle(step.t + h / 2).*power + step.f1.tally.*power);
  };
  middle_ = 0.5 * step.u0 + 0.5 * step.u1 + h / 8 * (step.f0.du - step.f1.du);
  Exchange exchange;
  if (dynamics_.dissipates()) exchange.dissipated = simpson(&physics::Tally::dissipation);
  if (!system_.is_driven()) return exchange;

  // With this velocity a constant force's work is force times distance, as its potential's would be.
  const auto start = split(step.u0, step.model.layout());
  const auto end = split(step.u1, step.model.layout());
  ode::Part v = split(middle_, step.model.layout()).v;
  v = ode::as_sum(end.x) - start.x;
  v = 1.5 / h * v - 0.25 * (ode::as_sum(start.v) + end.v);
  exchange.work = simpson(&physics::Tally::power);
  return exchange;
}

/// A first-order unknown has no acceleration to match, and its cubic misses it by about α s²(1 - s)². The
/// slopes at s = 1/4 and 3/4 give α. On a stiff scene those slopes are wild, so there α is left at 0.
void Ledger::find_missing_bulge(const Curve& step) {
  const ode::Layout& layout = step.model.layout();
  missing_bulge_.resize(layout.first_order.size());
  if (missing_bulge_.empty() || !always_resolves_) return;
  missing_bulge_ = 4 * step.h / 3 * (ode::as_sum(split(step.f1.du, layout).y) - split(step.f0.du, layout).y);
  for (const double s : {0.25, 0.75}) {
    step.at(s, middle_);
    powers_at_middle(step.t + s * step.h);
    missing_bulge_ = missing_bulge_ + (s < 0.5 ? 8 : -8) * step.h / 3 * split(slope_.du, layout).y;
  }
}

/// At the three Gauss points of the quintic that has the position, velocity and acceleration of both ends.
Exchange Ledger::by_gauss(const Curve& step) {
  find_missing_bulge(step);
  const ode::Layout& layout = step.model.layout();
  const auto start = split(step.u0, layout);
  const auto end = split(step.u1, layout);
  const auto start_slope = split(step.f0.du, layout);
  const auto end_slope = split(step.f1.du, layout);
  auto middle = split(middle_, layout);
  const double h = step.h;
  const double spread = std::sqrt(0.15);
  Exchange exchange;
  for (const auto& [s, weight] :
       {std::pair(0.5 - spread, 5.0 / 18), {0.5, 8.0 / 18}, {0.5 + spread, 5.0 / 18}}) {
    const double r = 1 - s;
    // middle.v holds the distance covered, until it is given its own value.
    const auto blend = [&](double distance, double v0, double v1, double a0, double a1) {
      return distance * middle.v + v0 * ode::as_sum(start.v) + v1 * ode::as_sum(end.v) +
             h * a0 * ode::as_sum(start_slope.v) + h * a1 * ode::as_sum(end_slope.v);
    };
    middle.v = ode::as_sum(end.x) - start.x;
    middle.x = ode::as_sum(start.x) + h * blend(s * s * s * (10 - 15 * s + 6 * s * s) / h,
                                                s * r * r * r * (1 + 3 * s), -s * s * s * r * (1 + 3 * r),
                                                s * s * r * r * r / 2, s * s * s * r * r / 2);
    middle.v =
        blend(30 * s * s * r * r / h, r * r * (1 - 3 * s) * (1 + 5 * s), s * s * (1 - 3 * r) * (1 + 5 * r),
              s * r * r * (2 - 5 * s) / 2, -s * s * r * (2 - 5 * r) / 2);
    middle.y = r * r * (1 + 2 * s) * ode::as_sum(start.y) + s * s * (1 + 2 * r) * ode::as_sum(end.y) +
               h * s * r * r * ode::as_sum(start_slope.y) - h * s * s * r * ode::as_sum(end_slope.y) +
               s * s * r * r * missing_bulge_;
    const physics::Tally& powers = powers_at_middle(step.t + s * h);
    exchange.dissipated += h * weight * powers.dissipation;
    exchange.work += h * weight * powers.power;
  }
  return exchange;
}

Exchange Ledger::by_mean_velocity(const ode::Vector& u0, const ode::Vector& u1, double t, double h) {
  const ode::Layout& layout = dynamics_.model().layout();
  middle_ = 0.5 * (u0 + u1);
  split(middle_, layout).v = 1 / h * (ode::as_sum(split(u1, layout).x) - split(u0, layout).x);
  const physics::Tally& powers = powers_at_middle(t + h / 2);
  return {h * powers.dissipation, h * powers.power};
}

}  // namespace phasebox::step
