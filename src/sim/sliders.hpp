#pragma once

// Reading and moving any slider.

#include "scene/sliders.hpp"
#include "sim/frame.hpp"

namespace phasebox::sim {

/// Where it stands for a lane of the frame that it came from.
double value_of(const scene::Slider& slider, const Frame& frame, std::size_t lane);

/// Moves it as the window does, where the other lanes' steps keep their ratio to this one's.
Command move_of(const scene::Slider& slider, double value, std::size_t lane);

/// Gives every lane this very value.
void set_slider(Setup& setup, const scene::Slider& slider, double value);

}  // namespace phasebox::sim
