#pragma once

// A scene as plain data, with every number already worked out for one setting of the parameters. Only live
// expressions, which change with the state, are still text. A Scene that came from a Document is valid.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "expr/vocabulary.hpp"
#include "scene/lists.hpp"
#include "scene/view.hpp"

namespace phasebox::scene {

/// A live expression for each of x, y and z; "0" where the file gave only two.
using VectorExpression = std::array<std::string, 3>;

struct Parameter {
  std::string name;
  double value = 0;
  double min = 0;
  double max = 1;
  std::string label;  ///< Shown on the slider in place of the name.
  bool logarithmic = false;
  bool whole = false;  ///< It counts something.

  bool operator==(const Parameter&) const = default;
};

/// Values for some of the parameters, by name.
using ParameterValues = std::map<std::string, double, std::less<>>;

enum class Precision { full, single };

enum class ContactMode { naive, caution, swept };

/// How a lane holds rods and wires.
enum class ConstraintMode { project, multiplier, baumgarte, penalty };

struct Track;

/// One lane, with the defaults of [simulation] and [contacts] filled in.
struct Lane {
  static constexpr int until_converged = -1;

  std::string method = "rk4";
  std::string label;  ///< Empty unless the author gave one.
  double dt = 0.01;
  double tolerance = 1e-6;
  bool cautions = true;
  int corrections = 1;  ///< Or until_converged.
  ContactMode contacts = ContactMode::caution;
  bool mystery = false;    ///< The window hides the method until it is revealed.
  std::uint32_t lock = 0;  ///< A hash of the word that reveals a mystery; 0 if it has none.
  Precision precision = Precision::full;
  ParameterValues parameters;  ///< Its own, in place of the scene's. It then runs a scene of its own.
  std::optional<double> absolute_tolerance;  ///< By default it follows the size of each unknown.
  std::optional<double> max_step;            ///< Of an adaptive method.
  std::optional<bool> switches;  ///< Steps land wherever a typed force jumps; by default, adaptive ones.
  ConstraintMode constraints = ConstraintMode::project;
  double feedback = 10;                ///< Baumgarte's rate.
  double penalty = 1e4;                ///< The stiffness of the springs that stand for constraints.
  int iterations = 1;                  ///< Sweeps in a position-based step.
  std::shared_ptr<const Track> track;  ///< Not in files: a table that it follows in place of its method.

  bool operator==(const Lane&) const = default;
};

struct World {
  Vec3 gravity{0};
  double drag = 0;

  bool operator==(const World&) const = default;
};

struct Particle {
  std::string name;
  Vec3 position{0};
  Vec3 velocity{0};
  double mass = 1;
  double radius = 0.05;
  bool fixed = false;
  std::optional<Color> color;
  std::optional<VectorExpression> exact_position;  ///< Of t and the parameters.
  std::optional<VectorExpression> exact_velocity;
  std::optional<VectorExpression> path;  ///< Of t and the parameters. It is then `fixed` too, to all forces.

  bool operator==(const Particle&) const = default;
};

/// A particle, by its index among all of the scene's, or else a fixed point.
struct End {
  std::optional<std::uint32_t> particle;
  Vec3 point{0};

  bool operator==(const End&) const = default;
};

struct Spring {
  End from;
  End to;
  double stiffness = 0;
  std::optional<double> rest_length;  ///< By default the starting distance.
  double damping = 0;
  std::optional<std::string> potential;  ///< Of the length r, in place of the stiffness.

  bool operator==(const Spring&) const = default;
};

struct Force {
  std::optional<std::vector<std::uint32_t>> on;  ///< By default every particle.
  VectorExpression value;
  std::optional<std::string> potential;

  bool operator==(const Force&) const = default;
};

/// A variable's many elements, each with its own start.
struct Row {
  expr::RowShape shape;
  std::vector<double> values;
  std::vector<double> velocities;
  std::vector<double> places;  ///< On the picture's axis.

