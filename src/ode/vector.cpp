#include "ode/vector.hpp"

#include <cmath>

namespace phasebox::ode {

void combine(Span out, std::span<const Term> terms) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    double sum = terms.back().weight * terms.back().values[i];
    for (std::size_t k = terms.size() - 1; k-- > 0;) sum += terms[k].weight * terms[k].values[i];
    out[i] = sum;
  }
}

double max_norm(ConstSpan values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isnan(value)) return value;
    largest = std::fmax(largest, std::abs(value));
  }
  return largest;
}

}  // namespace phasebox::ode
