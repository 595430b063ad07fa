#pragma once

#include <glm/common.hpp>
#include <glm/ext/vector_int2.hpp>

namespace phasebox::app {

/// A rectangle of the desktop.
struct Placement {
  glm::ivec2 corner{0};
  glm::ivec2 size{0};

  bool operator==(const Placement&) const = default;
};

/// The thickness of the title bar and the frame that the system draws around a window.
struct Borders {
  glm::ivec2 left_top{0};
  glm::ivec2 right_bottom{0};
};

inline constexpr glm::ivec2 least_window_size(640, 400);

/// Where the inside of a window goes so that the whole of it is centred on the screen. On a screen that is
/// too small even for the least size, the title bar stays within reach.
inline Placement centered(glm::ivec2 wanted, const Placement& screen, const Borders& borders) {
  const glm::ivec2 room = screen.size - borders.left_top - borders.right_bottom;
  const glm::ivec2 size = glm::max(glm::min(wanted, room), least_window_size);
  return {screen.corner + borders.left_top + glm::max(room - size, 0) / 2, size};
}

}  // namespace phasebox::app
