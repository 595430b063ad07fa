#pragma once

#include <string>
#include <vector>

namespace phasebox::integrators {

struct TableauOrder {
  int order = 0;
  std::string obstacle;  ///< A condition for the next order that is not met, if it has a short name.
};

/// The order of a Runge-Kutta method, up to 12, from Butcher's conditions.
TableauOrder order_of(const std::vector<std::vector<double>>& a, const std::vector<double>& b);

}  // namespace phasebox::integrators
