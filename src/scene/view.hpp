#pragma once

// How a scene is shown. Nothing here changes a result.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/vec3.hpp"

namespace phasebox::scene {

/// 0xRRGGBB, written "#rrggbb".
using Color = std::uint32_t;

enum class Layout { overlay, split };

/// What a slider changes: the run is computed again from its start, or goes on from where it is.
enum class SliderEffect { whole_run, from_now };

/// A grid in a 3-D view: a surface coloured in one of three ways, or its bare springs.
enum class ClothLook { lane, strain, speed, springs };

/// What opens beside the scene: the step inspector, on the method or on the Taylor series, or the method
/// editor.
enum class LabPanel { none, step, taylor, method };

struct View {
  std::optional<Vec3> center;   ///< By default the camera fits the scene.
  std::optional<double> width;  ///< The least that is seen across, in the scene's units.
  std::optional<double> height;
  bool orbit = false;  ///< A 3-D camera, turned by yaw and pitch, in degrees.
  double yaw = 30;
  double pitch = 20;
  bool perspective = true;
  bool shadows = true;
  ClothLook cloth = ClothLook::lane;
  Layout layout = Layout::overlay;
  std::vector<std::string> plots;  ///< Built-in plots or [[plot]]s by name, left to right.
  std::string focus;               ///< The particle that plots follow; by default the first that moves.
  double speed = 1;
  std::optional<double> trail_seconds;  ///< By default the whole run.
  std::optional<double> pause_at;
  std::optional<SliderEffect> sliders;  ///< By default the whole run, if a rerun is quick.
  bool trails = true;
  bool step_dots = true;
  bool rejected = true;
  bool velocities = false;
  bool forces = false;
  bool grid = true;
  bool reference = false;
  bool equal_cost = false;
  bool landscape = false;   ///< Contours of the focus particle's energy.
  bool rectangles = false;  ///< In a flow, the area that each step adds to y.
  LabPanel panel = LabPanel::none;

  bool operator==(const View&) const = default;
};

struct Plot {
  std::string name;
  std::string expression;
  bool logarithmic = false;

  bool operator==(const Plot&) const = default;
};

/// A drawing that nothing collides with: a line through the points, a filled shape, or a text at the first.
struct Scenery {
  std::vector<Vec3> points;
  bool filled = false;
  std::string text;
  std::optional<Color> color;

  bool operator==(const Scenery&) const = default;
};

}  // namespace phasebox::scene
