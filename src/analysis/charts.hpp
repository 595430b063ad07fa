#pragma once

// The analyses as plots, for the window and for files alike.

#include <memory>

#include "analysis/convergence.hpp"
#include "analysis/region.hpp"
#include "analysis/spectrum.hpp"

namespace phasebox::analysis {

enum class Fate { stable, unstable, ignored };

/// How one method fares on one spectrum at one step size.
struct Verdict {
  struct Dot {
    Complex lambda;
    Fate fate;
  };

  std::vector<Dot> dots;  ///< A few hundred at most.
  double growth = 0;
  std::optional<double> max_dt;
  bool extremes_only = false;
};

/// Everything but Verdict::max_dt, which is slower to find and does not change with dt.
Verdict verdict_of(const integrators::Method& method, const scene::Lane& settings, const Spectrum& spectrum,
                   const Progress& progress = {});

/// "At the scene's start, each step multiplies a disturbance by 1.0072. No dt is stable."
std::string verdict_sentence(const Verdict& verdict);

output::Chart stability_chart(const StabilityRegion& region, const Verdict& verdict, double h,
                              std::optional<output::Color> color);

/// The same from scratch, for the scene's start. Throws as study_stability does.
output::Chart stability_chart(const scene::Scene& scene, const scene::Lane& lane,
                              std::optional<output::Color> color, const Progress& progress = {});

enum class ErrorPlot { at_end, one_step, cost };

/// `looks` has an empty series for each lane, with its name and its style.
output::Chart convergence_chart(const Convergence& study, ErrorPlot plot,
                                std::span<const output::Series> looks);

}  // namespace phasebox::analysis
