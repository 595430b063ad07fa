#pragma once

// Draws solids into an image of their own, which has a depth buffer, and lays that over the picture. The
// image is finer than the screen, which smooths edges, or for shadows coarser, which softens them.

#include <glm/ext/vector_int2.hpp>

#include "render/gl.hpp"
#include "render/renderer.hpp"

namespace phasebox::render {

class SolidPass {
 public:
  SolidPass();

  /// Leaves the framebuffer, the viewport, the scissor box and the blending as it found them.
  void draw(const Solids& solids, const Rect& clip, const Surface& surface);

 private:
  void reserve(glm::ivec2 size);
  void draw_image(const Solids& solids, const Rect& region, glm::ivec2 size);
  void paste(const Solids& solids, const Rect& region, glm::ivec2 size, const Surface& surface) const;

  Program sheet_program_{{"solid.glsl", "sheet.vert"}, {"solid.glsl", "sheet.frag"}};
  Program ball_program_{{"solid.glsl", "ball.vert"}, {"solid.glsl", "ball.frag"}};
  Program paste_program_{{"solid.glsl", "paste.vert"}, {"paste.frag"}};
  Records vertices_;
  Records balls_;
  Records no_records_{0, {}, false};

  Object framebuffer_{glGenFramebuffers, glDeleteFramebuffers};
  Object image_{glGenTextures, glDeleteTextures};
  Object depths_{glGenRenderbuffers, glDeleteRenderbuffers};
  glm::ivec2 capacity_{0};
  int largest_side_;
};

}  // namespace phasebox::render
