#pragma once

#include <utility>
#include <vector>

#include "output/chart.hpp"

namespace phasebox::output {

inline Chart line_chart(std::vector<double> x, std::vector<double> y) {
  return {
      .title = "Energy",
      .x = {"time"},
      .y = {"energy"},
      .series = {{.label = "Euler", .x = std::move(x), .y = std::move(y), .color = 0xff0000, .width = 3}}};
}

}  // namespace phasebox::output
