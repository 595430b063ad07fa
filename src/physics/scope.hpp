#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "expr/grammar.hpp"
#include "physics/points.hpp"
#include "scene/names.hpp"
#include "scene/variables.hpp"

namespace phasebox::physics {

/// What a particle's own values are called: its six coordinates, then its mass.
constexpr std::array<std::string_view, 7> own_names{"x", "y", "z", "vx", "vy", "vz", "m"};

/// What the six differences between a pair's two points are called. No author can spell these.
constexpr std::array<std::string_view, 6> apart_names{"@x", "@y", "@z", "@vx", "@vy", "@vz"};

/// For each switch, the side that it is held on: one, or one for each row. See typed_slopes.hpp.
using Sides = std::deque<std::vector<double>>;
inline std::string side_name(std::size_t index) { return '$' + std::to_string(index); }

class Aggregates;
struct Mobility;

/// What a name in an expression stands for.
struct Source {
  enum class Kind {
    time,
    step,
    parameter,
    variable,
    own,
    particle,
    aggregate,
    apart,
    side,
    earlier,
    index,
    neighbour
  };

  Kind kind = Kind::time;
  std::uint32_t index = 0;  ///< Of a parameter, a variable's slot, a named particle, an aggregate or a side.
  std::size_t part = 0;     ///< Which of `own_names`, for a particle; 3 for a variable's velocity.

  /// A neighbour such as u[i+2] has the slot that it would at i = 0.
  Source at(std::size_t i) const {
    return kind == Kind::neighbour ? Source{Kind::variable, index + static_cast<std::uint32_t>(i), part}
                                   : *this;
  }

  bool is_velocity() const { return part >= 3 && part < 6; }
};

/// The values behind the names in live expressions. Load a state into it, then evaluate what it compiled.
class Scope {
 public:
  /// A particle's x, y, z, vx, vy and vz.
  using Coordinates = std::array<double, 6>;

  /// The scene must outlive the scope.
  explicit Scope(const scene::Scene& scene);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// The tree of one of the scene's expressions, with the parameters' values put in and a name for each sum
  /// and mean. The scope notes what it reads. Throws expr::Error.
  expr::Tree parse(std::string_view text) { return adopt(as_typed(text)); }
  /// Its first half: only the formulas are written out.
  expr::Tree as_typed(std::string_view text) const {
    return expr::parse(text, vocabulary_, expr::in_assignments);
  }
  const expr::Vocabulary& vocabulary() const { return vocabulary_; }
  expr::Tree adopt(const expr::Tree& parsed);
  /// Over each i below `count`. The term may reach past the ends of rows.
  expr::Tree sum_over_row(const expr::Tree& term, std::size_t count);

  /// For trees that come from parse(), or are derived from those.
  expr::Expression compile(std::span<const expr::Tree> trees);
  expr::Expression compile(const expr::Tree& tree) { return compile(std::span(&tree, 1)); }
  expr::Expression compile(std::string_view text) { return compile(parse(text)); }

  std::optional<Source> source_of(std::string_view name) const;

  /// Of each of its names.
  std::vector<Source> sources_of(const expr::Tree& tree) const;

  /// Where a name's value is kept, or null.
  double* resolve(std::string_view name);

  /// `v` may be empty if no expression reads a velocity. Set the variables and dt first, for the sums.
  void load(const ConstPoints& x, const ConstPoints& v, double time, const Mobility& mobility) {
    t = time;
    if (!named.empty() || aggregates_) [[unlikely]]
      load_particles(x, v, mobility);
  }
  /// After a load with no velocities: catches up with a change to one particle, or to a variable's slot,
  /// without going over all the rest. The first call after the load names none.
  void follow(const std::optional<Source>& changed, ConstPoints x, const Mobility& mobility);
  void load_own(const Vec3& position, const Vec3& velocity, double mass);
  void load_variables(std::span<const double> values);
  std::span<const double> variables() const { return variables_; }  ///< By slot.
  std::span<double> variables() { return variables_; }

  /// Notes the values that are loaded, for pre(NAME).
  void remember();

  void read_sides_from(Sides& sides) { sides_ = &sides; }
  const Sides& sides() const { return *sides_; }

  /// Null unless some expression has a sum or a mean.
  Aggregates* aggregates() const { return aggregates_.get(); }

  bool reads_time() const { return reads_time_; }
  bool reads_variables() const { return reads_variables_; }
  bool reads_velocities() const { return reads_velocities_; }

  double t = 0;
  double dt = 0;
  std::map<std::uint32_t, Coordinates> named;  ///< The particles that expressions mention, by index.

 private:
  void load_particles(ConstPoints x, ConstPoints v, const Mobility& mobility);
  expr::Tree with_parameters(const expr::Tree& tree);
  expr::Tree aggregate(std::string_view function, std::span<const expr::Tree> values);

  const scene::Scene& scene_;
  expr::Vocabulary vocabulary_;
  std::unique_ptr<Aggregates> aggregates_;
  mutable std::optional<scene::Names> particle_names_;  ///< Built when the first particle is named.
  Sides* sides_ = nullptr;
  std::map<std::string, double, std::less<>> earlier_;
  std::vector<double> parameters_;
  std::vector<double> variables_;
  std::array<double, own_names.size()> own_{0, 0, 0, 0, 0, 0, 1};
  bool reads_time_ = false;
  bool reads_variables_ = false;
  bool reads_velocities_ = false;
};

/// Three expressions, for x, y and z.
class VectorExpression {
 public:
  VectorExpression(Scope& scope, const std::array<expr::Tree, 3>& parts) : parts_(scope.compile(parts)) {}
  VectorExpression(Scope& scope, const scene::VectorExpression& text)
      : VectorExpression(scope,
                         std::array{scope.parse(text[0]), scope.parse(text[1]), scope.parse(text[2])}) {}

  Vec3 operator()() const {
    std::array<double, 3> values{};
    parts_(values);
    return {values[0], values[1], values[2]};
  }

 private:
  expr::Expression parts_;
};

}  // namespace phasebox::physics
