#pragma once

// The chart of a [[plot]] that has `over`.

#include "analysis/sweep_plot.hpp"
#include "plots/plot.hpp"

namespace phasebox::plots {

/// By curve: the chosen lane's zeros and extremes, and those of a lane for each other set of parameters.
std::vector<std::vector<analysis::Landmark>> marked_landmarks(const analysis::SweepResults& results,
                                                              const sim::Frame& frame, std::size_t chosen);

/// Of the runs that have come so far, with their zeros and extremes. The frame has as many
/// lanes.
output::Chart sweep_chart(const analysis::SweepResults& results, const sim::Frame& frame,
                          const Options& options);

/// Marks where the swept slider stands, and rings the points of the run that was made there.
void mark_slider(output::Chart& chart, const analysis::SweepResults& results, const sim::Frame& frame,
                 const Options& options);

/// The plot as a study.
Plot sweep_plot(const scene::Scene& scene, std::size_t index);

}  // namespace phasebox::plots
