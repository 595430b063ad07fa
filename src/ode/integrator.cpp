#include "ode/integrator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::ode {
namespace {

/// std::pow(x, -1.0 / n), correctly rounded. Systems differ in pow's last digit, and an adaptive method would
/// then take other steps on each. One Newton step on x yⁿ = 1, at twice the precision, settles that digit.
double inverse_root(double x, int n) {
  const double exponent = -1.0 / n;
  const double y = std::pow(x, exponent);
  double product = x;
  double rounded_off = 0;
  for (int i = 0; i < n; ++i) {
    rounded_off = rounded_off * y + std::fma(product, y, -(product * y));
    product *= y;
  }
  const double exponent_rounding = std::fma(exponent, n, 1) * std::log(x);
  return y + y * (exponent_rounding - (product - 1 + rounded_off)) / n;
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
    const double floor = tolerance.units ? small * (*tolerance.units)[i] : small;
    const double error = std::abs(estimate[i] - other[i]) / (floor + std::abs(estimate[i]));
    if (std::isnan(error)) return error;
    largest = std::max(largest, error);
  }
  return std::max(largest / tolerance.relative,
                  tolerance.elsewhere ? tolerance.elsewhere(estimate, other) : 0);
}

// If error = C h^p, then h / error^(1/p) would just meet the tolerance. Aim a little lower, since a rejected
// step is wasted, and do not trust one estimate for more than a factor of 5.
double next_step_size(double h, double error, int estimate_order) {
  constexpr double safety = 0.9;
  constexpr double most = 5;
  if (!std::isfinite(error)) return h / most;
  if (error <= 0) return h * most;
  return h * std::clamp(safety * inverse_root(error, estimate_order), 1 / most, most);
}

}  // namespace phasebox::ode
