#include "sim/ledger.hpp"

#include <algorithm>
#include <utility>

namespace phasebox::sim {
namespace {

/// Beyond this many particles, an explicit method is not made to pay for one more force pass a step.
constexpr std::size_t large_scene = 2000;

}  // namespace

Ledger::Ledger(physics::Dynamics& dynamics, bool implicit_method)
    : dynamics_(dynamics), ends_only_(dynamics.model().size() > large_scene && !implicit_method) {}

Exchange Ledger::over(const Curve& step) {
  const physics::Tally& start = step.f0.tally;
  const physics::Tally& end = step.f1.tally;
  const double h = step.h;
  if (ends_only_) return {h / 2 * (start.dissipation + end.dissipation), h / 2 * (start.power + end.power)};

  const auto [x0, v0] = split(step.u0);
  const auto [x1, v1] = split(step.u1);
  middle_ = h / 8 * (step.f0.du - step.f1.du);
  const double bulge = ode::max_norm(split(std::as_const(middle_)).v);
  const bool resolved = bulge <= std::max(ode::max_norm(v0), ode::max_norm(v1)) / 4;
  if (resolved) {
    // Simpson's rule, which is as accurate as RK4.
    middle_ = 0.5 * step.u0 + 0.5 * step.u1 + middle_;
    dynamics_.evaluate(middle_, step.t + h / 2, slope_);
    return {h / 6 * (start.dissipation + 4 * slope_.tally.dissipation + end.dissipation),
            h / 6 * (start.power + 4 * slope_.tally.power + end.power)};
  }

  // The step leapt over fast motion, and its end slopes say nothing about its inside. The mean velocity does.
  auto [x, v] = split(middle_);
  x = 0.5 * ode::as_sum(x0) + 0.5 * ode::as_sum(x1);
  v = 1 / h * (ode::as_sum(x1) - ode::as_sum(x0));
  dynamics_.evaluate(middle_, step.t + h / 2, slope_);
  return {h * slope_.tally.dissipation, h * slope_.tally.power};
}

}  // namespace phasebox::sim
