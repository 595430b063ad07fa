#pragma once

// A method's stability region: the values of hλ for which its step does not make a mode grow.

#include "analysis/progress.hpp"
#include "integrators/method.hpp"
#include "output/chart.hpp"

namespace phasebox::analysis {

struct StabilityRegion {
  std::vector<output::Box> boxes;  ///< They fill it, out to ten million.
  std::vector<double> edge_x;      ///< The lines of its edge, with a NaN after each.
  std::vector<double> edge_y;

  /// The part of the plane where its shape is to be seen.
  output::Box extent;
};

/// For a method that needs accelerations, hλ stands for the damped spring with the roots λ and its conjugate.
StabilityRegion stability_region(const integrators::Method& method, int corrections,
                                 const Progress& progress = {});

}  // namespace phasebox::analysis
