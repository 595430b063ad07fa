#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::ui {

/// How a lane closed in on one crossing of a caution, or on one impact. An overshoot is the caution's value,
/// or minus the gap, signed so that it is positive on the far side.
struct Landing {
  struct Trial {
    double overshoot;
    int halvings;
  };

  std::string name;
  double t = 0;
  bool wall = false;  ///< A step lands short of a wall, but just past a caution's zero.
  double threshold = 0;
  /// The rejected ones that came closer than any before, in the order tried. There is at least one.
  std::vector<Trial> trials;
  std::size_t rejected = 0;  ///< With those that only went where an earlier one had been.
  double landed = 0;
};

/// The last one before the clock. In a crowd, where each impact soon gives way to another's, there is none.
std::optional<Landing> latest_landing(const sim::Frame& frame, std::size_t lane);

}  // namespace phasebox::ui
