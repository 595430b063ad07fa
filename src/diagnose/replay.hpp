#pragma once

// Running a guess at someone's program: a plain loop round a method, with none of a lane's events.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/progress.hpp"
#include "diagnose/clock.hpp"
#include "diagnose/habits.hpp"
#include "diagnose/recipe.hpp"
#include "integrators/method.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::diagnose {

/// A scene's equations, shared by the replays of one thread.
class Equations {
 public:
  explicit Equations(scene::Scene scene);

  const std::shared_ptr<const physics::Model>& model() const { return model_; }
  physics::Dynamics& for_method(const integrators::Method& method);

 private:
  std::shared_ptr<const physics::Model> model_;
  physics::Support no_contacts_;
  std::vector<std::pair<physics::Enforcement, std::unique_ptr<physics::Dynamics>>> dynamics_;
};

/// A right program has only the first three members.
struct Program {
  const integrators::Method* method = nullptr;
  std::shared_ptr<Equations> equations;
  std::size_t stride = 1;  ///< Steps from one row to the next.

  std::optional<Recipe> recipe{};  ///< In place of the method's own lines.
  Habit habit = Habit::none;
  std::vector<std::pair<std::size_t, double>>
      start{};                   ///< Entries of the first state that are not the scene's.
  double pace = 1;               ///< Its h over the one that the times show.
  bool clock_keeps_pace = true;  ///< If not, its force sees the times as printed.
  int shift = 0;                 ///< A row shows the state of this many steps later.
  double stagger = 0;  ///< Its velocities are this many steps ahead of its positions, as in leapfrog.
};

/// Bounds the work on one table. It counts steps and not seconds, so that a verdict is the same everywhere.
class Effort {
 public:
  struct Spent : std::exception {};

  Effort(double most, analysis::Progress progress) : most_(most), progress_(std::move(progress)) {}

  /// Throws Spent and analysis::Cancelled.
  void spend(double work);

 private:
  double most_;
  double spent_ = 0;
  double reported_ = 0;
  analysis::Progress progress_;
};

class Replay {
 public:
  /// With a `jitter`, each step is disturbed by that share of the state, as another program's rounding would.
  Replay(const Program& program, const Clock& clock, Effort& effort, double jitter = 0);

  /// The state in a row, which is no earlier than the last one asked for. NaN once the method has failed.
  const ode::Vector& at(std::size_t row);

 private:
  void step();

  const Program& program_;
  const Clock& clock_;
  Effort& effort_;
  double jitter_;
  physics::Dynamics& dynamics_;
  ode::Equation f_;
  std::unique_ptr<ode::Integrator> integrator_;
  ode::Memory memory_;
  ode::Vector u_, next_;
  std::size_t steps_ = 0;
  float summed_time_;  ///< As a program in single precision keeps it.
  std::uint32_t random_ = 1;
};

}  // namespace phasebox::diagnose
