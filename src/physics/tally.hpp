#pragma once

namespace phasebox::physics {

/// The energies and powers at one state. The force pass adds them up on its way.
struct Tally {
  double kinetic = 0;
  double potential = 0;
  double dissipation = 0;  ///< The power that drag, dampers and friction take.
  double power = 0;        ///< The power that forces without a potential add.

  double energy() const { return kinetic + potential; }

  Tally& operator+=(const Tally& other) {
    kinetic += other.kinetic;
    potential += other.potential;
    dissipation += other.dissipation;
    power += other.power;
    return *this;
  }
};

}  // namespace phasebox::physics
