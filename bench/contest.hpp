#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::bench {

class Contestant {
 public:
  virtual ~Contestant() = default;

  /// Takes this many more steps, and returns the seconds they took.
  virtual double timed_steps(int steps);
  virtual std::vector<Vec3> positions() = 0;
  virtual std::string version() const { return {}; }

 protected:
  virtual void step() {}
};

enum class Threads { one, all };

/// An ordinary lane, with its ledger, as `simulate` and the window run it.
std::unique_ptr<Contestant> phasebox_lane(const scene::Scene& scene, Threads threads = Threads::all);

// The peers take scenes that are spelled out.
std::unique_ptr<Contestant> odeint_rk4(const scene::Scene& scene);
std::unique_ptr<Contestant> odeint_lorenz(const scene::Scene& scene);
std::unique_ptr<Contestant> odeint_heat(const scene::Scene& scene);
std::unique_ptr<Contestant> eigen_baraff_witkin(const scene::Scene& scene);
std::unique_ptr<Contestant> bullet_cloth(const scene::Scene& scene);

/// Box2D is tuned for bodies about a metre across, so lengths are multiplied by `scale`.
std::unique_ptr<Contestant> box2d_discs(const scene::Scene& scene, double scale);

// These are null if their program is not installed.
std::unique_ptr<Contestant> lammps_verlet(const scene::Scene& scene);
std::unique_ptr<Contestant> lammps_lennard_jones(const scene::Scene& scene);
std::unique_ptr<Contestant> rebound_leapfrog(const scene::Scene& scene, double constant, double softening);
std::unique_ptr<Contestant> xppaut_rk4(const scene::Scene& scene);
std::unique_ptr<Contestant> page_lane(const std::string& text);

struct Rules {
  int rounds = 5;
  int steps = 10;             ///< In a round.
  int steps_to_compare = 10;  ///< Taken first, untimed; then the positions are compared.
  double agreeing_share = 1;  ///< Of the particles. The rest may differ by any amount.
};

/// Prints a row: Phasebox on one thread, the peer on one, their ratio, and Phasebox on all cores. The three
/// take turns, so that whatever else the machine is doing falls on all. Throws if the results differ by more
/// than `tolerance` times the furthest that any particle moved, since the times would then mean nothing.
void race(std::string_view work, const scene::Scene& scene, std::string_view peer_name,
          const std::unique_ptr<Contestant>& peer, const Rules& rules, double tolerance);

/// Prints how many times as long a step of the large scene takes, on one thread and on all cores.
void growth(std::string_view work, const scene::Scene& small, const scene::Scene& large, int steps);

/// The seconds that a step of each takes, in the median round.
std::vector<double> median_steps(const std::vector<Contestant*>& contestants, const Rules& rules);

std::string duration(double seconds);

}  // namespace phasebox::bench
