#pragma once

// A run as CSV: a row for each lane's start and for each of its accepted steps.

#include <chrono>
#include <string>

#include "scene/scene.hpp"
#include "step/lane.hpp"

namespace phasebox::sim {

class Sandbox;

/// Its method's id, which a mystery keeps to itself.
std::string method_of(const scene::Lane& settings);

/// The lane's label, or else that.
std::string label_of(const scene::Lane& settings);

/// The same, but that a mystery is called after its place among the lanes: "Mystery B".
std::string label_at(const scene::Lane& settings, std::size_t index);

/// `lane,t,dt,energy,energy_error,bob.x,...,bob.vz,...`, then the variables, and the line's end.
std::string trajectory_header(const scene::Scene& scene);

/// The lane as it is now. `dt` is the step that ended here, so it is 0 at the start.
std::string trajectory_row(std::string_view label, step::Lane& lane);

/// The rows of a stretch of a run, and where the next stretch takes over.
struct TrajectoryRows {
  std::string text;
  std::string header;
  double written_to = -HUGE_VAL;
  bool last = false;
};

using LaneLabel = std::string (*)(const scene::Lane& settings, std::size_t index);

/// Steps on towards `until`, with all lanes in time's order, and adds their rows.
TrajectoryRows rows_after(TrajectoryRows rows, Sandbox& sandbox, double until, LaneLabel label,
                          std::chrono::steady_clock::time_point deadline);

}  // namespace phasebox::sim
