#pragma once

#include "scene/scene.hpp"

namespace phasebox::scene {

/// A field of velocities. Its keys are in elements/flow.cpp.
struct Flow {
  VectorExpression velocity;
  std::string energy = "(x^2 + y^2 + z^2)/2";

  bool operator==(const Flow&) const = default;
};

}  // namespace phasebox::scene
