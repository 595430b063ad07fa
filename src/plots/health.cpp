#include "plots/health.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene/flow.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

/// A lane has blown up once it is this many times beyond the scene's own size, in energy or in its state.
/// Up to there the others still have a few pixels each.
constexpr double blown_up = 30;

/// Its run is then framed up to where it was this many times beyond, so that it is seen to leave.
constexpr double leaving = 3;

using Samples = std::vector<sim::Sample>;

template <class Test>
std::optional<std::size_t> first_sample(const Samples& samples, const Test& test) {
  const auto found = std::ranges::find_if(samples, test);
  return found == samples.end() ? std::nullopt : std::optional<std::size_t>(found - samples.begin());
}

/// The error of the first step that made any. A lane that only repeats it, as a ball that trembles on the
/// floor does, is not blowing up, however still the scene is.
double first_error(const Samples& samples) {
  const auto first = first_sample(samples, [](const sim::Sample& s) { return s.energy.error() != 0; });
  return first ? std::abs(samples[*first].energy.error()) : 0;
}

/// The most energy that one lane set moving without making it up, for as long as it can be believed.
double swing_of(const Samples& samples) {
  const double least_error = first_error(samples);
  double swing = 0;
  for (const sim::Sample& sample : samples) {
    const step::Energy& energy = sample.energy;
    // A push on a scene at rest brings far more energy than it had, but only a small share of that is error.
    if (!(std::abs(energy.error()) <= std::max(leaving * std::max(swing, least_error), energy.kinetic / 100)))
      break;
    swing = std::max({swing, energy.kinetic - std::max(energy.error(), 0.0),
                      samples.front().energy.potential - energy.potential});
  }
  return swing;
}

std::optional<std::size_t> left_by_energy(const Samples& samples, double swing) {
  if (samples.empty()) return std::nullopt;
  // Rounding alone leaves an error of some 1e-16 of the total at each step.
  const double size = std::max(swing, 1e-9 * std::abs(samples.front().energy.total));
  const auto beyond = [&](double limit) {
    return first_sample(samples,
                        [limit](const sim::Sample& s) { return !(std::abs(s.energy.error()) <= limit); });
  };
  const double least_error = first_error(samples);
  if (!beyond(blown_up * std::max(size, least_error))) return std::nullopt;
  return beyond(leaving * (swing > 0 ? size : std::max(size, least_error)));
}

double largest_size(const Samples& samples, double until = std::numeric_limits<double>::infinity()) {
  double largest = 0;
  for (const sim::Sample& sample : samples) {
    if (sample.t <= until) largest = std::max(largest, sample.size);
  }
  return largest;
}

/// Whether it grows no faster than a falling body does, which goes four times as far in twice the time, or
/// else holds its own error in check.
bool is_steady(const sim::LaneFrame& lane) {
  const Samples& samples = lane.trace.samples;
  return lane.status == step::Status::ok &&
         (lane.method->adaptive() || largest_size(samples) <= 5 * largest_size(samples, lane.t / 2));
}

/// Where there is no ledger to go by, a lane has blown up if it has far outgrown the steady ones. If none is
/// steady the true solution may be growing too, and only a lane that has stopped is judged.
std::optional<std::size_t> left_by_size(const sim::Frame& frame, const sim::LaneFrame& lane) {
  if (is_steady(lane)) return std::nullopt;
  const bool stopped = lane.status != step::Status::ok;
  double steady = 0;
  double running = 0;
  for (const sim::LaneFrame& other : frame.lanes) {
    if (other.status != step::Status::ok || other.settings.parameters != lane.settings.parameters) continue;
    const double size = largest_size(other.trace.samples);
    running = running > 0 ? std::min(running, size) : size;
    if (is_steady(other)) steady = std::max(steady, size);
  }
  if (frame.reference && frame.reference->status == step::Status::ok && lane.settings.parameters.empty())
    steady = std::max(steady, largest_size(frame.reference->trace.samples));
  const Samples& samples = lane.trace.samples;
  const auto moving = first_sample(samples, [](const sim::Sample& s) { return s.size > 0; });
  double usual = steady > 0 || !stopped ? steady : running;
  if (usual == 0 && stopped && moving) usual = 10 * samples[*moving].size;
  if (usual == 0 || largest_size(samples) <= (stopped ? leaving : blown_up) * usual) return std::nullopt;
  return first_sample(samples, [&](const sim::Sample& s) { return s.size > leaving * usual; });
}

bool has_moving_particles(const sim::Frame& frame) {
  return std::ranges::find(frame.shape->fixed, false) != frame.shape->fixed.end();
}

}  // namespace

bool Health::any_left() const {
  return std::ranges::any_of(left_at, [](const auto& sample) { return sample.has_value(); });
}

bool Health::all_left() const {
  return std::ranges::all_of(left_at, [](const auto& sample) { return sample.has_value(); });
}

Health health_of(const sim::Frame& frame) {
  Health health;
  // The ledger tells kinetic from potential energy only for particles, and knows nothing of variables.
  const bool has_ledger = !frame.scene->tracers && has_moving_particles(frame);
  const bool has_variables = std::ranges::any_of(frame.scene->variables, &scene::Variable::stepped);
  for (const sim::LaneFrame& lane : frame.lanes) {
    if (has_ledger) health.energy_swing = std::max(health.energy_swing, swing_of(lane.trace.samples));
  }
  for (const sim::LaneFrame& lane : frame.lanes) {
    std::optional<std::size_t> left;
    if (has_ledger && !frame.scene->energy) left = left_by_energy(lane.trace.samples, health.energy_swing);
    if (!left && (!has_ledger || has_variables || frame.scene->energy || lane.status != step::Status::ok))
      left = left_by_size(frame, lane);
    health.left_at.push_back(left);
  }
  return health;
}

bool has_energy(const sim::Frame& frame) {
  if (frame.scene->energy) return true;
  if (!frame.scene->tracers) return has_moving_particles(frame);
  return scene::stage_field(*frame.scene).energy != scene::Flow{}.energy;
}

bool only_overstretched(const sim::LaneFrame& lane) {
  return lane.method->position_based && lane.model->contents().has_springs && is_steady(lane);
}

bool has_blown_up(const sim::Frame& frame, std::size_t lane) {
  return frame.lanes[lane].status == step::Status::diverged ||
         (health_of(frame).left_at[lane] && !only_overstretched(frame.lanes[lane]));
}

}  // namespace phasebox::plots
