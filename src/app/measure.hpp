#pragma once

#include <string>
#include <vector>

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

struct SliderCosts {
  double seconds = 0;  ///< The median, from a move of the step's slider to the new run laid out.
  int frames = 0;      ///< The most that any move took to show. At 1, each was in the next frame.
};

/// Drags the step's slider in such a window, with the clock at `until` and sliders changing the whole run.
SliderCosts measure_slider(const sim::Setup& setup, double until, bool true_path, int moves = 21);

struct InstrumentCosts {
  std::string name;
  double opening = 0;  ///< Until it has nothing more to work out.
  double frame = 0;    ///< To lay out the window from then on.
};

/// Opens each plot that suits the scene, and each instrument of the lab, in such a window at `until`.
std::vector<InstrumentCosts> measure_instruments(const sim::Setup& setup, double until);

}  // namespace phasebox::app
