#pragma once

// Results as CSV, for the window and the command line alike.

#include <span>
#include <string>

#include "analysis/convergence.hpp"
#include "sim/frame.hpp"

namespace phasebox::analysis {

enum class RunTable { energy, ledger, error };

/// A row for each of the frame's samples up to its clock. The error needs sim::Watch::reference.
std::string run_csv(const sim::Frame& frame, RunTable table);

/// A row for each lane and level.
std::string convergence_csv(const Convergence& study);

}  // namespace phasebox::analysis
