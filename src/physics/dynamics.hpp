#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ode/system.hpp"
#include "physics/constraints/constraints.hpp"
#include "physics/contacts/support_forces.hpp"
#include "physics/equations.hpp"
#include "physics/fields.hpp"
#include "physics/force.hpp"
#include "physics/force_pass.hpp"
#include "physics/mobility.hpp"
#include "physics/prescribed.hpp"

namespace phasebox::physics {

/// f(u, t) at one state, with what the force pass learnt on its way.
struct Slope {
  ode::Vector du;
  Tally tally;
};

/// How a lane holds rods and wires.
struct Enforcement {
  scene::ConstraintMode mode = scene::ConstraintMode::project;
  double feedback = 0;
  double penalty = 0;
  bool by_method = false;  ///< The method sees to them within its step.
  bool position_based = false;

  bool operator==(const Enforcement&) const = default;
};

/// One lane's copy of a scene, as a differential equation.
class Dynamics final : public ode::System {
 public:
  /// The model and the support must outlive it. The support may change between steps.
  Dynamics(const Model& model, const Inactive& inactive, const Support& support,
           const Enforcement& enforcement = {}, SwitchPolicy switches = {});
  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;

  ode::Layout layout() const override { return model_.layout(); }
  bool depends_on_velocity() const override;
  void derivative(const ode::ConstSpan& u, double t, const ode::Span& du) override;
  ode::ConstSpan known_slope(ode::ConstSpan u, double t) const override {
    return known_.slope != nullptr && u.data() == known_.u && t == known_.t ? known_.slope->du
                                                                            : ode::ConstSpan();
  }
  bool derivative_of_sum(const std::span<const ode::Term>& u, double t, const ode::Span& du) override;
  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  bool acceleration_of_sum(ode::ConstSpan x, std::span<const ode::Term> v, double t, ode::Span a) override;
  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override;
  void jacobian_for(ode::Purpose purpose, ode::ConstSpan u, double t, ode::Jacobian& out) override;
  bool constrain_positions(ode::ConstSpan before, ode::Span x, double t) override;
  void constrain_velocities(ode::ConstSpan x, ode::Span v, double t) override;
  bool finish_step(ode::Vector& u) override;
  void acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void relax(const ode::Sweep& sweep, ode::Span x) override;
  std::vector<ode::Turn> turns() const override;
  void derivative_in_turn(ode::Turn turn, std::optional<ode::Turn> before, ode::ConstSpan u, double t,
                          ode::Span du) override;

  void evaluate(const ode::Vector& u, double t, Slope& out);

  /// Accelerations of the particles, with the forces of rods and wires but no help from resting contacts.
  /// Stepped variables are as load_stepped, or the last evaluation, left them.
  Tally free_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy = {});

  /// The same without the rods and wires, at a whole state.
  void applied_acceleration(const ode::Vector& u, double t, Points a);

  /// Null if there are none, or if springs stand for them.
  Constraints* constraints() const;

  /// The largest distance from a rod's length or a wire; none if there are none.
  std::optional<double> constraint_error(const ode::Vector& u) const;

  /// Puts positions and velocities back on the constraints, of which there must be some.
  std::optional<Breach> project(ode::Vector& u);
  bool projects() const;  ///< That is done after each step.

  /// What a position-based sweep does about contacts.
  using RelaxContacts = std::function<void(const ode::Sweep&, ConstPoints before, Points x)>;
  void set_contact_sweep(RelaxContacts sweep) { relax_contacts_ = std::move(sweep); }

  /// The same at a whole state, whose carried particles are on their paths.
  void free_acceleration(const ode::Vector& u, double t, Points a);

  /// Puts the carried particles of a state on their paths.
  [[gnu::always_inline]] void carry(ode::Vector& u, double t) {
    if (carries()) prescribed_.carry(t, model_.positions(u), model_.velocities(u));
  }
  bool carries() const { return !prescribed_.carried().empty(); }
  Prescribed& prescribed() { return prescribed_; }
  SupportForces& support_forces() { return support_forces_; }

  /// The energy of a state, with a flow's energy expression added.
  double energy(const ode::Vector& u, double t, const Slope& slope);

