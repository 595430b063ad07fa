#pragma once

// The two ways into the window. Both throw std::runtime_error, in words that say what to do, if there is no
// display or no OpenGL 3.3.

#include <filesystem>

#include "sim/command.hpp"

namespace phasebox::app {

/// Opens the window, already playing, and returns when it is closed.
void run(const sim::Setup& setup);

/// Saves a PNG of the whole window at time `until`. It needs no display, and reads no user's settings.
void shot(const sim::Setup& setup, double until, const std::filesystem::path& out, int width, int height);

}  // namespace phasebox::app
