#pragma once

// What the true solution is taken to be.

#include <memory>
#include <optional>

#include "analysis/progress.hpp"
#include "ode/system.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {
class Model;
}

namespace phasebox::analysis {

struct Reference {
  ode::Vector u;
  bool exact = false;
  double accuracy = 0;  ///< An estimate of its own error.
};

/// Where `lane` should be at `until`: the scene's exact solution, or else a run at tolerance 1e-13. Throws
/// std::runtime_error if that run stops early, and Cancelled.
Reference reference_at(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane,
                       double until, const Progress& progress = {});

/// The equation's own solution a short time h on from (u, t), to rounding; h may be negative. Nothing if that
/// takes too many steps.
std::optional<ode::Vector> follow_exactly(ode::System& system, ode::Vector u, double t, double h,
                                          const Progress& progress = {});

/// The largest difference in any position or velocity.
double distance(const ode::Vector& u, const ode::Vector& other);

}  // namespace phasebox::analysis