  /// The part of it that [simulation] declares.
  double declared_energy(const ode::Vector& u, double t);

  /// How fast the particles move: the state's own velocities, or for tracers the field's. Valid until the
  /// next call.
  ConstPoints velocities(const ode::Vector& u, double t);

  /// Loads a state into another scope.
  void show(Scope& scope, const ode::Vector& u, double t);

  /// Until forget_slope, evaluating at this very vector and time copies `slope`. A lane has often worked out
  /// the slope that its method will ask for first.
  void remember_slope(const ode::Vector& u, double t, const Slope& slope) { known_ = {u.data(), t, &slope}; }
  void forget_slope() { known_ = {}; }

  void set_inactive(const Inactive& inactive) { mobility_ = Mobility(model_, inactive); }
  void set_variables(std::span<const double> values);
  void load_stepped(ode::ConstSpan u);  ///< Gives the expressions the variables that are part of u.
  bool reads_variables() const;

  /// True if anything takes or adds energy between impacts.
  bool exchanges_energy() const { return dissipates() || is_driven(); }
  [[gnu::always_inline]] bool dissipates() const {
    return traits_.dissipates || (!support_.empty() && support_.rubs());
  }
  bool is_driven() const { return traits_.does_work; }

  const Model& model() const { return model_; }
  std::span<const std::unique_ptr<Force>> forces() const { return forces_; }
  TypedSlopes& typed() { return typed_; }
  const Mobility& mobility() const { return mobility_; }

 private:
  struct KnownSlope {
    const double* u = nullptr;
    double t = 0;
    const Slope* slope = nullptr;
  };

  ForcePass force_pass(ConstPoints x, ConstPoints v, Points a, Points v_copy) const;
  /// Whether nothing acts but springs, drag and gravity.
  bool force_pass_is_all() const;
  Tally move_few(const double* u, double* du) const;
  Tally find_slope(ode::ConstSpan u, double t, ode::Span du);
  void derivative_of_variables(double t, ode::Span du);
  bool accelerate_by_patches(const StateSum& at, Points a, Points v_copy);
  Tally move_particles(ode::ConstSpan u, double t, ode::Span du);
  Tally applied_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy,
                             std::span<const Patch> patches);
  void accelerate_variables(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a);
  void linearize(std::optional<ode::Purpose> purpose, ode::ConstSpan u, double t, ode::Jacobian& out);
  void set_up_constraints();
  void add_constraint_jacobian(ConstPoints x, ConstPoints v, double t, std::optional<ode::Purpose> purpose,
                               ode::Jacobian& out);
  template <class Number>
  PointsOf<Number> particles_in(std::span<Number> half) const {
    return PointsOf<Number>(half.first(3 * model_.size()));
  }
  Tally apply_forces(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy,
                     std::span<const Patch> patches);
  void follow_paths(ConstPoints& x, ConstPoints& v, double t);
  Tally supported_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy);

  const Model& model_;
  const Support& support_;
  Mobility mobility_;
  TypedSlopes typed_;
  Prescribed prescribed_;
  ode::Vector on_paths_;  ///< A stage's positions and velocities, with the carried particles put right.
  std::vector<double> probe_inverse_mass_;
  Enforcement enforcement_;
  std::unique_ptr<Constraints> constraints_;
  bool has_multipliers_ = false;    ///< The constraint forces are part of f,
  bool shows_multipliers_ = false;  ///< and of a Slope and the Jacobian.
  std::optional<Fields> flow_;
  std::optional<Equations> equations_;
  bool has_only_variables_ = false;
  bool has_only_force_pass_ = false;
  std::vector<std::unique_ptr<Force>> forces_;
  std::vector<Scope*> scopes_;  ///< Of the flow, the forces and the equations.
  Force::Traits traits_;        ///< Of all the forces together, drag and dampers included.
  KnownSlope known_;
  ode::Vector other_forces_;
  ode::Vector scratch_;
  std::vector<Tally> patch_tallies_;
  std::size_t patches_a_task_;
  bool has_few_particles_;
  SupportForces support_forces_;
  std::vector<Patch> bare_patches_;  ///< Without their springs.
  std::vector<double> spring_pushes_;
  RelaxContacts relax_contacts_;
};

}  // namespace phasebox::physics
