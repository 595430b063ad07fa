#pragma once

#include <memory>
#include <string>
#include <vector>

#include "integrators/method.hpp"
#include "physics/model.hpp"
#include "sim/command.hpp"
#include "sim/frame.hpp"
#include "step/lane_state.hpp"

namespace phasebox::sim {

/// A Setup with its model built and its methods looked up. The lanes run on it until the next command.
struct CompiledSetup {
  /// Throws scene::Error or std::invalid_argument.
  explicit CompiledSetup(Setup from);

  /// What a command leads to. Throws likewise.
  CompiledSetup after(const Command& command) const;

  /// The model of the lanes that have these parameters of their own; null if there is no such lane.
  std::shared_ptr<const physics::Model> model_with(const scene::ParameterValues& own) const;

  Setup setup;
  std::shared_ptr<const physics::Model> model;  ///< With the sliders' values.
  std::vector<std::shared_ptr<const physics::Model>>
      models;                      ///< By lane: that one, or one with the lane's own.
  std::vector<scene::Lane> lanes;  ///< The setup's, with the steps that equal cost gives them.
  std::vector<std::shared_ptr<const integrators::Method>> methods;
  bool as_written = true;  ///< No edit, slider or grab so far, so the scene's exact solution still holds.

 private:
  void resolve_lanes(const CompiledSetup* before, bool same_start);
};

/// The setup's scene, with its sliders' values and its tracers, as a lane with these settings runs it.
scene::Scene scene_of(const Setup& setup, const scene::Lane& lane = {});

Shape shape_of(const physics::Model& model);

/// A few words for the plots' time axis; none for a command that leaves no mark.
std::string describe(const Command& command, const CompiledSetup& result);

}  // namespace phasebox::sim
