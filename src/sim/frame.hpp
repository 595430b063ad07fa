#pragma once

// One moment of a sandbox, as a value that another thread can draw at leisure.

#include <cmath>
#include <glm/ext/vector_float3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "integrators/method.hpp"
#include "physics/assembly.hpp"
#include "sim/command.hpp"
#include "sim/trace.hpp"
#include "step/lane_state.hpp"
#include "step/scales.hpp"
#include "step/warnings.hpp"

namespace phasebox::sim {

/// What stays the same from frame to frame until the scene is edited.
struct Shape {
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    float rest_length;
  };

  std::vector<float> radii;  ///< One a particle.
  std::vector<bool> fixed;
  std::vector<glm::vec3> anchors;  ///< The fixed points of springs, numbered on from the last particle.
  std::vector<Link> links;         ///< Springs.
  std::vector<Link> rods;
  std::vector<Link> ropes;
  std::vector<physics::Sheet> sheets;
};

struct LaneFrame {
  scene::Lane settings;
  std::shared_ptr<const integrators::Method> method;
  int style = 0;  ///< Picks the colour, dashes and marker; see sim/styles.hpp.
  step::Status status = step::Status::ok;
  std::string message;
  double t = 0;  ///< The end of its last step, at or after the clock.
  step::Counts counts;
  step::Energy energy;
  std::vector<double> variables;
  std::vector<glm::vec3> positions;   ///< At the clock. NaN for an emitter's dormant particle.
  std::vector<glm::vec3> velocities;  ///< At the clock; empty unless Watch::arrows.
  std::vector<glm::vec3> forces;      ///< Net force at the end of the last step; likewise.
  Trace trace;
  std::vector<step::Warning> warnings;
  std::vector<std::string> sticking;  ///< The switches and cautions that hold its motion at the clock.
  bool finished = false;              ///< A `do` has stopped it.
  bool has_switches = false;
  std::vector<glm::vec3> markers;  ///< At the clock; see scene::drawn_markers.
  std::shared_ptr<const Shape>
      own_shape;  ///< If it has parameters of its own, which may move anchors and radii.
  std::shared_ptr<const physics::Model> model;
  std::shared_ptr<const step::LaneState>
      state;  ///< At `t`. Null in a scene too large to copy it for every frame.
};

/// A time just after t, so that a step which ends on t but for rounding counts as taken by then.
inline double just_after(double t) { return t + 1e-12 * std::abs(t); }

/// A command, as the plots' time axis shows it.
struct Mark {
  double t = 0;
  std::string text;
};

/// What to record beyond the results. None of it changes them.
struct Watch {
  std::optional<std::uint32_t> focus;  ///< By default the scene's view.focus.
  bool reference = false;              ///< Run the reference lane, and measure errors against it.
  bool arrows = false;

  bool operator==(const Watch&) const = default;
};

struct Frame {
  Setup setup;
  std::shared_ptr<const scene::Scene> scene;  ///< With the sliders' values and the tracers.
  std::shared_ptr<const Shape> shape;
  double clock = 0;
  double end = 0;  ///< The furthest the timeline reaches.
  std::vector<LaneFrame> lanes;
  std::optional<LaneFrame> reference;       ///< Of the first lane, and of those with the same parameters.
  std::vector<LaneFrame> other_references;  ///< One for each other set of parameters.
  std::optional<double> reference_unreliable_from;  ///< When two tight runs parted, as they do in chaos.
  std::vector<Mark> marks;
  std::optional<std::uint32_t> focus;  ///< None if the scene has no particle.
  std::optional<std::uint32_t> held;
  step::Scales scales;
  std::optional<double> heading_for;  ///< The time that a Runner has yet to reach, after a rerun or a seek.
  std::vector<step::LaneState>
      states;  ///< Each lane's exact state. A Runner adds them while its clock stands still.

  double start() const { return scene->start; }
  bool at_start() const { return clock <= start(); }
};

}  // namespace phasebox::sim
