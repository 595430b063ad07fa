#pragma once

// A method's formula, written out with the numbers of one recorded step, as a student would check it by hand.
// The slopes are the recorded ones and the arithmetic is done afresh, so a line is shown only if it arrives
// where the method really did.

#include <map>

#include "analysis/blackboard.hpp"
#include "analysis/step_record.hpp"

namespace phasebox::analysis {

struct WorkedLine {
  std::string formula;
  std::vector<std::string> steps;         ///< Each equals the one before, and the last is the value.
  std::optional<std::size_t> evaluation;  ///< The recorded one, if the line is that and no more.
  std::string argument;                   ///< Where that was made: "u + h k₁/2".
};

struct WorksheetOptions {
  /// The components shown. A second-order state is their positions, and then their velocities.
  std::vector<int> axes{0};
  expr::Vocabulary vocabulary;  ///< The parameters and formulas that a typed method may name.
};

/// The axes along which anything changes in the step, the liveliest first; at least one.
std::vector<int> moving_axes(const StepRecord& record);

/// The state at a point of the step, in the components shown.
Tuple state_at(const StepRecord& record, const StepPoint& point, const WorksheetOptions& options);

std::vector<WorkedLine> work_out(const StepRecord& record, const integrators::Method& method,
                                 const WorksheetOptions& options);

/// "k = f(0.84, −0.4)", for an evaluation that has no line of its own in the formula.
WorkedLine bare_evaluation(const StepRecord& record, const StepPoint& point, const std::string& symbol,
                           bool acceleration, const WorksheetOptions& options);

}  // namespace phasebox::analysis
