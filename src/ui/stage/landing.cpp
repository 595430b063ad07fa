#include "ui/stage/landing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "plots/lanes.hpp"

namespace phasebox::ui {

namespace {

std::optional<Landing> landing_at(const sim::Frame& frame, const sim::Trace& trace,
                                  const step::Event& event) {
  constexpr std::size_t a_crowd = 12;
  const bool wall = event.kind != step::EventKind::caution;
  if (wall && frame.shape->radii.size() > a_crowd) return std::nullopt;
  const std::vector<scene::Caution>& cautions = frame.scene->cautions;
  const auto caution = std::ranges::find(cautions, event.name, &scene::Caution::name);
  if (!wall && (caution == cautions.end() || !caution->threshold)) return std::nullopt;

  Landing landing{.name = event.name,
                  .t = event.t,
                  .wall = wall,
                  .threshold = wall ? frame.scene->contacts.threshold : *caution->threshold};
  double far_side = -1;
  for (const step::RejectedTrial& trial : trace.rejected) {
    const bool same_cause = wall ? trial.cause == step::Rejection::contact && trial.value < 0
                                 : trial.cause == step::Rejection::caution &&
                                       std::cmp_equal(trial.caution, caution - cautions.begin());
    if (!same_cause || trial.t >= event.t || trial.t + trial.h <= event.t) continue;
    landing.trials.push_back({trial.value, trial.halvings});
    // The last trial is the nearest, so it has crossed only once.
    if (!wall) far_side = std::copysign(1.0, trial.value);
  }
  std::erase_if(landing.trials, [](const Landing::Trial& trial) { return !std::isfinite(trial.overshoot); });
  if (landing.trials.empty()) return std::nullopt;
  landing.rejected = landing.trials.size();
  for (Landing::Trial trial : std::exchange(landing.trials, {})) {
    trial.overshoot *= far_side;
    const bool closer =
        landing.trials.empty() || (trial.halvings > landing.trials.back().halvings &&
                                   trial.overshoot < landing.trials.back().overshoot * (1 - 1e-6));
    if (closer && trial.overshoot > 0) landing.trials.push_back(trial);
  }
  if (landing.trials.empty()) return std::nullopt;
  landing.landed = far_side * event.value;
  return landing;
}

}  // namespace

std::optional<Landing> latest_landing(const sim::Frame& frame, std::size_t lane) {
  const sim::Trace& trace = frame.lanes[lane].trace;
  const auto past = std::ranges::upper_bound(trace.events, sim::just_after(frame.clock), {}, &step::Event::t);
  // What a landing leads to, such as a bounce, may be an event too, and need no trial of its own.
  constexpr std::ptrdiff_t looked_at = 4;
  for (std::ptrdiff_t back = 1; back <= std::min(looked_at, past - trace.events.begin()); ++back) {
    if (auto landing = landing_at(frame, trace, *(past - back))) return landing;
  }
  return std::nullopt;
}

}  // namespace phasebox::ui
