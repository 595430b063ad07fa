#pragma once

// A scene's variables, as the engine and the window count them. One with a rate or an acceleration is
// *stepped*: the lane's method moves it with the particles. Any other changes only by assignment.

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

/// A number that a lane keeps and that expressions can name.
struct Slot {
  std::string name;  ///< "theta", "theta.v" or "u[7]".
  double start = 0;
  std::size_t variable = 0;
  bool is_velocity = false;
};

/// The variables in order, with a slot for each element of a row. After them come the velocities of those
/// that have an acceleration.
std::vector<Slot> slots_of(const Scene& scene);

/// What each slot starts with.
std::vector<double> starting_values(const Scene& scene);

/// The slot of a variable or its velocity, or of a row's first element.
std::size_t first_slot(const Scene& scene, std::size_t variable, bool is_velocity = false);

/// A neighbour such as u[i-1] has none.
std::optional<std::size_t> find_slot(const Scene& scene, std::string_view name);

/// The slots that a method steps, in the file's order, each velocity just after its variable.
struct Unknown {
  std::string name;
  std::size_t slot = 0;
};
std::vector<Unknown> unknowns(const Scene& scene);

bool has_stepped_row(const Scene& scene);

/// The first variable with a rate, or null.
const Variable* first_with_rate(const Scene& scene);

/// True if something is stepped, and nothing has an acceleration.
bool is_first_order(const Scene& scene);

/// Why turning the velocities round would not run the scene backwards; nothing if it has velocities for all.
std::optional<std::string> why_not_reversible(const Scene& scene);

/// What plots follow in place of a particle when there is none: the first three stepped variables, by index.
std::vector<std::size_t> focus_variables(const Scene& scene);

/// What the three components of the focus are called: x, y and z for a particle, else those variables' names.
std::vector<std::string> focus_names(const Scene& scene);

/// A point that is drawn in every lane, and has no physics.
struct Marker {
  /// Where its line starts: at another marker, or else at a fixed point.
  struct Origin {
    std::string marker;
    Vec3 point{0};

    bool operator==(const Origin&) const = default;
  };

  std::string name;
  VectorExpression position{"0", "0", "0"};
  std::optional<Origin> from;
  std::optional<Color> color;
  bool trail = true;
  bool filled = false;  ///< The shape that its line and the lines before it enclose.

  bool operator==(const Marker&) const = default;
};

/// With no particles, markers or rows, the stage is the space of the unknowns themselves. These are the names
/// of its axes: the first three variables; with only one, it and its velocity, or t and it. Empty for any
/// other scene.
std::vector<std::string> phase_axes(const Scene& scene);

/// True if the stage is the plane of exactly two unknowns, so that a point on it is a whole state.
bool is_phase_plane(const Scene& scene);

/// True if a point of the stage starts one more solution, as on a phase plane or in a flow.
inline bool takes_curves(const Scene& scene) { return scene.tracers || is_phase_plane(scene); }

/// The velocity of each point of the stage, as live expressions: in a flow, on a phase plane, or where a lone
/// unknown is drawn against t. Any other scene's has no axes.
struct StageField {
  std::vector<std::string> axes;
  std::vector<std::string> rates;     ///< One for each axis.
  std::optional<std::string> energy;  ///< Of a point.
};

StageField stage_field(const Scene& scene);

/// The author's markers, or in phase space one for each curve.
std::vector<Marker> drawn_markers(const Scene& scene);

/// The one of those that stands for a lane, as the focus particle would: the first curve, or the last of the
/// author's that has a trail, which is the far end of a linkage.
std::optional<std::size_t> leading_marker(const Scene& scene);

/// Starts one more solution from a point of the phase plane, as a copy of the variables, rules and cautions.
void add_curve(Scene& scene, const Vec3& start);

}  // namespace phasebox::scene
