#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

#include "output/image.hpp"
#include "sim/frame.hpp"

namespace phasebox::cli {

/// What the commands need from the program around them. This folder knows no window, so that it runs, and is
/// tested, without one.
struct Host {
  std::ostream& out;
  std::ostream& err;
  bool show_progress = false;        ///< `err` is a terminal.
  std::istream* keyboard = nullptr;  ///< Where someone can answer a question; none in a script.

  std::function<void(const sim::Setup&)> open_window;
  std::function<void(const sim::Setup&, double until, const std::filesystem::path& out, int width,
                     int height)>
      shot;
  std::function<void(bool dark, const std::function<void()>& work)> with_graphics;
  /// Draws the scene as the window does. It needs `with_graphics`.
  std::function<output::Image(const sim::Frame&, scene::View&, int width, int height)> picture;
  /// The text of phasebox.html. Throws, saying how to get it.
  std::function<std::string()> page;

  int status = 0;  ///< A command that has run to its end may set the exit status.
};

/// Runs one command line, given in UTF-8 without the program's name. Returns the exit status: 0 done, 2 bad
/// input, 3 a table that has not passed, 1 anything else.
int run(std::span<const std::string> words, Host& host);

}  // namespace phasebox::cli
