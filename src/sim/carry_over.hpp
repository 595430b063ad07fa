#pragma once

#include <optional>
#include <vector>

#include "physics/model.hpp"
#include "step/lane_state.hpp"

namespace phasebox::sim {

/// Fits running states to an edited scene. Particles and variables are matched by name.
class CarryOver {
 public:
  /// `before_edit` is the old scene as it would start now. What starts differently in `to` was set by the
  /// edit, and takes its new value. Without it, everything keeps its state. Both models must outlive this.
  CarryOver(const physics::Model& from, const physics::Model& to,
            const std::optional<scene::Scene>& before_edit);

  step::LaneState operator()(const step::LaneState& old) const;

 private:
  struct Source {
    std::optional<std::uint32_t> index;
    bool keeps_position = true;
    bool keeps_velocity = true;
  };

  const physics::Model& from_;
  const physics::Model& to_;
  std::vector<Source> particles_;
  std::vector<std::optional<std::size_t>> variables_;
  bool same_emitters_;
};

}  // namespace phasebox::sim
