#pragma once

// An ordinary differential equation u' = f(u, t), as an integrator sees it. layout.hpp says what is in u.

#include <optional>
#include <vector>

#include "ode/jacobian.hpp"
#include "ode/layout.hpp"

namespace phasebox::ode {

/// What a Jacobian is wanted for.
enum class Purpose {
  exact,
  iteration,       ///< Without what is too slight to slow Newton's iteration, if it is then symmetric.
  definite,        ///< Without what can make the springs' part of I - hJ indefinite or unsymmetric.
  without_springs  ///< Of System::acceleration_without_springs.
};

/// One of the sweeps of a position-based step.
struct Sweep {
  ConstSpan before;  ///< The positions at the start of the step.
  double t;
  double h;
  double end;  ///< t + h, but for rounding.
  int index;   ///< From 0 in each step.
};

/// Consecutive entries of u, none of whose rates depends on another of them.
struct Turn {
  std::size_t first = 0;
  std::size_t count = 1;
};

class System {
 public:
  virtual ~System() = default;

  virtual Layout layout() const = 0;
  std::size_t dimension() const { return layout().size(); }

  /// False if a(x, v, t) ignores v.
  virtual bool depends_on_velocity() const = 0;

  /// du = f(u, t). The two do not overlap. They come by reference because WebAssembly would copy each through
  /// memory, which costs a small system an eighth of its step.
  virtual void derivative(const ConstSpan& u, double t, const Span& du) = 0;

  /// f(u, t), if that has been worked out already and will stay for the rest of the step; else empty.
  virtual ConstSpan known_slope(ConstSpan /*u*/, double /*t*/) const { return {}; }

  /// As derivative, where u is still a sum, which may hold du. A large system can save storing it and reading
  /// it back. False if it has done nothing.
  virtual bool derivative_of_sum(const std::span<const Term>& /*u*/, double /*t*/, const Span& /*du*/) {
    return false;
  }
  bool takes_sums() const { return takes_sums_; }  ///< Whether that is worth asking.

  /// a = a(x, v, t), for a system with no first-order block.
  virtual void acceleration(ConstSpan x, ConstSpan v, double t, Span a) = 0;

  /// The same where v is still a sum, as with derivative_of_sum.
  virtual bool acceleration_of_sum(ConstSpan /*x*/, std::span<const Term> /*v*/, double /*t*/, Span /*a*/) {
    return false;
  }

  /// For a method that updates a first-order system's unknowns one after another: their order, with those
  /// that cannot affect each other taken together.
  virtual std::vector<Turn> turns() const {
    const Layout unknowns = layout();
    std::vector<Turn> all;
    for (std::size_t i = 0; i < unknowns.nodes(); ++i) {
      for (std::size_t axis = 0; axis < unknowns.node(i).width; ++axis)
        all.push_back({unknowns.node(i).index(axis)});
    }
    return all;
  }

  /// As derivative, but only the turn's own entries of du need be right. Since the turn `before`, u has
  /// changed only in that one's entries. The first has none before it.
  virtual void derivative_in_turn(Turn /*turn*/, std::optional<Turn> /*before*/, ConstSpan u, double t,
                                  Span du) {
    derivative(u, t, du);
  }

  /// Replaces the contents of `out`, keeping its memory.
  virtual void jacobian(ConstSpan u, double t, Jacobian& out) = 0;

  /// The same, but many constraints may be left as conditions, which keeps it sparse.
  virtual void jacobian_for(Purpose /*purpose*/, ConstSpan u, double t, Jacobian& out) {
    jacobian(u, t, out);
  }

  /// What follows a step of any method: it may be put back on constraints. False if that cannot be done.
  virtual bool finish_step(Vector& /*u*/) { return true; }

  // For methods that keep constraints C(x) = 0 themselves. A system that has none need not override these.

  /// Moves x onto the constraints at time t, along the directions that they had at `before`. False if there
  /// is no way.
  virtual bool constrain_positions(ConstSpan /*before*/, Span /*x*/, double /*t*/) { return true; }

  /// Takes out of v whatever would leave them.
  virtual void constrain_velocities(ConstSpan /*x*/, Span /*v*/, double /*t*/) {}

  /// The acceleration from all that `relax` does not see to.
  virtual void acceleration_without_springs(ConstSpan x, ConstSpan v, double t, Span a) {
    acceleration(x, v, t, a);
  }

  /// Moves x to satisfy each rod, wire, spring and contact in turn.
  virtual void relax(const Sweep& /*sweep*/, Span /*x*/) {}

 protected:
  bool takes_sums_ = false;
};

}  // namespace phasebox::ode
