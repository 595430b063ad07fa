#include "plots/step_table.hpp"

#include <algorithm>
#include <limits>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "plots/health.hpp"
#include "plots/lanes.hpp"
#include "plots/plot.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {

StepTable::StepTable(const sim::Frame& frame, std::size_t lane, int axis)
    : frame_(frame), trace_(frame.lanes[lane].trace), axis_(axis), size_(samples_until(trace_, frame.clock)) {
  const std::string name = scene::focus_names(*frame.scene).at(static_cast<std::size_t>(axis));
  headings_ = {"n", "t", name, frame.focus ? "v" + name : name + "′", "true " + name, "error"};
  if (has_energy(frame)) headings_.emplace_back("energy");
}

std::vector<double> StepTable::row(std::size_t index) const {
  const sim::Sample& sample = trace_.samples[index];
  const bool trusted = !frame_.reference_unreliable_from || sample.t < *frame_.reference_unreliable_from;
  const double x = sample.position[axis_];
  const double truth = sample.step == 0 ? x
                       : trusted        ? sample.true_position[axis_]
                                        : std::numeric_limits<double>::quiet_NaN();
  std::vector<double> cells{static_cast<double>(sample.step),
                            sample.t,
                            x,
                            sample.velocity[axis_],
                            truth,
                            x - truth,
                            sample.energy.total};
  cells.resize(headings_.size());
  return cells;
}

std::string StepTable::text(bool decimal_commas) const {
  std::string text = base::join(headings_, "\t") + "\n";
  for (std::size_t i = 0; i < size_; ++i) {
    std::string line;
    for (const double cell : row(i)) line += base::csv_number(cell) + "\t";
    if (decimal_commas) std::ranges::replace(line, '.', ',');
    line.back() = '\n';
    text += line;
  }
  return text;
}

namespace builtin {

Plot steps() {
  return {.title = "Steps",
          .tooltip = "The selected method's numbers after each step, beside the true ones",
          .needs_reference = true,
          .suits = [](const sim::Frame& frame) {
            return frame.focus || !scene::focus_variables(*frame.scene).empty();
          }};
}

}  // namespace builtin
}  // namespace phasebox::plots
