#pragma once

// How a scene is shown. Nothing here changes a result.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "scene/drawing.hpp"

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

/// A symmetric axis is logarithmic on both sides of 0, and linear near it.
enum class Scaling { linear, logarithmic, symmetric };

struct Interval {
  double low = 0;
  double high = 1;

  bool operator==(const Interval&) const = default;
};

/// What is left open, the plot decides.
struct Axis {
  std::optional<Scaling> scaling;
  std::optional<Interval> range;

  bool operator==(const Axis&) const = default;
};

struct Axes {
  Axis x;
  Axis y;
  std::string coordinate;  ///< What a plot of motion follows: "x", "y", "z" or a variable.

  bool operator==(const Axes&) const = default;
};

struct View {
  std::optional<Vec3> center;   ///< By default the camera fits the scene.
  std::optional<double> width;  ///< The least that is seen across, in the scene's units.
  std::optional<double> height;
  bool stretch = false;  ///< The width and the height both fill the picture, each at its own scale.
  bool orbit = false;    ///< A 3-D camera, turned by yaw and pitch, in degrees.
  double yaw = 30;
  double pitch = 20;
  bool perspective = true;
  bool shadows = true;
  ClothLook cloth = ClothLook::lane;
  Layout layout = Layout::overlay;
  std::vector<std::string> plots;  ///< Built-in plots or [[plot]]s by name, left to right.
  std::string main;                ///< The plot that has the large place, while the scene has a pane.
  std::string focus;               ///< The particle that plots follow; by default the first that moves.
  std::map<std::string, Axes, std::less<>> axes;  ///< By the plot's name.
  std::string
      metric;  ///< The plot whose present value the cards show; by default the energy, if there is any.
  std::string time_unit = "s";
  std::string length_unit;
  double speed = 1;
  bool speed_chosen = false;            ///< Until it is, the window looks for a speed that suits the scene.
  std::optional<double> trail_seconds;  ///< By default the whole run.
  std::optional<double> pause_at;
  std::optional<SliderEffect> sliders;  ///< By default the whole run, if a rerun is quick.
  bool trails = true;
  bool step_dots = true;
  bool rejected = true;
  bool inset = true;  ///< Of the latest landing on a caution or a wall.
  bool velocities = false;
  bool forces = false;
  bool grid = true;
  bool reference = false;
  bool equal_cost = false;
  bool landscape = false;   ///< Contours of the focus particle's energy.
  bool nullclines = false;  ///< On a phase plane, with the equilibria.
  bool rectangles = false;  ///< In a flow, the area that each step adds to y.
  LabPanel panel = LabPanel::none;
  std::vector<Drawing> drawings;
  std::vector<Vec3> curves;  ///< Where the window starts more solutions, in a flow or on a phase plane.

  bool operator==(const View&) const = default;
};

/// One run for each of some values of a slider.
struct Over {
  std::string name;
  double from = 0;
  double to = 1;
  int count = 100;
  bool logarithmic = false;
  double until = 0;             ///< Where each run ends.
  std::optional<double> after;  ///< Only later crossings count.

  bool operator==(const Over&) const = default;
};

struct Plot {
  std::string name;
  std::vector<std::string> expressions;  ///< A curve each; never empty.
  std::string x = "t";
  std::string at;           ///< A caution. If given, there is a point at each of its crossings, and no curve.
  bool histogram = false;   ///< The expressions are of each particle, and their values are counted.
  std::optional<int> bins;  ///< Of a histogram; by default they suit the number of particles.
  Axes axes;
  std::vector<std::string> labels;  ///< Words for each expression, or none.
  std::string x_label;
  std::optional<Over> over;  ///< What stands across, in place of x.

  const std::string& label(std::size_t curve) const { return (labels.empty() ? expressions : labels)[curve]; }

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
