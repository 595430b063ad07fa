#pragma once

#include <memory>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::bench {

class Contestant {
 public:
  virtual ~Contestant() = default;

  /// Takes this many more steps, and returns the seconds they took.
  virtual double timed_steps(int steps);
  virtual std::vector<Vec3> positions() = 0;

 protected:
  virtual void step() {}
};

/// An ordinary lane, with its ledger, as `simulate` and the window run it.
std::unique_ptr<Contestant> phasebox_lane(const scene::Scene& scene);

// The peers take scenes that are spelled out.
std::unique_ptr<Contestant> odeint_rk4(const scene::Scene& scene);
std::unique_ptr<Contestant> eigen_linearized_euler(const scene::Scene& scene);
std::unique_ptr<Contestant> box2d_discs(const scene::Scene& scene);

/// Null if LAMMPS or MPI is not installed.
std::unique_ptr<Contestant> lammps_verlet(const scene::Scene& scene);

struct Rules {
  int rounds = 5;
  int steps = 10;             ///< In a round.
  int steps_to_compare = 10;  ///< Taken first, untimed; then the positions are compared.
  double agreeing_share = 1;  ///< Of the particles. The rest may differ by any amount.
};

struct Result {
  double ours = 0;  ///< Seconds a step, in the median round.
  double theirs = 0;
  double difference = 0;  ///< In position, as a share of the furthest that any particle moved.
};

/// The two take turns, so that whatever else the machine is doing falls on both.
Result contest(Contestant& ours, Contestant& theirs, const Rules& rules);

}  // namespace phasebox::bench