  bool operator==(const Row&) const = default;
};

struct Variable {
  std::string name;
  double value = 0;
  double velocity = 0;
  std::optional<std::string> rate;  ///< It has this, an acceleration, or neither.
  std::optional<std::string> acceleration;
  std::optional<std::string> exact_value;  ///< Of t and the parameters.
  std::optional<std::string> exact_velocity;
  bool before_particles = false;  ///< In the file, whose order a method that takes turns follows.
  int curve = 0;                  ///< Not 0 in the copies that add_curve makes, as with rules and cautions.
  std::optional<Row> row;

  bool stepped() const { return rate || acceleration; }
  std::size_t size() const { return row ? row->shape.count : 1; }
  std::string name_of(std::size_t i) const { return row ? name + '[' + std::to_string(i) + ']' : name; }

  /// The middle one, which stands for a row where only one number can be shown.
  std::size_t shown_element() const { return size() / 2; }
  std::string shown_name() const { return name_of(shown_element()); }

  bool operator==(const Variable&) const = default;
};

struct Rule {
  std::optional<std::string> when;
  std::vector<std::string> assignments;
  int curve = 0;

  bool operator==(const Rule&) const = default;
};

enum class Direction { both, rising, falling };

/// That of a caution made in the window, whose trials are there to be seen.
constexpr double first_threshold = 1e-3;

struct Caution {
  std::string name;
  std::string expression;
  std::optional<double> threshold;  ///< Without one, steps land on the crossing itself.
  Direction direction = Direction::both;
  std::optional<int> samples;  ///< Without them, no crossing is missed.
  std::vector<std::string> assignments;
  int curve = 0;
  bool at_start = true;

  bool operator==(const Caution&) const = default;
};

struct Contacts {
  ContactMode mode = ContactMode::caution;
  double threshold = 1e-4;
  bool particles = false;
  double restitution = 1;
  double friction = 0;
  bool threshold_given = false;  ///< Otherwise it goes by the scene's size.

  bool operator==(const Contacts&) const = default;
};

/// A segment from `from` to `to`; or, with a normal, the half-space behind the point `from`; or, with a
/// radius, the ball around it.
struct Wall {
  std::string name;
  Vec3 from{0};
  Vec3 to{0};
  std::optional<Vec3> normal;  ///< Of length 1, pointing to the free side.
  double thickness = 0;        ///< A segment's whole width.
  double restitution = 1;
  double friction = 0;
  std::optional<double> radius;
  bool inside = false;                     ///< The ball is hollow, and particles stay in it.
  std::optional<VectorExpression> motion;  ///< Of t and the parameters, added to its place.

  bool operator==(const Wall&) const = default;
};

/// Where one of a generator's particles starts, in place of where the generator would put it.
struct Start {
  Vec3 position{0};
  Vec3 velocity{0};

  bool operator==(const Start&) const = default;
};

enum class Pin { none, first, corners, first_row };

struct Grid {
  std::string name;
  std::array<std::uint32_t, 2> count{1, 1};
  Vec3 origin{0};
  Vec3 across{0.1, 0, 0};
  Vec3 down{0, -0.1, 0};
  Vec3 velocity{0};
  double mass = 1;
  double radius = 0.05;
  double stiffness = 0;
  double damping = 0;
  double bending = 0;  ///< The stiffness of springs to second neighbours.
  bool rods = false;   ///< Rods, not springs, join neighbours along the rows and columns.
  bool shear = true;
  Pin pin = Pin::none;
  std::vector<std::size_t> pinned;  ///< Fixed besides those of `pin`: j count[0] + i for each, in order.
  std::optional<Color> color;
  std::vector<Start> state;  ///< Empty, or one a particle. The springs' rest lengths do not change with it.

  std::optional<std::string> potential;  ///< Of each spring's length r, in place of the stiffness.

