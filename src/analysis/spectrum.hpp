#pragma once

// The modes of a scene near one state: the motions that simply grow, shrink or turn as exp(λt).

#include <memory>

#include "analysis/linearization.hpp"

namespace phasebox::analysis {

struct Mode {
  Complex lambda;

  /// The other root of the mode's own equation x'' = -k x - d x'. A method that treats x and v differently
  /// feels both roots at once. Unused in a first-order part.
  Complex partner;

  bool operator==(const Mode&) const = default;
};

/// Modes that a method which splits the state cannot take one by one: damping mixes their shapes, or they are
/// first order, where the method works on the coordinates as they are.
struct CoupledModes {
  LinearPart part;
  std::vector<Mode> modes;
};

struct Spectrum {
  std::vector<Mode> separate;
  std::vector<CoupledModes> coupled;
  /// Where J is far from normal, the upper edge of its numerical range. A stable step must hold that too.
  std::vector<Mode> range_edge;
  double largest = 0;  ///< Of all |λ|.
  bool extremes_only = false;

  /// For a position-based lane: the modes of the forces that are not springs, which it steps explicitly.
  std::shared_ptr<const Spectrum> unrelaxed;

  /// Every mode, the largest first.
  std::vector<Mode> modes() const;

  /// The largest eigenvalue that counts; 0 if none does.
  Complex stiffest() const;

  /// False for a mode that grows in truth, or is too slow to be told from standing still.
  bool counts(Complex lambda) const { return lambda.real() <= 0 && std::abs(lambda) >= 1e-5 * largest; }
};

/// Up to this many connected coordinates, every eigenvalue is found in a few seconds at most.
constexpr std::size_t exact_coordinates = 300;

/// Throws std::runtime_error if there is none, and Cancelled.
Spectrum spectrum_of(ode::System& system, const ode::Vector& u, double t, const Progress& progress = {},
                     std::size_t most_coordinates = exact_coordinates);

/// The same, with Spectrum::unrelaxed.
Spectrum position_based_spectrum(ode::System& system, const ode::Vector& u, double t,
                                 const Progress& progress = {},
                                 std::size_t most_coordinates = exact_coordinates);

}  // namespace phasebox::analysis
