#pragma once

#include <glm/ext/vector_float3.hpp>
#include <string>
#include <vector>

#include "step/lane.hpp"

namespace phasebox::sim {

/// Works out where one lane draws each of scene::drawn_markers.
class Markers {
 public:
  /// The lane must outlive it.
  explicit Markers(step::Lane& lane);

  /// One text for each, which stays the same for as long as its trail is still its own.
  const std::vector<std::string>& formulas() const { return formulas_; }

  /// Appends their places at a state of the lane.
  void place(const step::Moment& moment, std::vector<glm::vec3>& out);

 private:
  step::Lane& lane_;
  physics::Scope scope_;
  std::vector<physics::VectorExpression> positions_;
  std::vector<std::string> formulas_;
};

}  // namespace phasebox::sim
