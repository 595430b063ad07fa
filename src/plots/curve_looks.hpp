#pragma once

// How the several curves of one [[plot]] are told apart.

#include <vector>

#include "output/chart.hpp"
#include "sim/frame.hpp"

namespace phasebox::plots {

/// Tells one of a plot's several curves from the others: by colour in a single lane, else by dashes and
/// markers, since the colour then says the lane.
output::Series dressed(output::Series series, const scene::Plot& plot, std::size_t curve,
                       const sim::Frame& frame, bool dark);

/// A legend with each lane once and each curve once, in place of every pair.
std::vector<output::Series> key_of(const scene::Plot& plot, const sim::Frame& frame, bool dark);

}  // namespace phasebox::plots
