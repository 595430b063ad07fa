#include "analysis/tables.hpp"

#include <array>
#include <cmath>

#include "base/csv.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::analysis {
namespace {

void append_row(std::string& csv, const std::string& lane, std::initializer_list<double> numbers) {
  csv += base::csv_text(lane);
  for (const double number : numbers) csv += "," + base::csv_number(number);
  csv += '\n';
}

}  // namespace

std::string run_csv(const sim::Frame& frame, RunTable table) {
  constexpr std::array headers{"lane,t,dt,energy,energy_error\n",
                               "lane,t,dt,energy,kinetic,potential,dissipated,work,energy_error\n",
                               "lane,t,dt,error\n"};
  std::string csv = headers.at(static_cast<std::size_t>(table));
  for (const sim::LaneFrame& lane : frame.lanes) {
    const std::string name = sim::label_at(lane.settings, static_cast<std::size_t>(lane.style));
    for (const sim::Sample& at : lane.trace.samples) {
      if (at.t > frame.clock) break;
      const step::Energy& e = at.energy;
      switch (table) {
        case RunTable::energy: append_row(csv, name, {at.t, at.h, e.total, e.error()}); break;
        case RunTable::ledger:
          append_row(csv, name,
                     {at.t, at.h, e.total, e.kinetic, e.potential, e.dissipated, e.work, e.error()});
          break;
        case RunTable::error: append_row(csv, name, {at.t, at.h, at.error}); break;
      }
    }
  }
  return csv;
}

std::string convergence_csv(const Convergence& study) {
  const double none = std::nan("");
  std::string csv = "lane,dt,tolerance,error,evaluations,order\n";
  for (std::size_t i = 0; i < study.lanes.size(); ++i) {
    const LaneConvergence& lane = study.lanes[i];
    for (const ErrorPoint& point : lane.at_end.points) {
      append_row(csv, sim::label_at(lane.settings, i),
                 {point.dt, lane.adaptive ? point.tolerance : none, point.error.value_or(none),
                  static_cast<double>(point.evaluations), lane.at_end.order.value_or(none)});
    }
  }
  return csv;
}

}  // namespace phasebox::analysis
