#pragma once

// Colours, fonts and sizes. These functions read the current Dear ImGui context.

#include <imgui.h>

#include <cstdint>

#include "output/chart.hpp"
#include "render/picture.hpp"

namespace phasebox::ui {

using render::Color;
using render::Rect;

struct Theme {
  bool dark;
  Color canvas;  ///< Behind the scene and the plots.
  Color panel;
  Color card;  ///< Cards, buttons and fields.
  Color hover;
  Color border;
  Color grid;
  Color text;
  Color muted;
  Color accent;
  Color selected;  ///< Behind a button that is on.
  Color wall;
  Color warning;
  Color danger;
  Color good;
};

const Theme& theme();

/// A length of the design, scaled by the display and the user's text size.
float px(float length);

/// How the lane with a given sim::LaneFrame::style looks, wherever it appears.
struct LaneLook {
  Color color;
  render::Dashes dashes;  ///< Scaled already.
  render::Shape marker;
};

LaneLook lane_look(int style);

/// For a line of this width, in design lengths.
render::Dashes dashes_of(output::Dash dash, float width);
render::Shape shape_of(output::Marker marker);

/// The colour with its opacity multiplied.
Color faded(Color color, float opacity);
Color mixed(Color from, Color to, float share);
/// The colour, sunk into the canvas as far as leaves it this contrast: 3 for a line, and 4.5 for text.
Color faintest(Color color, float contrast);

/// From a scene's 0xRRGGBB.
Color from_rgb(std::uint32_t value);

enum class Font { body, small, tiny, strong, heading, subtitle, title, formula, code };

/// Uses a font for as long as it lives.
class WithFont {
 public:
  explicit WithFont(Font font);
  WithFont(const WithFont&) = delete;
  WithFont& operator=(const WithFont&) = delete;
  ~WithFont();
};

inline ImVec2 im(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 vec(ImVec2 v) { return {v.x, v.y}; }

}  // namespace phasebox::ui
