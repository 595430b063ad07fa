#pragma once

// The analyses as plots, for the window and for files alike.

#include <memory>

#include "analysis/convergence.hpp"
#include "analysis/region.hpp"
#include "analysis/stability_watch.hpp"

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
  bool with_range = false;  ///< Some of the dots are Spectrum::range_edge.
  double t = 0;             ///< Of the step that is judged, as is h.
  double h = 0;
  bool at_start = false;
  bool blown_up = false;  ///< It is not the lane's next step, but the one that ruined it.

  /// An earlier step that was clearly worse, and the limit there.
  std::optional<JudgedStep> worst;
  std::optional<double> worst_max_dt;

  /// The step that would have been stable all the way so far.
  std::optional<double> safe_dt() const {
    return worst_max_dt && !(max_dt && *max_dt < *worst_max_dt) ? worst_max_dt : max_dt;
  }
};

Verdict verdict_of(const integrators::Method& method, scene::Lane settings, const StabilityWatch& watch,
                   const Progress& progress = {});

/// "At the scene's start, each step multiplies a disturbance by 1.0072. No step is stable."
std::string verdict_sentence(const Verdict& verdict);

output::Chart stability_chart(const StabilityRegion& region, const Verdict& verdict,
                              std::optional<output::Color> color);

/// The same from scratch, for the lane's run up to `until`. Throws as study_stability does.
output::Chart stability_chart(const scene::Scene& scene, const scene::Lane& lane, double until,
                              std::optional<output::Color> color, const Progress& progress = {});

enum class ErrorPlot { at_end, one_step, cost };

/// `looks` has an empty series for each lane, with its name and its style.
output::Chart convergence_chart(const Convergence& study, ErrorPlot plot,
                                std::span<const output::Series> looks);

}  // namespace phasebox::analysis
