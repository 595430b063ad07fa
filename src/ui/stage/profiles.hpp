#pragma once

// Rows of unknowns, each drawn as its values against its places.

#include "sim/frame.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

struct ProfileLook {
  LaneLook lane;
  float width = 2.2F;
  bool alone = false;  ///< No other lane shares the canvas, so colour is free to tell the rows apart.
  bool dots = false;   ///< On the elements, where there is room.
};

/// Draws nothing unless the lane's scene is drawn as profiles.
void paint_profiles(Canvas& canvas, const sim::LaneFrame& lane, const ProfileLook& look);

/// Names one of the lanes, or if it is alone its rows. Each lane's name has a place of its own along the row.
void label_profiles(Canvas& canvas, const sim::Frame& frame, std::size_t lane, bool alone, Font font);

}  // namespace phasebox::ui
