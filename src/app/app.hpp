#pragma once

// The ways into the window. All throw std::runtime_error, in words that say what to do, if there is no
// display or no OpenGL 3.3.

#include <filesystem>
#include <functional>
#include <string>

#include "sim/command.hpp"

namespace phasebox::app {

/// Opens the window, already playing, and returns when it is closed.
void run(const sim::Setup& setup);

/// Saves a PNG of the whole window at time `until`. It needs no display, and reads no user's settings.
void shot(const sim::Setup& setup, double until, const std::filesystem::path& out, int width, int height);

/// Runs work that calls ui::snapshot, with no display.
void with_graphics(bool dark, const std::function<void()>& work);

/// The text of phasebox.html, which needs no display. Throws std::runtime_error, saying how to get it.
std::string read_page();

}  // namespace phasebox::app
