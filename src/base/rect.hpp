#pragma once

#include <glm/ext/vector_float2.hpp>

namespace phasebox::base {

/// A part of a window or a page. y grows downwards.
struct Rect {
  glm::vec2 min{0};
  glm::vec2 max{0};

  glm::vec2 size() const { return max - min; }
  glm::vec2 center() const { return (min + max) * 0.5F; }
  bool contains(glm::vec2 p) const { return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y; }
  Rect grown(float by) const { return {min - by, max + by}; }
};

}  // namespace phasebox::base
