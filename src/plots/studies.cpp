// The plots that make runs of their own. The window asks the same questions in the background; see ui/lab/.

#include <stdexcept>

#include "analysis/charts.hpp"
#include "plots/lanes.hpp"
#include "plots/plot.hpp"
#include "sim/compiled_setup.hpp"

namespace phasebox::plots {
namespace {

output::Chart stability_study(const Study& study) {
  const std::size_t lane = study.options.lane;
  if (study.start.lanes[lane].settings.track) throw std::invalid_argument("a table has no stability region");
  const output::Series look = named_series(study.start, lane, study.options.dark);
  output::Chart chart =
      analysis::stability_chart(study.start.lanes[lane].model->scene(), study.start.setup.lanes[lane],
                                study.until, look.color, study.progress);
  chart.title += " of " + look.label;
  return chart;
}

output::Chart error_study(const Study& study, analysis::ErrorPlot kind) {
  const sim::Setup& setup = study.start.setup;
  std::vector<output::Series> looks;
  looks.reserve(setup.lanes.size());
  for (std::size_t i = 0; i < setup.lanes.size(); ++i)
    looks.push_back(named_series(study.start, i, study.options.dark));
  const analysis::Convergence found = analysis::study_convergence(
      sim::CompiledSetup(setup).models, setup.lanes, {study.until, study.levels}, study.progress);
  return analysis::convergence_chart(found, kind, looks);
}

}  // namespace

namespace builtin {

Plot stability() {
  return {.title = "Stability",
          .tooltip =
              "The selected method is stable if every dot lies in its region. Each dot is h times an "
              "eigenvalue λ of the scene where the lane is now: up for a vibration, left for a decay. Faint "
              "ones stand still or "
              "grow in truth too, and do not count. A diamond marks the worst step so far.",
          .group = Group::study,
          .study = stability_study};
}

Plot convergence() {
  return {.title = "Convergence",
          .tooltip = "Each lane's error as h is halved again and again. The slope is the method's order.",
          .group = Group::study,
          .needs_duration = true,
          .study = [](const Study& study) { return error_study(study, analysis::ErrorPlot::at_end); }};
}

Plot cost() {
  return {.title = "Cost",
          .tooltip = "Each lane's error against the work it took. The lowest line is the best buy.",
          .group = Group::study,
          .needs_duration = true,
          .study = [](const Study& study) { return error_study(study, analysis::ErrorPlot::cost); }};
}

}  // namespace builtin
}  // namespace phasebox::plots
