#pragma once

// Where a scene's motion takes place and how fast it goes, for the first view, Fit and the playback speed.

#include <functional>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::plots {

/// Calls `visit` with the place and radius of every particle of the sane lanes, and of every point of a trail
/// from before its lane blew up.
void visit_sane_places(const sim::Frame& frame, const std::function<void(Vec3, double)>& visit);

/// Whether two lanes' particles are within `distance` of each other now, and their trails have been all
/// along.
bool run_together(const sim::Frame& frame, std::size_t one, std::size_t other, double distance);

/// The time of the view's pause or, if it has none after the start, of so many seconds of playback.
double watched_until(double start, const scene::View& view, double seconds);

/// Some moments of a trial run, which show where the scene will go: the first twenty seconds of playback or,
/// if the motion runs off for good, the first three. None if that would take long to compute.
std::vector<sim::Frame> look_ahead(const sim::Frame& start, const scene::View& view);

/// The scene's `speed`. Without one it is 1, unless the motion would then look frozen or be a blur.
double suited_speed(const sim::Frame& frame);

/// "2×" or, far from real time or in another unit, "58 days/s".
std::string speed_text(const sim::Frame& frame, double speed);

/// What a run would start from, without loading it.
sim::Frame first_frame(const sim::Setup& setup);

}  // namespace phasebox::plots
