#pragma once

#include "expr/interval.hpp"
#include "physics/contacts/report.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::step {

/// The way through a step, at shares s of it from 0 to 1. It is the cubic that has the state and the slope of
/// both ends (Hermite's), but a particle that bounced within the step flies straight from bounce to bounce.
class Curve {
 public:
  /// All but the impacts, which are in time order, must outlive it.
  Curve(const physics::Model& of, const ode::Vector& start, const physics::Slope& start_slope,
        const ode::Vector& end, const physics::Slope& end_slope, double time, double length,
        std::span<const physics::Impact> impacts = {});

  void at(double s, ode::Vector& out) const;

  /// One unknown, and its rate: at a share, or bounds on them between two.
  double value(std::size_t i, double s) const;
  double rate(std::size_t i, double s) const;
  expr::Interval value(std::size_t i, double from, double to) const;
  expr::Interval rate(std::size_t i, double from, double to) const;

  double time(double s) const { return t + s * h; }

  const physics::Model& model;
  const ode::Vector& u0;
  const physics::Slope& f0;
  const ode::Vector& u1;
  const physics::Slope& f1;
  double t;
  double h;

 private:
  /// One coordinate of a bounce.
  struct Corner {
    std::size_t index;
    double s;
    double value;
  };

  std::span<const Corner> corners_of(std::size_t i) const;
  std::pair<Corner, Corner> flight(std::span<const Corner> corners, double s) const;

  std::vector<Corner> corners_;  ///< By their positions' indices in u, then by time.
};

}  // namespace phasebox::step
