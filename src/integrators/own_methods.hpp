#pragma once

// Methods that a scene brings with it. Their order and their other properties are found, not declared.

#include "expr/step_program.hpp"
#include "integrators/method.hpp"

namespace phasebox::integrators {

/// A method typed as on the blackboard. Throws expr::StepError.
Method typed_method(const std::string& name, std::span<const std::string> step,
                    const expr::NamedNumbers& parameters, std::span<const std::string> start = {},
                    std::span<const expr::Definition> formulas = {});

/// The Runge-Kutta method with this Butcher tableau. `a` is square and as long as `b`.
Method tableau_method(const std::string& name, const std::vector<std::vector<double>>& a,
                      const std::vector<double>& b);

}  // namespace phasebox::integrators