  bool operator==(const Grid&) const = default;
};

struct Cloud {
  std::string name;
  std::uint32_t count = 0;
  Vec3 min{0};
  Vec3 max{0};
  bool planar = true;
  double speed = 0;
  double mass = 1;
  double radius = 0.05;
  std::uint64_t seed = 1;
  std::optional<Color> color;
  std::vector<Start> state;  ///< Empty, or one a particle.

  bool operator==(const Cloud&) const = default;
};

/// A fountain. Its `count` particles are reused in turn, and lie dormant between lives.
struct Emitter {
  std::string name;
  Vec3 position{0};
  Vec3 velocity{0};
  double spread = 0;  ///< The largest turn of the velocity, in radians, about z.
  double rate = 10;   ///< Particles a second.
  double lifetime = 1;
  std::uint32_t count = 11;  ///< Worked out: ceil(rate * lifetime) + 1.
  double mass = 1;
  double radius = 0.05;
  std::uint64_t seed = 1;
  std::optional<Color> color;

  bool operator==(const Emitter&) const = default;
};

struct TypedMethod {
  std::string name;
  std::vector<std::string> step;
  std::vector<std::string> start;  ///< Lines that run before the first step.

  bool operator==(const TypedMethod&) const = default;
};

struct Tableau {
  std::string name;
  std::vector<std::vector<double>> a;
  std::vector<double> b;

  bool operator==(const Tableau&) const = default;
};

/// One stop of a lesson. What it leaves out is as the scene has it.
struct Slide {
  std::string title;
  std::string text;
  std::string question;
  std::string answer;
  std::vector<std::string> choices;
  std::optional<std::size_t> correct;  ///< Among the choices, from 0.
  std::optional<double> ask_at;        ///< The run waits here until the answer is shown.
  bool hints = false;                  ///< An open question hides nothing.
  std::string scene;        ///< Another one to show; the slide is then read anew. See sim/lecture.hpp.
  int line = 0;             ///< Of such a slide.
  std::vector<Lane> lanes;  ///< The scene's or the slide's own, with the slide's dt.
  ParameterValues parameters;
  View view;                                        ///< The scene's, with the slide's changes.
  std::optional<std::vector<std::string>> sliders;  ///< Parameters, "dt", "tolerance" or cautions, by name.
  std::optional<double> pause_at;

  bool operator==(const Slide&) const = default;
};

struct Kinds;

/// Particles are numbered through `particles`, then the grids, the clouds and the emitters.
struct Scene {
  const Kinds* kinds = nullptr;  ///< What it was read with.
  std::string title;
  std::string about;
  std::string try_this;  ///< The key `try`: something for the student to do.
  std::string topic;     ///< Its shelf in the gallery.
  std::string next;      ///< The scene or the lesson that follows.
  std::vector<Parameter> parameters;
  std::vector<expr::Definition> formulas;
  Lane simulation;          ///< What a new lane starts from.
  std::vector<Lane> lanes;  ///< Never empty.
  World world;
  bool tracers = false;  ///< The particles are first order: they have no velocities of their own.
  std::vector<Particle> particles;
  std::vector<Spring> springs;
  std::vector<Force> forces;
  std::vector<Variable> variables;
  std::optional<std::string> energy;  ///< A live expression, added to the potential energy.
  double start = 0;                   ///< The first time.
  std::optional<double> reverse_at;   ///< When every velocity is turned round.
  std::vector<Rule> rules;
  std::vector<Caution> cautions;
  Contacts contacts;
  std::vector<Wall> walls;
  std::vector<Grid> grids;
  std::vector<Cloud> clouds;
  std::vector<Emitter> emitters;
  Lists others;  ///< Of the kinds that only their own files know. See all() in schema.hpp.
  std::vector<TypedMethod> methods;
  std::vector<Tableau> tableaus;
  View view;
  std::vector<Plot> plots;
  std::vector<Scenery> scenery;
  std::vector<Slide> slides;

  bool operator==(const Scene&) const = default;
};

}  // namespace phasebox::scene
