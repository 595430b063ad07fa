#pragma once

#include <span>

namespace phasebox::ode {

/// Replaces b by the shortest x that comes nearest to A x = b. A is square, and stored column by column.
void solve_least_squares(std::span<const double> matrix, std::span<double> b);

}  // namespace phasebox::ode
