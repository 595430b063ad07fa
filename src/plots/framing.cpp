#include "plots/framing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/round_step.hpp"
#include "output/units.hpp"
#include "plots/health.hpp"
#include "plots/lanes.hpp"
#include "plots/readings.hpp"
#include "scene/profiles.hpp"
#include "scene/variables.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::plots {
namespace {

/// The diagonal of a box round all the sane places of these frames.
double extent_of(const std::vector<sim::Frame>& frames, std::size_t count) {
  Vec3 low(HUGE_VAL);
  Vec3 high(-HUGE_VAL);
  for (std::size_t i = 0; i < count; ++i) {
    visit_sane_places(frames[i], [&](Vec3 place, double) {
      low = glm::min(low, place);
      high = glm::max(high, place);
    });
  }
  // Where the stage is a graph against time, that runs off in any case.
  const std::vector<std::string> axes = scene::phase_axes(*frames.front().scene);
  if (!axes.empty() && axes.front() == "t") low.x = high.x;
  return glm::length(high - low);
}

void visit_sane_profiles(const sim::Frame& frame, const Health& health, const auto& offer) {
  for (std::size_t k = 0; k < frame.lanes.size(); ++k) {
    const sim::Trace& trace = frame.lanes[k].trace;
    const std::size_t samples =
        std::min(samples_until(trace, frame.clock), health.left_at[k].value_or(SIZE_MAX));
    for (const scene::Profile& profile : scene::profiles_of(frame.lanes[k].model->scene())) {
      for (std::size_t sample = 0; sample < samples; ++sample) {
        const std::span<const float> values = trace.profiles(sample).subspan(profile.first_column);
        for (std::size_t j = 0; j < profile.traced.size(); ++j)
          offer(Vec3(profile.places()[profile.traced[j]], values[j], 0), 0);
      }
    }
  }
}

/// How far the lanes can be run while a scene opens, without a wait that anyone would notice.
double affordable_time(const sim::Frame& start) {
  constexpr double most_work = 4e5;  // Particles and springs, times steps.
  constexpr double overhead = 15;    // What any step costs, counted in particles.
  const std::size_t of_rows = start.lanes.front().variables.size() / 10;
  const auto size = static_cast<double>(start.shape->radii.size() + start.shape->links.size() +
                                        start.scene->variables.size() + of_rows);
  double work_a_second = 0;
  for (const sim::LaneFrame& lane : start.lanes) {
    // An adaptive lane's steps are not known yet; the deadline looks after those.
    const double step = lane.method->adaptive() ? start.scales.time / 10 : lane.settings.dt;
    work_a_second += (overhead + size) * (lane.method->implicit ? 4 : 1) / step;
  }
  return size > 500 ? 0 : most_work / work_a_second;
}

}  // namespace

void visit_sane_places(const sim::Frame& frame, const std::function<void(Vec3, double)>& visit) {
  const Health health = health_of(frame);
  const auto offer = [&](Vec3 place, double radius) {
    if (std::isfinite(place.x + place.y + place.z)) visit(place, radius);
  };
  for (std::size_t k = 0; k < frame.lanes.size(); ++k) {
    const sim::LaneFrame& lane = frame.lanes[k];
    const bool sane = !health.left_at[k] && lane.status != step::Status::diverged;
    for (std::size_t i = 0; sane && i < lane.positions.size(); ++i)
      offer(lane.positions[i], frame.shape->radii[i]);
    const std::size_t samples =
        std::min(samples_until(lane.trace, frame.clock), health.left_at[k].value_or(SIZE_MAX));
    for (std::size_t i = 0; i < samples * lane.trace.trailed.size(); ++i)
      offer(lane.trace.trail_points[i], 0);
    for (std::size_t i = 0; i < samples * lane.trace.marker_count; ++i) offer(lane.trace.marker_points[i], 0);
  }
  if (scene::is_drawn_as_profiles(*frame.scene)) visit_sane_profiles(frame, health, offer);
  for (const scene::Marker& marker : frame.scene->others.of<scene::Marker>()) {
    if (marker.from && marker.from->marker.empty()) offer(marker.from->point, 0);
  }
}

bool run_together(const sim::Frame& frame, std::size_t one, std::size_t other, double distance) {
  const auto near = [distance](Vec3 a, Vec3 b) { return glm::distance(a, b) < distance; };
  if (!std::ranges::equal(frame.lanes[one].positions, frame.lanes[other].positions, near)) return false;
  if (!std::ranges::equal(frame.lanes[one].markers, frame.lanes[other].markers, near)) return false;
  if (scene::is_drawn_as_profiles(*frame.scene))
    return frame.lanes[one].variables == frame.lanes[other].variables;
  // Lanes that merely cross were apart at some earlier time.
  return std::ranges::all_of(std::array{0.3, 0.55, 0.8}, [&](double share) {
    const std::vector<Vec3> places = focus_places(frame, std::lerp(frame.start(), frame.clock, share));
    return !(glm::distance(places[one], places[other]) >= distance);
  });
}

double watched_until(double start, const scene::View& view, double seconds) {
  return view.pause_at > start ? *view.pause_at : start + seconds * view.speed;
}

std::vector<sim::Frame> look_ahead(const sim::Frame& start, const scene::View& view) {
  const double wanted = watched_until(start.start(), view, 20) - start.start();
  const double duration = std::min(wanted, affordable_time(start));
  std::vector<sim::Frame> frames;
  if (duration < wanted / 5) return frames;

  constexpr std::size_t moments = 12;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  sim::Sandbox trial(start.setup);
  frames.push_back(trial.frame());
  for (bool in_time = true; in_time && frames.size() <= moments;) {
    in_time =
        trial.advance(start.start() + duration * static_cast<double>(frames.size()) / moments, deadline);
    frames.push_back(trial.frame());
  }
  // A body that coasts goes twice as far in twice the time, and one that falls four times.
  const bool runs_off = extent_of(frames, frames.size()) > 1.8 * extent_of(frames, frames.size() / 2 + 1);
  if (runs_off && !(view.pause_at > start.start()) && frames.size() > 3)
    frames.erase(frames.begin() + 3, frames.end());
  return frames;
}

double suited_speed(const sim::Frame& frame) {
  const scene::View& view = frame.scene->view;
  if (view.speed_chosen) return view.speed;
  // The author's step keeps the estimate within reason: a stiff scene's fastest motion is not what is
  // watched, and a scene that starts near equilibrium seems slower than it is.
  double step = 0;
  for (const sim::LaneFrame& lane : frame.lanes) {
    if (!lane.method->adaptive()) step = std::max(step, lane.settings.dt);
  }
  const double slowest = step > 0 ? std::min(frame.scales.time, 300 * step) : frame.scales.time;
  const double fastest = std::max(frame.scales.time, 30 * step);
  if (slowest > 100) return base::round_step(slowest);
  return fastest < (step > 0 ? 1e-2 : 1e-5) ? base::round_step(fastest) : 1;
}

std::string speed_text(const sim::Frame& frame, double speed) {
  const std::string& unit = frame.scene->view.time_unit;
  const bool near_real_time = unit.empty() || (unit == "s" && speed >= 1e-3 && speed <= 1e3);
  return near_real_time ? output::plain_number(speed, 2) + "×" : time_text(frame, speed, 2) + "/s";
}

sim::Frame first_frame(const sim::Setup& setup) { return sim::Sandbox(setup).frame(); }

}  // namespace phasebox::plots
