#pragma once

#include <optional>
#include <vector>

#include "expr/condition.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::step {

/// What some assignments make of a state.
struct Effect {
  ode::Vector u;
  std::vector<double> variables;

  struct Changes {
    bool positions = false;
    bool velocities = false;
    bool variables = false;
    bool stops = false;

    bool move() const { return positions || velocities; }
    bool any() const { return move() || variables; }
  } changes;

  /// Starts from this state, with nothing changed.
  Effect& reset(const ode::Vector& state, const std::vector<double>& values);
  bool bounded() const;
};

/// What a lane lands on for this caution.
expr::EventFunction event_of(physics::Scope& scope, const scene::Scene& scene, const scene::Caution& caution);

/// A scene's rules and cautions, compiled for one lane.
class Script {
 public:
  struct Caution {
    expr::EventFunction event;
    physics::Quantity value;
    physics::Quantity typed;
    std::optional<physics::Quantity> gate;
    bool creeps;  ///< It reads a variable that a rule moves on by some multiple of dt, as it does a timer.
    bool only_counts;  ///< Its `do` assigns to nothing that is stepped, and does not stop the run.
    bool sets_velocity;
    bool accumulates;  ///< Its `do` moves its own goal, or adds the state up, in a variable that is not
                       ///< stepped.
  };

  explicit Script(physics::Dynamics& dynamics);

  Caution& caution(std::size_t i) { return cautions_[i]; }

  /// These go on from the effect that they are given.
  void run_rules(Effect& effect, double t, double dt) { run(rules_, effect, t, dt); }
  void run_caution(std::size_t i, Effect& effect, double t, double dt) {
    run({&responses_[i], 1}, effect, t, dt);
  }

 private:
  struct Assignment {
    double* target;
    expr::Expression value;
  };

  struct Rule {
    std::optional<expr::Expression> when;
    std::vector<Assignment> assignments;
    bool stops = false;
  };

  Rule compile(const std::optional<std::string>& when, const std::vector<std::string>& lines);
  void load(const Effect& effect, double t);
  void store(Effect& effect);
  void run(std::span<const Rule> rules, Effect& effect, double t, double dt);

  physics::Dynamics& dynamics_;
  physics::Scope scope_;
  std::vector<Rule> rules_;
  std::vector<Caution> cautions_;
  std::vector<Rule> responses_;
};

}  // namespace phasebox::step
