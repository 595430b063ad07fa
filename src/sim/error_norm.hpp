#pragma once

#include "physics/model.hpp"

namespace phasebox::sim {

/// How far apart two states of a scene are: the largest difference in any unknown. A velocity's difference is
/// first multiplied by the scene's time scale, so that the unit of time does not decide which method is best.
class ErrorNorm {
 public:
  /// With no model, all unknowns count alike.
  ErrorNorm() = default;
  explicit ErrorNorm(const physics::Model& model);

  /// Of the unknown at this place in a state.
  double weight(std::size_t i) const { return i >= velocities_ && i < 2 * velocities_ ? time_ : 1; }

  double operator()(const ode::Vector& u, const ode::Vector& other) const;

 private:
  std::size_t velocities_ = 0;  ///< They follow as many positions.
  double time_ = 1;             ///< A power of ten, so that everyday scenes have 1.
};

}  // namespace phasebox::sim
