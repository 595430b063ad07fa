#pragma once

// How fast an expression changes along the motion, as another expression. The trees are a scope's own.

#include "physics/model.hpp"
#include "physics/scope.hpp"

namespace phasebox::physics {

/// The total derivative by time. A particle's acceleration has no formula, so its velocity counts as
/// constant. The rate of a neighbour such as u[i+1] is its equation, which may reach past the row's end.
expr::Tree rate_of_change(Scope& scope, const Model& model, const expr::Tree& tree);

/// The same, where each unknown counts as constant whose rate jumps by a switch that reads that unknown.
expr::Tree drift_of(Scope& scope, const Model& model, const expr::Tree& tree);

/// The part of it that is due neither to time nor to the motion of the expression's own particle.
expr::Tree change_by_others(Scope& scope, const Model& model, const expr::Tree& tree);

}  // namespace phasebox::physics
