#pragma once

// A lane's past: where it went, and the trials that it took back.

#include "ui/canvas.hpp"

namespace phasebox::ui {

/// The trails up to `clock`, with a dot at each accepted step where there is room for one. Those of a
/// lane that blew up at the sample `left_at` end once they are far outside: its zigzag would fill the
/// picture.
void paint_trails(Canvas& canvas, const sim::LaneFrame& lane, double clock, const scene::View& view,
                  LaneLook look, float width, const render::Mesh* own_colors = nullptr,
                  std::optional<std::size_t> left_at = {});

/// The frame must have a reference.
void label_true_path(Canvas& canvas, const sim::Frame& frame, const scene::View& view);

/// A faint cross for each recent one; those of the last step are labelled.
void paint_rejected(Canvas& canvas, const sim::LaneFrame& lane, double clock, bool labels);

/// "h", "h/2", "h/4"; or its size, for a trial that an adaptive method refused.
std::string trial_name(const step::RejectedTrial& trial);

}  // namespace phasebox::ui
