#pragma once

// Finding where a typed force jumps, or has a pulse, within a step. Every method assumes that f is smooth
// from one end of its step to the other. lane_switches.cpp has what a lane does about it.

#include <functional>
#include <optional>
#include <string>

#include "ode/integrator.hpp"
#include "physics/switches.hpp"
#include "sim/curve.hpp"

namespace phasebox::sim {

class Jumps {
 public:
  /// A switch flips between two shares of a step.
  struct Flip {
    double before;
    double after;
    std::size_t which;
  };

  Jumps(physics::Dynamics& dynamics, std::size_t most_pairs)
      : dynamics_(dynamics), switches_(dynamics, most_pairs) {}

  physics::Switches& switches() { return switches_; }

  /// The first flip between two shares of a step, which may reach past 1. It is looked for at this many
  /// points, and then narrowed down until `precision` times its distance from `from`, or until `least`.
  std::optional<Flip> first_flip(const Curve& step, double from, double to, int samples, double precision,
                                 double least);

  /// The share of the straight way from (u, t) to a stage at which a switch first flips, if one does.
  std::optional<double> flip_towards(const ode::Vector& u, double t, const ode::Equation::Stage& stage);

  /// How many switches are on different sides at the two ends of a step.
  std::size_t count_flips(const ode::Vector& u0, double t0, const ode::Vector& u1, double t1);

  /// True if each switch that flips in the step ends within the default threshold for its size. The sizes
  /// grow.
  bool ends_near(const Curve& step, std::vector<double>& sizes);

  /// The first switch that the present slope would reach within this time.
  std::optional<Flip> ahead(const ode::Vector& u, double t, double reach);

  /// A switch within the time `reach` that the force pushes towards from both sides, as dry friction does.
  std::optional<std::size_t> sticking(const ode::Vector& u, double t, double reach);

  /// A jump in the step that the method cannot have felt: the first of two that cancel, or one that alone
  /// changes the state by more than `felt`.
  std::optional<Flip> missed_jump(const Curve& step, int samples, double felt);

  /// The share of the step at which f strays far from what the step's ends suggest. With `time_only` the
  /// state is held at the step's start, since on a stiff scene f is meaningless off the true path.
  std::optional<double> missed_pulse(const Curve& step, int samples, const ode::Tolerance& tolerance,
                                     bool time_only);

 private:
  /// Puts the state at a share of the way in probe_, and returns the time there.
  using Path = std::function<double(double share)>;

  Path along(const Curve& step);
  std::optional<std::size_t> flipped() const;
  std::optional<Flip> search(const Path& path, double from, double to, int samples, double precision,
                             double least);
  ode::Vector slope_at(const Path& path, double share);

  physics::Dynamics& dynamics_;
  physics::Switches switches_;
  std::vector<double> first_, values_;
  ode::Vector probe_, slope_;
};

}  // namespace phasebox::sim
