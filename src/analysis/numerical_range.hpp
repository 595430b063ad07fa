#pragma once

// Eigenvalues tell only what happens in the end. Where a matrix J is far from normal, as an upwind scheme's
// is, a disturbance can first grow beyond all use. What happens on the way is told by the numerical range,
// the set of all x* J x with |x| = 1. For a row of like unknowns its edge is the curve of von Neumann's
// analysis.

#include <span>

#include "analysis/dense.hpp"

namespace phasebox::analysis {

struct MatrixEntry {
  std::size_t row;
  std::size_t column;
  double value;
};

/// Points on the upper edge of a real matrix's numerical range, which is moved to lie left of the imaginary
/// axis. None if it is a line, or if it reaches far to the right: it then says more of the units than of J.
std::vector<Complex> range_edge(std::size_t size, std::span<const MatrixEntry> entries);

/// How far the points' convex hull reaches beyond that of the others, as a share of its own size.
double overhang(std::span<const Complex> points, std::span<const Complex> others);

/// Whether a change in the sixth digit of the matrix moves its eigenvalues visibly.
bool are_sensitive(std::span<const Complex> eigenvalues, Dense matrix);

}  // namespace phasebox::analysis
