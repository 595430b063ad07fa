#pragma once

#include <memory>
#include <string>
#include <vector>

#include "integrators/method.hpp"
#include "physics/model.hpp"
#include "sim/command.hpp"
#include "sim/frame.hpp"
#include "sim/lane_state.hpp"

namespace phasebox::sim {

/// A Setup, worked out: what the lanes run on until the next command.
struct Stage {
  /// Throws scene::Error or std::invalid_argument.
  explicit Stage(Setup from);

  /// The stage that a command leads to. Throws likewise.
  Stage after(const Command& command) const;

  Setup setup;
  std::shared_ptr<const physics::Model> model;
  std::vector<scene::Lane> lanes;  ///< The setup's, with the steps that equal cost gives them.
  std::vector<std::shared_ptr<const integrators::Method>> methods;
  bool as_written = true;  ///< Nothing has happened that would spoil the scene's exact solution.

 private:
  void cast_lanes();
};

/// The setup's scene, with its sliders' values and its tracers.
scene::Scene scene_of(const Setup& setup);

Shape shape_of(const physics::Model& model);

/// A few words for the plots' time axis; none for a command that leaves no mark.
std::string describe(const Command& command, const Stage& result);

}  // namespace phasebox::sim
