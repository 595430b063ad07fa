#pragma once

// Draws pictures with OpenGL 3.3 or WebGL2. Every line and marker is one instance of a rectangle, whose
// shader measures the distance to the true outline, so edges are smooth at any size without multisampling.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "render/picture.hpp"

namespace phasebox::render {

/// What is being drawn on.
struct Surface {
  glm::vec2 size{1};  ///< In points.
  float density = 1;  ///< Pixels to a point.
};

/// Finds OpenGL's functions in the current context. False if it is older than 3.3.
bool load_opengl(void* (*find)(const char* name));

void clear(Color color);

/// Calls `draw` with a new framebuffer bound, and returns its RGBA pixels from the bottom row up. Throws
/// std::runtime_error if the graphics card cannot make one so large.
std::vector<std::uint8_t> capture(int width, int height, const std::function<void()>& draw);

class Renderer {
 public:
  Renderer();
  ~Renderer();

  void draw(const Picture& picture, const Surface& surface);

 private:
  struct Device;
  std::unique_ptr<Device> device_;
};

}  // namespace phasebox::render
