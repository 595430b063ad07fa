#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "physics/model.hpp"
#include "physics/scope.hpp"
#include "physics/stencil.hpp"

namespace phasebox::sim {

/// The solution that a scene's author wrote down, compiled.
class ExactSolution {
 public:
  /// The model must outlive it.
  explicit ExactSolution(const physics::Model& model);

  /// True if every particle that moves, and every stepped variable, has one.
  bool known() const { return known_; }
  ode::Vector at(double t);

 private:
  struct Formula {
    std::size_t particle;
    physics::VectorExpression position;
    std::optional<physics::VectorExpression> velocity;
  };

  const physics::Model& model_;
  physics::Scope scope_;
  std::vector<Formula> formulas_;
  std::vector<std::pair<std::size_t, expr::Expression>> of_variables_;  ///< Each with its index in u.
  std::vector<std::pair<std::size_t, physics::Stencil>> of_rows_;
  bool known_ = false;
};

std::optional<ode::Vector> exact_state(const physics::Model& model, double t);

}  // namespace phasebox::sim
