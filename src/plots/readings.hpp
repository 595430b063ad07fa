#pragma once

// The numbers behind a plot at one moment of the run.

#include <string>
#include <vector>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

struct PlotReading {
  std::string label;
  std::optional<output::Color> color;
  std::optional<std::size_t> lane;
  /// "2.72", or "(0.5, −1)" where x is not the time. It begins with ≈ between two of the lane's steps.
  std::string text;
};

/// The value of each labelled series that reaches the time t.
std::vector<PlotReading> readings_at(const output::Chart& chart, double t);

/// One point of a trail.
struct StepDot {
  std::size_t lane = 0;
  std::size_t sample = 0;
  std::size_t trail = 0;
};

/// What is known of the step that ended there: its size, the particle's state, the energy and the error.
std::vector<PlotReading> readings_of(const sim::Frame& frame, const StepDot& dot);

/// The end of the lane's step that is nearest to t. Beyond its steps, t itself, kept within the timeline.
double nearest_step(const sim::Frame& frame, std::size_t lane, double t);

/// "t = 8.4 s", and ", step 70" if one of the lane's steps ends there.
std::string moment_text(const sim::Frame& frame, std::size_t lane, double t);

/// Where the followed particle was in each lane; NaN if that is not known.
std::vector<Vec3> focus_places(const sim::Frame& frame, double t);

}  // namespace phasebox::plots
