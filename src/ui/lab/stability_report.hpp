#pragma once

#include <optional>
#include <string>

namespace phasebox::ui {

/// What the stability plot has found out about the selected lane.
struct StabilityReport {
  std::optional<double> largest_step;  ///< The largest that is stable, for the mark on the step's slider.
  std::string remark;                  ///< What the method does in this scene, for its card.
};

}  // namespace phasebox::ui
