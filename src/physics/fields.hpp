#pragma once

// The parts of a scene that its author wrote as expressions: custom forces, or the velocity of a flow.

#include <optional>
#include <vector>

#include "ode/system.hpp"
#include "physics/mobility.hpp"
#include "physics/scope.hpp"
#include "physics/tally.hpp"

namespace phasebox::physics {

class Fields {
 public:
  explicit Fields(const Model& model);

  bool empty() const { return fields_.empty(); }
  Scope& scope() { return scope_; }
  const Scope& scope() const { return scope_; }

  /// True if something here does work that no potential accounts for.
  bool does_work() const;

  /// Adds each force, or the flow's velocity, to `out`. In a flow `v` is empty.
  Tally add(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, Points out);

  /// Appends their derivatives, by differences.
  void add_jacobian(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, ode::Jacobian& out);

  /// A flow's energy expression, summed over its tracers.
  double flow_energy(ConstPoints x, ConstPoints v, double t, const Mobility& mobility);

 private:
  struct Field {
    std::vector<std::uint32_t> on;
    VectorExpression value;
    std::optional<expr::Expression> potential;
    bool potential_changes_with_time = false;
    bool potential_follows_a_particle = false;
  };

  double power_of_potential(const Field& field, const Vec3& force);
  void load_own(ConstPoints x, ConstPoints v, std::uint32_t i);

  const Model& model_;
  Scope scope_;
  std::vector<Field> fields_;
  std::optional<expr::Expression> flow_energy_;
};

}  // namespace phasebox::physics
