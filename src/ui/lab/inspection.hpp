#pragma once

// A lane's next step, taken by a twin of the lane so that the run is not disturbed.

#include "scene/variables.hpp"
#include "ui/lab/step_picture.hpp"

namespace phasebox::ui {

/// All that the next step depends on, as far as a frame shows it.
struct Moment {
  std::shared_ptr<const scene::Scene> scene;
  std::shared_ptr<const integrators::Method> method;
  scene::Lane settings;

  std::size_t lane = 0;
  std::optional<std::uint32_t> particle;  ///< With none, the first variables are followed.
  double t = 0;
  std::size_t marks = 0;

  bool operator==(const Moment&) const = default;
};

struct Inspection {
  Moment moment;
  analysis::StepRecord record;
  AxisNames names;
  std::vector<std::string> stage_axes = scene::phase_axes(*moment.scene);
  std::vector<int> axes;  ///< Those along which it moves. The liveliest comes first.
  std::vector<analysis::Page> method;
  std::vector<analysis::Page> taylor;

  /// Six numbers to a state would not fit a line, so motion in space is written out along one axis.
  bool writes_one_axis() const { return record.second_order && axes.size() > 2; }
  /// Whether the positions that are written out are the two of the scene's picture.
  bool is_pictured() const { return axes.size() == 2; }
  void write_pages();

  /// Where a point of the step is on the stage. Nowhere, if the stage shows other things than these unknowns.
  std::optional<Vec3> on_stage(const analysis::StepPoint& point) const;

  /// Says what the formula's u stands for.
  std::string legend() const;
};

Inspection inspect(const Moment& moment, const step::LaneState& state, const analysis::Progress& progress);

}  // namespace phasebox::ui
