#include "sim/error_norm.hpp"

#include <algorithm>
#include <cmath>

#include "step/scales.hpp"

namespace phasebox::sim {

ErrorNorm::ErrorNorm(const physics::Model& model) : velocities_(model.layout().second_order.size()) {
  if (velocities_ > 0) time_ = std::pow(10.0, std::round(std::log10(step::scales_of(model).time)));
}

double ErrorNorm::operator()(const ode::Vector& u, const ode::Vector& other) const {
  double largest = 0;
  for (std::size_t i = 0; i < u.size(); ++i) {
    const double difference = weight(i) * std::abs(u[i] - other[i]);
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace phasebox::sim
