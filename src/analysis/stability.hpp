#pragma once

// Whether each lane's step makes small disturbances grow that do not grow in truth.

#include <complex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/spectrum.hpp"
#include "integrators/method.hpp"
#include "physics/model.hpp"

namespace phasebox::analysis {

/// The most that growth may pass 1 by, in a step that is called stable.
constexpr double growth_margin = 1e-9;

struct LaneStability {
  scene::Lane settings;  ///< With the method's id in its own spelling.

  /// The spectral radius of one step, leaving out modes that grow in the true solution too and those with |λ|
  /// under 1e-5 of the largest. Infinite where the step fails.
  double growth = 0;
  bool stable = true;

  /// The step at which growth first passes 1: 0 if no step is small enough, none if it never does.
  std::optional<double> max_dt;
  std::vector<std::string> warnings;
  std::shared_ptr<const integrators::Multistep> multistep;  ///< If the method is given by its coefficients.
};

struct Stability {
  double t = 0;                                   ///< The moment that is judged.
  std::vector<std::complex<double>> eigenvalues;  ///< For the first lane, the largest first.
  bool extremes_only = false;  ///< The scene is large, and these only outline its spectrum.
  std::vector<LaneStability> lanes;
};

/// LaneStability::growth and LaneStability::max_dt, for any spectrum.
double growth_of(const integrators::Method& method, const scene::Lane& settings, const Spectrum& spectrum,
                 const Progress& progress = {});
std::optional<double> largest_stable_step(const integrators::Method& method, const scene::Lane& settings,
                                          const Spectrum& spectrum, const Progress& progress = {});

/// About how many blocks the scene's Jacobian has, which is what its analysis costs.
double jacobian_blocks(const scene::Scene& scene);

/// Throws std::runtime_error if the scene is too large to analyse.
void require_affordable(const scene::Scene& scene);

/// Of the scene linearised at the stiffest moment of its true run up to `until`; by default at its start.
/// Throws std::invalid_argument for a method that cannot run the scene, std::runtime_error if the scene
/// cannot be linearised, and Cancelled.
Stability study_stability(std::span<const std::shared_ptr<const physics::Model>> models,
                          std::span<const scene::Lane> lanes, const Progress& progress = {},
                          double until = 0);

/// The same for lanes that have no parameters of their own, and so need no model each.
Stability study_stability(const scene::Scene& scene, std::span<const scene::Lane> lanes,
                          const Progress& progress = {}, double until = 0);

}  // namespace phasebox::analysis
