#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ode/system.hpp"
#include "physics/contacts/support.hpp"
#include "physics/equations.hpp"
#include "physics/fields.hpp"
#include "physics/force.hpp"
#include "physics/force_pass.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// f(u, t) at one state, with what the force pass learnt on its way.
struct Slope {
  ode::Vector du;
  Tally tally;
};

/// One lane's copy of a scene, as a differential equation.
class Dynamics final : public ode::System {
 public:
  /// The model and the support must outlive it. The support may change between steps.
  Dynamics(const Model& model, const Inactive& inactive, const Support& support);

  ode::Layout layout() const override { return model_.layout(); }
  bool depends_on_velocity() const override;
  void derivative(ode::ConstSpan u, double t, ode::Span du) override;
  bool derivative_of_sum(std::span<const ode::Term> u, double t, ode::Span du) override;
  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override;
  std::vector<ode::Turn> turns() const override;
  void derivative_in_turn(ode::Turn turn, ode::ConstSpan u, double t, ode::Span du) override;

  void evaluate(const ode::Vector& u, double t, Slope& out);

  /// Accelerations of the particles, with no help from resting contacts. Stepped variables are as
  /// load_stepped, or the last evaluation, left them.
  Tally free_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy = {});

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
  bool dissipates() const { return traits_.dissipates || support_.rubs(); }
  bool is_driven() const { return traits_.does_work; }

  const Model& model() const { return model_; }
  std::span<const std::unique_ptr<Force>> forces() const { return forces_; }
  const Mobility& mobility() const { return mobility_; }

 private:
  struct KnownSlope {
    const double* u = nullptr;
    double t = 0;
    const Slope* slope = nullptr;
  };

  ForcePass force_pass(ConstPoints x, ConstPoints v, Points a, Points v_copy) const;
  Tally evaluate(ode::ConstSpan u, double t, ode::Span du);
  Tally move_particles(ode::ConstSpan u, double t, ode::Span du);
  Tally supported_acceleration(ConstPoints x, ConstPoints v, double t, Points a, Points v_copy);

  const Model& model_;
  const Support& support_;
  Mobility mobility_;
  std::optional<Fields> flow_;
  std::optional<Equations> equations_;
  std::vector<std::unique_ptr<Force>> forces_;
  std::vector<Scope*> scopes_;  ///< Of the flow, the forces and the equations.
  Force::Traits traits_;        ///< Of all the forces together, drag and dampers included.
  KnownSlope known_;
  ode::Vector other_forces_;
  ode::Vector scratch_;
  std::vector<Tally> patch_tallies_;
  std::size_t patches_a_task_;
  bool patches_are_local_;  ///< There are several, and none reaches far beyond itself.
  SupportForces support_forces_;
};

}  // namespace phasebox::physics
