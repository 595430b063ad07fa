#include "analysis/stability_watch.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/stability.hpp"

namespace phasebox::analysis {
namespace {

/// A slow mode that passes the imaginary axis grows a hair under most methods, and that decides nothing.
constexpr double slight_growth = 1.001;

/// Growth decides among unstable steps. Among the others, the worst is the one that reaches furthest out.
bool is_worse(const JudgedStep& step, const JudgedStep& than) {
  if (std::max(step.growth, than.growth) > slight_growth) return step.growth > than.growth * (1 + 1e-9);
  return step.h * std::abs(step.lambda) > than.h * std::abs(than.lambda) * (1 + 1e-6);
}

}  // namespace

/// After a step that multiplies errors tenfold, the state is soon nonsense, and so are its eigenvalues.
bool StabilityWatch::ruined() const { return worst_.growth > 10; }

void StabilityWatch::judge(step::Lane& lane, const Progress& progress) {
  const step::LaneState& state = lane.state();
  scene::Lane settings = lane.settings();
  // An adaptive method is judged by the step that it has just taken.
  if (lane.method().adaptive() && state.last_h > 0) settings.dt = state.last_h;
  latest_ = {
      .t = state.t, .h = settings.dt, .size = ode::max_norm(state.u), .is_first = state.counts.steps == 0};
  latest_.spectrum =
      std::make_shared<const Spectrum>((lane.method().position_based ? position_based_spectrum : spectrum_of)(
          lane.system(), state.u, state.t, progress, most_coordinates_));
  latest_.growth = growth_of(lane.method(), settings, *latest_.spectrum, progress);
  latest_.lambda = latest_.spectrum->stiffest();
  // Its first step is only a guess, which it may well reject.
  const bool guess = lane.method().adaptive() && worst_.is_first;
  if (!worst_.spectrum || guess || ((!ruined() || lane.method().adaptive()) && is_worse(latest_, worst_)))
    worst_ = latest_;
}

void StabilityWatch::follow(step::Lane& scout, const step::LaneState& now, bool from_start,
                            const Progress& progress) {
  if (last_ && now.t < last_->t) {
    last_.reset();
    if (worst_.t <= now.t) last_ = now;
    if (!last_) worst_ = {};
  }
  if (last_) scout.restore(*last_);

  // A few hundredths of a second's worth. Eigenvalues cost the cube of the size, and a step only the size.
  const auto size = static_cast<double>(now.u.size());
  const double most_judged = std::max(1e6 / std::pow(size + 8, 3), 1.0);
  const double steps =
      static_cast<double>(now.counts.steps) - static_cast<double>(scout.state().counts.steps);
  const double most_steps = 2e6 / (size + 20) / (scout.method().implicit ? 20 : 1);
  if ((last_ || from_start) && (scout.state().counts.steps == 0 || size <= 600)) {
    double next_judged = 0;
    for (std::uint64_t taken = 0; scout.state().t < now.t && !(ruined() && !scout.method().adaptive());
         ++taken) {
      const auto count = static_cast<double>(taken);
      if (count >= next_judged) {
        judge(scout, progress);
        // Trouble often comes in the first steps, so those are looked at more closely.
        next_judged = count + std::clamp(count * 10 / most_judged, 1.0, std::max(steps / most_judged, 1.0));
      }
      progress.report(0);
      if (count >= most_steps || size > 600 || !scout.step()) break;
    }
  }

  last_ = now;
  const bool unstable = worst_.growth > 1 + growth_margin;
  // A lane can come through a bad step, if the stiffness passes.
  const bool lost =
      now.status == step::Status::diverged || (ruined() && ode::max_norm(now.u) > 100 * worst_.size);
  blown_up_ = unstable && lost && !scout.method().adaptive();
  if (blown_up_) return;
  // The last state of a lane that has diverged may have no eigenvalues worth the name.
  if (now.status == step::Status::diverged && latest_.spectrum) return;
  scout.restore(now);
  judge(scout, progress);
}

}  // namespace phasebox::analysis
