#pragma once

#include <cmath>
#include <initializer_list>

namespace phasebox::base {

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
inline double round_step(double step) {
  const double power = std::pow(10.0, std::floor(std::log10(step)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= step) return factor * power;
  }
  return 10 * power;
}

}  // namespace phasebox::base
