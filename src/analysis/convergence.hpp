#pragma once

// How fast each lane's error shrinks with its step.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/order.hpp"
#include "analysis/progress.hpp"
#include "physics/model.hpp"

namespace phasebox::analysis {

struct LaneConvergence {
  scene::Lane settings;  ///< With the method's id in its own spelling.
  bool adaptive = false;
  ErrorCurve at_end;    ///< At the time `until`.
  ErrorCurve one_step;  ///< After a single step from the start, walls, rules and cautions aside.
  std::vector<std::string> warnings;  ///< About at_end: its order, its runs and their reference.
};

struct Convergence {
  std::vector<LaneConvergence> lanes;
  double until = 0;
  bool exact_reference = false;
  double reference_accuracy = 0;
  std::string warning;  ///< A sentence, if the reference cannot be trusted.
};

struct ConvergenceOptions {
  double until = 1;
  int levels = 5;  ///< Each halves dt, or divides an adaptive method's tolerance by 10.
};

/// Throws std::invalid_argument for a method that cannot run the scene, std::runtime_error if no reference
/// reaches `until`, and Cancelled.
Convergence study_convergence(std::span<const std::shared_ptr<const physics::Model>> models,
                              std::span<const scene::Lane> lanes, const ConvergenceOptions& options,
                              const Progress& progress = {});

/// The same for lanes that have no parameters of their own, and so need no model each.
Convergence study_convergence(const scene::Scene& scene, std::span<const scene::Lane> lanes,
                              const ConvergenceOptions& options, const Progress& progress = {});

}  // namespace phasebox::analysis
