#pragma once

#include <string>

#include "ui/run.hpp"

namespace phasebox::ui {

/// What one lane's card says beside its name.
struct CardWords {
  std::string metric;
  std::string meaning;  ///< Of the metric, for the tooltip.
  bool counts_evaluations = false;
};

/// The lane's look, name, metric, cost and warnings, as one item.
void draw_lane_card(Run& run, std::size_t index, const CardWords& words);

}  // namespace phasebox::ui
