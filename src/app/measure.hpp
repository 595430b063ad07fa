#pragma once

#include "sim/command.hpp"

namespace phasebox::app {

/// In seconds.
struct WindowCosts {
  double first_frame = 0;  ///< From nothing to the first picture, the graphics driver's work included.
  double frame =
      0;  ///< The median cost of copying a frame from the run and laying it out; no driver or steps.
  double input = 0;  ///< The longest from a key, pressed during a step, to the frame that answers it.
};

/// Plays the scene in a hidden window of 1600 by 900, for `frames` steps.
WindowCosts measure_window(const sim::Setup& setup, int frames = 60);

}  // namespace phasebox::app
