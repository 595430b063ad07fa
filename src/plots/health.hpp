#pragma once

// Which lanes are still sane. Plots and the camera stay on those, and let the others leave the picture.
//
// A lane is judged by its state, never by what is plotted: a rough lane's error can be a million times a fine
// one's, and both are sane.

#include <optional>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::plots {

struct Health {
  /// The energy that the scene's own motion moves about. Unlike the total, it does not depend on where
  /// potential energy is zero.
  double energy_swing = 0;

  /// For each lane that has blown up, its first sample that was clearly on the way.
  std::vector<std::optional<std::size_t>> left_at;

  bool any_left() const;
  bool all_left() const;
};

Health health_of(const sim::Frame& frame);

/// Sweeps that leave stiff springs stretched put the energy off the scale, though nothing grows.
bool only_overstretched(const sim::LaneFrame& lane);

bool has_blown_up(const sim::Frame& frame, std::size_t lane);

/// Whether the scene declares an energy, or has particles that forces move.
bool has_energy(const sim::Frame& frame);

}  // namespace phasebox::plots
