// `converge` and `stability`.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <functional>
#include <ostream>

#include "analysis/convergence.hpp"
#include "analysis/equilibria.hpp"
#include "analysis/stability.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/progress_line.hpp"
#include "cli/results.hpp"
#include "cli/text_table.hpp"
#include "integrators/multistep.hpp"
#include "physics/model.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::cli {
namespace {

Json study_json(const analysis::Convergence& study) {
  const auto point_json = [](const analysis::ErrorPoint& point) {
    return Json::object({{"dt", point.dt},
                         {"error", point.error},
                         {"evaluations", point.evaluations},
                         {"used", point.used()}});
  };
  const auto lane_points = [&](const analysis::LaneConvergence& lane) {
    return Json::object({{"method", sim::method_of(lane.settings)},
                         {"order", lane.at_end.order},
                         {"points", Json::array(lane.at_end.points, point_json)},
                         {"warnings", sentences_json(lane.warnings)}});
  };
  return Json::object({{"lanes", Json::array(study.lanes, lane_points)}});
}

void print(std::ostream& out, const analysis::Convergence& study) {
  TextTable points({"lane", "dt", "error", "shrank by", "evaluations", ""});
  constexpr std::array remarks{"", "stopped early", "not fitted: as large as the motion",
                               "not fitted: too small to trust", "not fitted: off the slope"};
  TextTable orders({"lane", "order", "of one step"});
  for (const analysis::LaneConvergence& lane : study.lanes) {
    double before = NAN;
    for (const analysis::ErrorPoint& point : lane.at_end.points) {
      const double error = point.error.value_or(NAN);
      points.add({sim::label_of(lane.settings), cell(point.dt), cell(point.error, 4), cell(before / error, 3),
                  std::to_string(point.evaluations), remarks[static_cast<std::size_t>(point.use)]});
      before = error;
    }
    orders.add({sim::label_of(lane.settings), cell(lane.at_end.order, 3), cell(lane.one_step.order, 3)});
  }
  points.print(out);
  orders.print(out << '\n');
  out << (study.exact_reference ? "\nThe reference is the scene's exact solution.\n"
                                : fmt::format("\nThe reference is a tight run, good to about {}.\n",
                                              cell(study.reference_accuracy, 1)));
}

struct StabilityAnswer : analysis::Stability {
  std::optional<std::vector<analysis::Equilibrium>> equilibria;
  double start = 0;
};

Json complex_json(const std::vector<std::complex<double>>& numbers) {
  return Json::array(numbers, [](std::complex<double> z) { return Json::array({z.real(), z.imag()}); });
}

std::vector<double> state_of(const analysis::Equilibrium& equilibrium) {
  std::vector<double> state{equilibrium.state.x, equilibrium.state.y};
  state.resize(equilibrium.eigenvalues.size());
  return state;
}

Json study_json(const StabilityAnswer& study) {
  const auto verdict = [](const analysis::LaneStability& lane) {
    Json::Members members{{"method", sim::method_of(lane.settings)},
                          {"dt", lane.settings.dt},
                          {"growth", lane.growth},
                          {"stable", lane.stable},
                          {"max_dt", lane.max_dt},
                          {"warnings", sentences_json(lane.warnings)}};
    if (const auto& multistep = lane.multistep) {
      members.insert(members.end(), {{"order", multistep->order()},
                                     {"roots", complex_json(multistep->roots())},
                                     {"root_condition", !multistep->offending_root()}});
    }
    return Json::object(members);
  };
  const auto equilibrium_json = [](const analysis::Equilibrium& equilibrium) {
    return Json::object({{"state", Json::array(state_of(equilibrium), std::identity())},
                         {"kind", word_for(equilibrium.kind)},
                         {"eigenvalues", complex_json(equilibrium.eigenvalues)},
                         {"isolated", equilibrium.isolated}});
  };
  Json::Members members{{"t", study.t},
                        {"eigenvalues", complex_json(study.eigenvalues)},
                        {"lanes", Json::array(study.lanes, verdict)}};
  if (study.equilibria) members.emplace_back("equilibria", Json::array(*study.equilibria, equilibrium_json));
  return Json::object(members);
}

void print(std::ostream& out, const std::vector<analysis::Equilibrium>& equilibria) {
  TextTable table({"equilibrium", "kind", "eigenvalues"});
  for (const analysis::Equilibrium& each : equilibria) {
    const std::complex<double> first = each.eigenvalues.front();
    const bool pair = each.eigenvalues.size() == 2;
    table.add({cell(each.state.x) + (pair ? ", " + cell(each.state.y) : ""),
               std::string(word_for(each.kind)) + (each.isolated ? "" : ", one of many"),
               cell(first.real()) + (first.imag() != 0 ? " +/- " + cell(first.imag()) + "i"
                                     : pair            ? ", " + cell(each.eigenvalues.back().real())
                                                       : "")});
  }
  if (!equilibria.empty()) table.print(out << '\n');
}

void print(std::ostream& out, const StabilityAnswer& study) {
  TextTable lanes({"lane", "dt", "growth a step", "verdict", "largest stable dt"});
  for (const analysis::LaneStability& lane : study.lanes) {
    lanes.add({sim::label_of(lane.settings), cell(lane.settings.dt), cell(lane.growth, 10),
               lane.stable ? "stable" : "unstable",
               !lane.max_dt        ? "any"
               : *lane.max_dt == 0 ? "none is small enough"
                                   : cell(lane.max_dt)});
  }
  lanes.print(out);
  out << (study.t == study.start ? "Judged at the start.\n"
                                 : fmt::format("Judged at the stiffest moment, t = {}.\n", cell(study.t)));

  const std::size_t shown = std::min<std::size_t>(study.eigenvalues.size(), 12);
  TextTable eigenvalues({"eigenvalue", "real", "imaginary"});
  for (std::size_t i = 0; i < shown; ++i) {
    eigenvalues.add(
        {std::to_string(i + 1), cell(study.eigenvalues[i].real()), cell(study.eigenvalues[i].imag())});
  }
  if (shown > 0) eigenvalues.print(out << '\n');
  if (shown < study.eigenvalues.size())
    out << fmt::format("The largest {} of {}; --json gives all.\n", shown, study.eigenvalues.size());
  if (study.equilibria) print(out, *study.equilibria);
  for (const analysis::LaneStability& lane : study.lanes) {
    if (lane.multistep && !lane.multistep->offending_root())  // Otherwise a warning says it.
      out << '\n'
          << base::printable(sim::label_of(lane.settings)) << ": " << lane.multistep->findings() << '\n';
  }
}

template <class Study>
void report(const Study& study, const Arguments& arguments, Host& host) {
  if (!arguments.has("--json")) return print(host.out, study);
  host.out << study_json(study).text() << '\n';
}

void converge(const Arguments& arguments, Host& host) {
  const analysis::ConvergenceOptions options{arguments.later_until(),
                                             arguments.integer("--levels", 2, 24).value_or(5)};
  const sim::CompiledSetup compiled(arguments.setup());
  const analysis::Convergence study = analysis::study_convergence(compiled.models, compiled.lanes, options,
                                                                  ProgressLine(host, "converge").progress());
  report(study, arguments, host);
  for (const analysis::LaneConvergence& lane : study.lanes) warn(host, lane.settings, lane.warnings);
}

void stability(const Arguments& arguments, Host& host) {
  const sim::CompiledSetup compiled(arguments.setup());
  const StabilityAnswer study{
      analysis::study_stability(compiled.models, compiled.lanes, ProgressLine(host, "stability").progress(),
                                arguments.until()),
      analysis::equilibria_in_view(compiled.models.front(), compiled.lanes.front()),
      compiled.model->scene().start};
  report(study, arguments, host);
  for (const analysis::LaneStability& lane : study.lanes) warn(host, lane.settings, lane.warnings);
  if (study.extremes_only)
    host.err << "phasebox: the scene is large, so only its extreme eigenvalues were found\n";
}

}  // namespace

Command converge_command() {
  return {.name = "converge",
          .summary = "Measure each lane's error at T as its step is halved",
          .options = {until_option(), {"--levels", "N", "How many step sizes (default: 5)"}, json_option()},
          .run = converge};
}

Command stability_command() {
  return {
      .name = "stability",
      .summary = "Find the eigenvalues, and which lanes are stable",
      .options = {{"--until", "T", "Judge at the stiffest moment up to this time (default: at the start)"},
                  json_option()},
      .run = stability};
}

}  // namespace phasebox::cli
