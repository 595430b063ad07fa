#pragma once

// Springs as position-based dynamics sees them (Macklin, Müller and Chentanez, 2016). Each is a constraint
// C = |d| - L with compliance 1/k, and a sweep moves the ends of one after another. With w the sum of their
// inverse masses, Δd the change of d since the step began, and λ what the spring has pushed so far,
//
//     Δλ = -(k h² C + c h n . Δd + λ) / ((k h² + c h) w + 1),
//
// and each end moves by its own inverse mass times Δλ n. For one spring that is backward Euler.

#include <span>
#include <vector>

#include "physics/points.hpp"
#include "physics/springs.hpp"

namespace phasebox::physics {

struct Relaxation {
  ConstPoints before;  ///< The positions at the start of the step.
  Points x;
  const double* inverse_mass;
  double h;
  bool first;  ///< No sweep of this step has come before.
};

/// One sweep. `pushed` holds each spring's λ from one to the next.
void relax_springs(std::span<const Patch> patches, const Relaxation& sweep, std::vector<double>& pushed);

}  // namespace phasebox::physics
