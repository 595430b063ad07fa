#pragma once

// Draws textured triangles, of which panels and text are made. It asks OpenGL nothing, since in a browser
// every question waits for the graphics card.

#include <glm/ext/vector_int2.hpp>
#include <span>

#include "render/renderer.hpp"

namespace phasebox::render {

class TexturedPass {
 public:
  struct Vertex {
    glm::vec2 at;
    glm::vec2 texel;  ///< From 0 to 1.
    Color color;
  };

  TexturedPass();
  ~TexturedPass();

  /// Copies the rows from `top` up to `bottom` of an RGBA image, or all if the texture is new.
  void update_texture(int id, glm::ivec2 size, const std::uint8_t* pixels, int top, int bottom);
  void drop_texture(int id);

  void load(std::span<const Vertex> vertices);
  /// Three indices into those make a triangle.
  void draw(std::span<const std::uint32_t> indices, int texture, const Rect& clip, const Surface& surface);

 private:
  struct Device;
  std::unique_ptr<Device> device_;
};

}  // namespace phasebox::render
