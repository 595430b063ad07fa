#pragma once

// A typed expression as a function of the state. Given numbers, it has a value and a rate of change. Given
// intervals, it has bounds on both, which is how a lane knows what can happen within a step.

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "expr/instruction.hpp"
#include "expr/interval.hpp"
#include "physics/mobility.hpp"
#include "physics/particle_program.hpp"

namespace phasebox::physics {

using IndexPair = std::pair<std::uint32_t, std::uint32_t>;

/// The sums of one quantity that have been worked out at a state, each by its number and whether it is a
/// rate.
template <class Number>
using KnownSums = std::map<std::pair<std::size_t, bool>, Number>;

/// The unknowns and how fast they change: as numbers at one time, or as intervals over many.
template <class Number>
struct StateOf {
  StateOf(Number time, Number time_rate, std::span<const double> held)
      : t(time), pace(time_rate), variables(held) {}
  virtual ~StateOf() = default;

  virtual Number value(std::size_t index) const = 0;
  virtual Number rate(std::size_t index) const = 0;

  Number t;
  Number pace;                        ///< The rate of t itself.
  std::span<const double> variables;  ///< Only those that are not stepped are read from here.
  KnownSums<Number>* sums = nullptr;  ///< If given, it saves adding them up again for each row.
};

/// A state, heading in some direction. That may be empty if no rate is asked for.
struct Heading final : StateOf<double> {
  Heading(ode::ConstSpan state, ode::ConstSpan direction, double time, std::span<const double> held,
          double time_rate = 1)
      : StateOf(time, time_rate, held), u(state), du(direction) {}

  double value(std::size_t index) const override { return u[index]; }
  double rate(std::size_t index) const override { return du[index]; }

  ode::ConstSpan u;
  ode::ConstSpan du;
};

/// What an expression is evaluated for, row by row: just once, for particles, for pairs of points, or along a
/// row of unknowns.
struct Rows {
  std::vector<Batch> batches{{0, 1}};
  std::vector<IndexPair> pairs;  ///< In order. If there are any, a row is one of these.
  std::vector<Vec3> anchors;     ///< The fixed points of pairs, numbered on from the last particle.
  std::size_t elements = 0;      ///< Of a row of unknowns. If there are any, a row is a value of i.

  template <class Visit>
  void each(const Visit& visit) const {
    for (const Batch batch : batches) {
      for (std::uint32_t j = 0; j < batch.count; ++j) visit(batch.first + j);
    }
  }
};

class Quantity {
 public:
  /// The tree is the scope's. All that is passed by reference must outlive the quantity; so must `rows`,
  /// which only a function of a pair needs.
  Quantity(Scope& scope, const Model& model, const Mobility& mobility, const expr::Tree& tree,
           const Rows* rows = nullptr);

  /// Number is double or expr::Interval.
  template <class Number>
  Number value(const StateOf<Number>& state, std::uint32_t row = 0);
  template <class Number>
  Number rate(const StateOf<Number>& state, std::uint32_t row = 0);

  /// Its rate of change along the motion, as a quantity of its own; null if it has none. That leaves out the
  /// accelerations of particles, and of whatever switches itself, so that those forces can act on it.
  Quantity* derivative();

  bool reads_state() const { return reads_state_; }
  bool reads_velocity() const { return reads_velocity_; }  ///< Of a particle.
  bool reads_all_particles() const { return !sums_.empty(); }
  const std::vector<std::uint32_t>& named_particles() const { return named_particles_; }

  /// Its parts that are no polynomial, and so can have a feature far narrower than their operands' own.
  std::size_t curved_parts() const { return curved_.size(); }
  void bound_parts(const StateOf<expr::Interval>& state, std::uint32_t row, std::span<expr::Interval> out);
  /// Its value if one of those parts had the value given.
  double value_with(const StateOf<double>& state, std::uint32_t row, std::size_t part, double part_value);

  /// True if it has such parts, or the terms of its sums have.
  bool is_curved() const;
  bool has_corners() const { return has_corners_; }  ///< From min, max or abs.
  bool may_jump() const;
  void each_term(const std::function<void(Quantity& term, std::uint32_t row, std::size_t sum)>& visit);
  /// How much it changes, for each unit of a change this large in one term of a sum. The state must
  /// keep its sums.
  double gain(const StateOf<double>& state, std::uint32_t row, std::size_t sum, double change);

 private:
  struct Input {
    enum class Kind { number, variable, element, index, mass, side, time, unknown, own, apart, sum };

    Kind kind = Kind::number;
    bool is_rate = false;
    std::size_t index = 0;  ///< In u, in the variables or among the sums.
    double number = 0;      ///< For `apart`, which of its six names.
    const std::vector<double>* sides = nullptr;

    bool varies() const { return kind >= Kind::time; }  ///< Within a step.
  };

  struct Routine {
    expr::Listing listing;
    std::vector<Input> inputs;
    std::tuple<std::vector<double>, std::vector<expr::Interval>> values;
  };

  struct Sum {
    std::unique_ptr<Quantity> term;
    std::size_t aggregate;
  };

  Routine compile(const expr::Tree& tree);
  Input input_for(std::string_view name);
  template <class Number>
  Number read(const Input& input, const StateOf<Number>& state, std::uint32_t row);
  template <class Number>
  Number add_up(const Input& input, const StateOf<Number>& state);
  template <class Number>
  Number run(Routine& routine, const StateOf<Number>& state, std::uint32_t row,
             std::optional<std::pair<expr::Id, Number>> imposed = {});

  Scope& scope_;
  const Model& model_;
  const Mobility& mobility_;
  const Rows* rows_;
  expr::Tree tree_;
  std::vector<Sum> sums_;
  std::vector<std::uint32_t> named_particles_;
  bool reads_state_ = false;
  bool reads_velocity_ = false;
  bool has_corners_ = false;
  Routine value_;
  std::optional<Routine> rate_;  ///< Compiled when first wanted, as is the derivative.
  std::unique_ptr<Quantity> derivative_;
  bool derivative_sought_ = false;
  std::vector<expr::Id> curved_;
};

}  // namespace phasebox::physics
