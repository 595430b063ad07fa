#include "physics/mobility.hpp"

namespace phasebox::physics {

Mobility::Mobility(const Model& model, const Inactive& inactive)
    : mass(model.size()), moving_mass(model.size()), inverse_mass(model.size()) {
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (i >= model.first_emitted() && inactive.dormant[i - model.first_emitted()]) continue;
    mass[i] = model.mass(i);
    if (model.fixed(i)) continue;
    moving_mass[i] = mass[i];
    if (inactive.held != i) inverse_mass[i] = 1 / mass[i];
  }
  for (const std::uint32_t i : inactive.taut) inverse_mass[i] = 0;
  for (std::uint32_t i = 0; i < model.size(); ++i) {
    if (!moves(i)) still.push_back(i);
  }
}

}  // namespace phasebox::physics
