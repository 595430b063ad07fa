#pragma once

// Many runs of one scene that differ in one number, on all cores.

#include <functional>
#include <vector>

#include "analysis/progress.hpp"

namespace phasebox::analysis {

/// `count` values from one end to the other, by equal differences or equal ratios.
std::vector<double> spaced_values(double from, double to, int count, bool logarithmic);

/// Calls run(0) ... run(count - 1) on any threads, in an order that covers the whole range coarsely first.
/// Each run reports to a Progress of its own, and `progress` hears from one at a time. If a run throws, the
/// others are cancelled and this throws the same.
void run_each(std::size_t count, const Progress& progress,
              const std::function<void(std::size_t, const Progress&)>& run);

}  // namespace phasebox::analysis
