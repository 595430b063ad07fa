#pragma once

// The equations that a scene's author typed for its variables, and the energy declared for them:
//
//     theta'' = acceleration        heat' = rate        E = energy
//
// Nothing says that the equations keep E. Its true rate of change along them,
//
//     dE/dt = ∂E/∂t + Σ ∂E/∂uᵢ uᵢ',
//
// is counted as power, so the ledger blames on the method only what the equations themselves do not do.

#include <optional>
#include <vector>

#include "expr/machine.hpp"
#include "ode/system.hpp"
#include "physics/mobility.hpp"
#include "physics/scope.hpp"
#include "physics/stencil.hpp"
#include "physics/tally.hpp"
#include "physics/typed_slopes.hpp"

namespace phasebox::physics {

/// One unknown of a model, as a Jacobian knows it.
struct Coordinate {
  std::uint32_t node;
  std::size_t axis;
  bool is_velocity;
};

/// The unknown that a name stands for, if it is a named particle's or a stepped variable.
std::optional<Coordinate> coordinate_of(const Model& model, const Source& source);

class Equations {
 public:
  /// The model must outlive it.
  Equations(const Model& model, TypedSlopes& typed);

  /// True if a scene has anything for this class to do.
  static bool needed_by(const scene::Scene& scene);

  bool declares_energy() const { return energy_.has_value(); }

  /// True if an acceleration depends on some velocity.
  bool depends_on_velocity() const { return depends_on_velocity_; }

  /// Load a state into it before any of the following.
  Scope& scope() { return scope_; }
  const Scope& scope() const { return scope_; }

  /// Writes the variables' part of a slope.
  [[gnu::always_inline]] void evaluate(ode::Span du) {
    if (!rows_.empty()) [[unlikely]]
      evaluate_rows(du);
    together_->run(du.data());
    for (const Output& output : outputs_) du[output.index] = *output.value;
  }

  /// Writes their accelerations alone, if all are of second order.
  void accelerate(ode::Span a);

  /// That of one node alone.
  double evaluate(std::size_t node);

  double energy() const { return energy_ ? (*energy_)() : 0; }

  /// dE/dt, given the whole slope.
  double power(ode::ConstSpan u, ode::ConstSpan du, const Mobility& mobility);

  void add_jacobian(ode::ConstSpan u, const Mobility& mobility, ode::Jacobian& out);

 private:
  /// The partial derivatives of some formulas, by each unknown that they name.
  struct Gradient {
    struct Term {
      std::size_t formula;
      Source by;
    };

    std::vector<Term> terms;
    expr::Expression values;
  };

  /// The interior of a row.
  struct Interior {
    Stencil stencil;
    std::size_t node;  ///< Of its first element.
  };

  struct Output {
    const double* value;
    std::size_t index;  ///< In a slope.
  };

  std::size_t index_of(std::size_t node) const { return model_.layout().node(node).highest(0); }
  void evaluate_rows(ode::Span du);
  void enter(const std::string& text, std::size_t count, std::size_t node, TypedSlopes& typed);
  void add_slopes(std::size_t node, const Source& by, ode::ConstSpan slopes, const Mobility& mobility,
                  ode::Jacobian& out) const;
  void differentiate_sums(ode::ConstSpan u, const Mobility& mobility);
  Gradient gradient_of(std::span<const expr::Tree> formulas);

  const Model& model_;
  Scope scope_;
  std::vector<expr::Tree> formulas_;  ///< Of lone variables, and of the elements at the ends of rows.
  std::vector<std::size_t> nodes_;    ///< Of each of those, in rising order.
  std::vector<std::size_t> indices_;  ///< And their places in a slope.
  std::vector<Interior> stencils_;
  std::optional<expr::Machine> together_;
  std::vector<Output> outputs_;  ///< What it does not write itself, such as the velocities of lone variables.
  std::vector<VariableLayout::Run> rows_;
  std::vector<expr::Expression> alone_;  ///< Compiled when first needed, as is the Jacobian.
  std::optional<Gradient> jacobian_;
  std::optional<expr::Expression> energy_;
  std::optional<expr::Expression> energy_by_time_;
  std::optional<Gradient> energy_gradient_;
  std::vector<double> values_;
  bool depends_on_velocity_ = false;
};

}  // namespace phasebox::physics
