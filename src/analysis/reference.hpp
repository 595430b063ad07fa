#pragma once

// The true solution, as a study needs it. sim/reference.hpp says how it is found.

#include <memory>
#include <optional>
#include <string>

#include "analysis/progress.hpp"
#include "ode/system.hpp"
#include "scene/scene.hpp"
#include "sim/reference.hpp"

namespace phasebox::analysis {

/// The reference at one time.
struct Truth {
  ode::Vector u;
  bool exact = false;
  double accuracy = 0;  ///< An estimate of its own error.
  double extent = 0;    ///< The furthest that any unknown has been from its start.
  std::string warning;  ///< Why it cannot be trusted; empty if it can.
  sim::ErrorNorm norm;  ///< What the accuracy and the extent are in.
};

/// Where `lane` should be at `until`. Throws std::runtime_error if the reference stops early, and Cancelled.
Truth reference_at(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane, double until,
                   const Progress& progress = {});

/// integrators::exact_step, which may be cancelled.
std::optional<ode::Vector> follow_exactly(ode::System& system, ode::Vector u, double t, double h,
                                          const Progress& progress = {});

}  // namespace phasebox::analysis
