#pragma once

// What the lanes' cards say. Every word must be true of the scene at hand, not only of the method.

#include <string>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::plots {

/// One number for each lane, all on the same scale.
struct Metric {
  std::vector<std::string> texts;  ///< "energy error +318 %"; empty if there is nothing to show.
  std::string meaning;             ///< A sentence that says what they are.
};

/// The present value of the view's `metric`: by default the energy that each method made or lost or, in a
/// scene with no energy, the error if the reference is running.
Metric metric_of(const sim::Frame& frame, const scene::View& view);

/// What to expect of a lane's method or, if this scene breaks an assumption behind that, which one.
std::string expectation(const sim::Frame& frame, std::size_t lane);

/// What must stand beside a verdict of "stable" on a lane that blew up; empty for any other lane.
std::string stability_caveat(const sim::Frame& frame, std::size_t lane);

/// "blew up at 3.2 s" or "stalled at 1 s"; empty while the lane runs.
std::string stop_text(const sim::Frame& frame, std::size_t lane);

/// The same with the lane's name and the reason.
std::string stop_sentence(const sim::Frame& frame, std::size_t lane);

/// What keeps a sound lane from moving freely, a line each: "sticking on sign(v)", "stopped at 2 s".
std::vector<std::string> standing_of(const sim::Frame& frame, std::size_t lane);

}  // namespace phasebox::plots
