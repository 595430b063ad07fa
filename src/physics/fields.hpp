#pragma once

// The parts of a scene that its author wrote as expressions: custom forces, or the velocity of a flow.

#include <optional>
#include <vector>

#include "ode/system.hpp"
#include "physics/mobility.hpp"
#include "physics/particle_program.hpp"
#include "physics/scope.hpp"
#include "physics/tally.hpp"
#include "physics/typed_slopes.hpp"

namespace phasebox::physics {

class Fields {
 public:
  Fields(const Model& model, TypedSlopes& typed);

  bool empty() const { return fields_.empty(); }
  Scope& scope() { return scope_; }
  const Scope& scope() const { return scope_; }

  /// True if something here does work that no potential accounts for.
  bool does_work() const;

  /// Writes a flow's velocities.
  void carry(ConstPoints x, double t, const Mobility& mobility, Points out);

  /// The same where x is still a sum. False if the flow reads other tracers, and so needs all of x at once.
  bool carry_at_sum(std::span<const ode::Term> x, double t, const Mobility& mobility, Points out);

  /// As carry, for so many tracers from `first` on, with the state that is in the scope.
  void carry_some(std::size_t first, std::size_t count, ConstPoints x, const Mobility& mobility,
                  Points out) const;

  /// Adds each force to `out`.
  Tally add(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, Points out);

  /// Appends their exact derivatives.
  void add_jacobian(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, ode::Jacobian& out);

  /// A flow's energy expression, summed over its tracers.
  double flow_energy(ConstPoints x, ConstPoints v, double t, const Mobility& mobility);

 private:
  /// The derivatives of a field that are not always zero.
  struct Slopes {
    struct Place {
      std::size_t entry;  ///< 0 for the particle's own coordinates, and 1 + k for those of others[k].
      bool by_velocity;
      std::size_t cell;  ///< In the ode::Block.
    };

    std::vector<std::uint32_t> others;  ///< The nodes of the particles and variables that it names.
    std::vector<Place> places;          ///< One for each of the program's first results.
    std::vector<std::size_t>
        sums;  ///< The aggregates that it names. Each has three more results, for x, y and z.
    ParticleProgram program;
  };

  struct Field {
    std::vector<Batch> on;
    std::array<expr::Tree, 3> value;
    bool does_work;
    bool overlaps;                 ///< A particle may be in two batches, so they must take turns.
    ParticleProgram program;       ///< The value's three parts; for a force also the potential and the power.
    std::optional<Slopes> slopes;  ///< Worked out when a Jacobian is first asked for.
  };

  template <class ValuesOf>
  void carry_batches(std::size_t first, std::size_t count, const Mobility& mobility, Points out,
                     const ValuesOf& values_of) const;
  void add_field(TypedSlopes& typed, std::vector<Batch> on, const scene::VectorExpression& text,
                 const std::optional<std::string>& potential);
  expr::Tree power_of(const std::array<expr::Tree, 3>& force, const expr::Tree& potential);
  Slopes slopes_of(const Field& field);
  void add_rows(const Slopes& slopes, Batch batch, const OwnValues& own, const Mobility& mobility,
                ode::Jacobian& out) const;

  const Model& model_;
  Scope scope_;
  std::vector<Batch> everyone_;
  std::vector<Field> fields_;
  std::vector<Tally> tallies_;  ///< Of each batch.
  std::optional<ParticleProgram> flow_energy_;
};

}  // namespace phasebox::physics
