#pragma once

// How lanes are named and told apart.

#include <string>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

/// Its label, else its method's name, with its dt if another lane shares that. A mystery gives nothing away.
std::string lane_name(const sim::Frame& frame, std::size_t lane);

/// An empty series in the colour, dashes and marker of a sim::LaneFrame::style.
output::Series lane_series(int style, bool dark);

/// The same for one of a frame's lanes, with its name.
output::Series named_series(const sim::Frame& frame, std::size_t lane, bool dark);

/// As in "9.60 s" or "12.5 days", with the decimals that show one step.
std::string clock_text(const sim::Frame& frame);

/// Any time or step in the scene's unit, or a multiple that suits it.
std::string time_text(const sim::Frame& frame, double t, int digits = 3);

/// Whether anything in it can be crossed or hit.
bool has_events(const scene::Scene& scene);

/// A lane is up to a step ahead of the clock. All that is shown of it, counts too, is of this sample.
sim::Sample sample_at_clock(const sim::Frame& frame, const sim::LaneFrame& lane);

/// How many of a trace's samples lie at or before `t`.
std::size_t samples_until(const sim::Trace& trace, double t);

}  // namespace phasebox::plots
