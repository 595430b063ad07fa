#pragma once

// A lane's equation, with the pushes that hold the motion on surfaces.

#include "step/balance.hpp"

namespace phasebox::step {

class HeldSystem final : public ode::System {
 public:
  /// All must outlive it.
  HeldSystem(physics::Dynamics& dynamics, Balance& balance, const LaneState& state)
      : dynamics_(dynamics), balance_(balance), state_(state) {}

  /// Itself, or the plain equation while nothing is held.
  ode::System& as_needed() { return state_.holds.empty() ? static_cast<ode::System&>(dynamics_) : *this; }
  physics::Dynamics& dynamics() const { return dynamics_; }
  bool is_driven() const { return dynamics_.is_driven() || !state_.holds.empty(); }
  [[gnu::always_inline]] bool exchanges_energy() const { return dynamics_.dissipates() || is_driven(); }

  void evaluate(const ode::Vector& u, double t, physics::Slope& out) {
    state_.holds.empty() ? dynamics_.evaluate(u, t, out) : evaluate_held(u, t, out);
  }

  ode::Layout layout() const override { return dynamics_.layout(); }
  bool depends_on_velocity() const override { return true; }
  void derivative(const ode::ConstSpan& u, double t, const ode::Span& du) override;
  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override;
  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override;

  std::vector<ode::Turn> turns() const override { return dynamics_.turns(); }
  bool finish_step(ode::Vector& u) override { return dynamics_.finish_step(u); }
  void relax(const ode::Sweep& sweep, ode::Span x) override { dynamics_.relax(sweep, x); }
  bool constrain_positions(ode::ConstSpan before, ode::Span x, double t) override {
    return dynamics_.constrain_positions(before, x, t);
  }
  void constrain_velocities(ode::ConstSpan x, ode::Span v, double t) override {
    dynamics_.constrain_velocities(x, v, t);
  }

 private:
  void evaluate_held(const ode::Vector& u, double t, physics::Slope& out);

  physics::Dynamics& dynamics_;
  Balance& balance_;
  const LaneState& state_;
  ode::Vector u_, pushed_;
};

}  // namespace phasebox::step
