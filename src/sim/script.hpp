#pragma once

#include <optional>
#include <vector>

#include "expr/condition.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::sim {

/// The part of a lane that expressions read and assignments change.
struct Moment {
  ode::Vector& u;
  std::vector<double>& variables;
  double t;
};

struct Changes {
  bool positions = false;
  bool velocities = false;
  bool variables = false;

  bool any() const { return positions || velocities || variables; }
  void operator|=(const Changes& other) {
    *this = {positions || other.positions, velocities || other.velocities, variables || other.variables};
  }
};

/// What a lane lands on for this caution.
expr::EventFunction event_of(physics::Scope& scope, const scene::Scene& scene, const scene::Caution& caution);

/// A scene's rules, and its cautions' expressions and assignments, compiled for one lane.
class Script {
 public:
  explicit Script(physics::Dynamics& dynamics);

  bool has_rules() const { return !rules_.empty(); }

  Changes run_rules(const Moment& moment, double dt);
  Changes run_caution(std::size_t caution, const Moment& moment, double dt);

  /// Writes the value of every caution.
  void read_cautions(const ode::Vector& u, std::span<const double> variables, double t,
                     std::span<double> out);

  /// EventFunction::gate, at the state that the cautions were last read at.
  bool has_gate(std::size_t caution) const { return gates_[caution].has_value(); }
  double gate(std::size_t caution) const { return (*gates_[caution])(); }
  scene::Direction direction(std::size_t caution) const { return directions_[caution]; }
  bool is_inequality(std::size_t caution) const { return events_[caution].is_inequality; }
  bool holds_at_zero(std::size_t caution) const { return events_[caution].holds_at_zero; }
  bool reads_velocity(std::size_t caution) const { return read_velocities_[caution]; }

  /// The first particle that a caution mentions.
  std::optional<std::uint32_t> subject(std::size_t caution) const { return subjects_[caution]; }

 private:
  struct Assignment {
    double* target;
    expr::Expression value;
  };

  struct Rule {
    std::optional<expr::Expression> when;
    std::vector<Assignment> assignments;
  };

  Rule compile(const std::optional<std::string>& when, const std::vector<std::string>& assignments);
  void load(const ode::Vector& u, std::span<const double> variables, double t);
  void store(const Moment& moment, Changes& changes);  ///< Writes what has been assigned into the moment.
  Changes run(std::span<const Rule> rules, const Moment& moment, double dt);

  physics::Dynamics& dynamics_;
  physics::Scope scope_;
  std::vector<Rule> rules_;
  std::vector<expr::Expression> cautions_;
  std::vector<std::optional<expr::Expression>> gates_;
  std::vector<scene::Direction> directions_;
  std::vector<expr::EventFunction> events_;
  std::vector<bool> read_velocities_;
  std::vector<Rule> responses_;
  std::vector<std::optional<std::uint32_t>> subjects_;
};

}  // namespace phasebox::sim
