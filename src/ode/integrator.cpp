#include "ode/integrator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::ode {
namespace {

/// The nth root of a positive number, by Newton's method from above. std::pow's last digit differs between
/// systems, and an adaptive method would then take other steps on each.
double nth_root(double x, int n) {
  int exponent = 0;
  std::frexp(x, &exponent);
  for (double root = std::ldexp(2.0, exponent / n);;) {
    double quotient = x;
    for (int i = 1; i < n; ++i) quotient /= root;
    const double better = ((n - 1) * root + quotient) / n;
    if (!(better < root)) return root;
    root = better;
  }
}

}  // namespace

void Memory::keep(Vector& kept, double step) {
  vectors.resize(1);
  std::swap(vectors[0], kept);
  h = step;
  valid = true;
}

// A run's last step is `until - t`, which carries the rounding of t.
bool Memory::left_by(double step) const { return valid && std::abs(step - h) <= 1e-7 * std::abs(h); }

double scaled_error(ConstSpan estimate, ConstSpan other, const Tolerance& tolerance) {
  const double small = tolerance.absolute / tolerance.relative;  // Below this size the absolute part rules.
  double largest = 0;
  for (std::size_t i = 0; i < estimate.size(); ++i) {
    const double floor = tolerance.units.empty() ? small : small * tolerance.units[i];
    const double error = std::abs(estimate[i] - other[i]) / (floor + std::abs(estimate[i]));
    if (std::isnan(error)) return error;
    largest = std::max(largest, error);
  }
  return largest / tolerance.relative;
}

// If error = C h^p, then h / error^(1/p) would just meet the tolerance. Aim a little lower, since a rejected
// step is wasted, and do not trust one estimate for more than a factor of 5.
double next_step_size(double h, double error, int estimate_order) {
  constexpr double safety = 0.9;
  constexpr double most = 5;
  if (!std::isfinite(error)) return h / most;
  if (error <= 0) return h * most;
  return h * std::clamp(safety / nth_root(error, estimate_order), 1 / most, most);
}

}  // namespace phasebox::ode
