#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "physics/model.hpp"

namespace phasebox::physics {

/// The particles that forces do not move for now, in one lane.
struct Inactive {
  std::optional<std::uint32_t> held;  ///< By the mouse: it stands still, and still has its energy.
  std::vector<bool> dormant;          ///< For each of the emitters' particles: it is not there at all.
  std::vector<std::uint32_t> taut;    ///< Held still by rods that are pulled straight.
};

/// How each particle answers to a force.
struct Mobility {
  Mobility(const Model& model, const Inactive& inactive);

  std::vector<double> mass;          ///< 0 if dormant.
  std::vector<double> moving_mass;   ///< 0 if fixed, too.
  std::vector<double> inverse_mass;  ///< 0 if held or taut, too.
  std::vector<std::uint32_t> still;  ///< Those that do not move.

  bool present(std::size_t i) const { return mass[i] > 0; }
  bool moves(std::size_t i) const { return inverse_mass[i] > 0; }
};

}  // namespace phasebox::physics
