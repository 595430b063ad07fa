#pragma once

// How large each unknown is, in whatever units its author chose: the largest that it has been, or at first
// that of its like. An error in it is measured against that, and so is its rounding.

#include <memory>

#include "integrators/method.hpp"
#include "physics/dynamics.hpp"
#include "step/lane_state.hpp"
#include "step/scales.hpp"

namespace phasebox::step {

class Sizes {
 public:
  /// All must outlive it. It keeps the state's sizes, if the lane has a use for them.
  Sizes(physics::Dynamics& dynamics, LaneState& state, const scene::Lane& settings,
        const integrators::Method& method);

  /// Call when the state has changed.
  void follow() {
    if (!initial_.empty()) update();
  }

  /// Its absolute part goes on following the state, unless the lane has one of its own.
  ode::Tolerance tolerance() const;

  /// The error that one step may make in an unknown.
  double allowed_error(std::size_t i) const;

  /// The error of a quantity over a step, in units of the tolerance. It is measured against the level that
  /// the quantity names, as x < 1e-9 does, however large the unknowns once were.
  double error_of(physics::Quantity& quantity, std::uint32_t row, const physics::Heading& end,
                  double edge = 0) const;

  /// How far the rounding of the state could move a quantity that is near this edge.
  double rounding(physics::Quantity& quantity, std::uint32_t row, const physics::StateOf<double>& at,
                  double edge = 0) const;

  /// About the largest that a quantity gets, going by the sizes of the unknowns; 0 if it reads none.
  double size_of(physics::Quantity& quantity) const;

  const Scales& scales();

  const double least_bounce;  ///< See tolerances.hpp.

 private:
  /// How an unknown behaves near zero.
  enum class Kind : std::uint8_t {
    plain,
    decaying,  ///< Its rate is itself times something, so it keeps all its digits however small it gets.
    regrowing  ///< And that something can be positive, as a population's can, so it may come back from any
               ///< depth.
  };

  struct Rounded;

  double level_of(physics::Quantity& quantity, std::uint32_t row, double edge) const;
  double noise(physics::Quantity& quantity, std::uint32_t row, const physics::StateOf<double>& at) const;
  void size_particles();
  void size_variables();
  void classify();
  void update();

  physics::Dynamics& dynamics_;
  LaneState& state_;
  const scene::Lane& settings_;
  bool controls_error_;
  double rounded_off_;  ///< The share of an unknown that may be rounding.
  std::optional<Scales> scales_;
  std::vector<double> initial_;       ///< 0 where there is nothing to go by.
  std::vector<std::size_t> guessed_;  ///< The unknowns that start at zero, and are sized by their rates.
  std::vector<Kind> kinds_;
  std::shared_ptr<std::vector<double>> units_ = std::make_shared<std::vector<double>>();
};

}  // namespace phasebox::step
