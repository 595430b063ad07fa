#include "render/solid_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <glm/common.hpp>

namespace phasebox::render {
namespace {

constexpr float points_to_a_shadow_texel = 3;

/// What the solids cover of the clip, with room for a shadow's blur, on whole pixels. Software OpenGL pays
/// for each pixel, so no more than this is cleared and pasted.
Rect region_of(const Solids& solids, const Rect& clip, float density) {
  Rect covered{clip.max, clip.min};
  const auto add = [&covered](glm::vec2 at, float radius) {
    covered = {glm::min(covered.min, at - radius), glm::max(covered.max, at + radius)};
  };
  for (const Solids::Vertex& vertex : solids.vertices) add(vertex.at, 0);
  for (const Solids::Ball& ball : solids.balls) add(ball.at, ball.radius);
  covered = covered.grown(4 * points_to_a_shadow_texel);
  return {glm::floor(glm::max(covered.min, clip.min) * density) / density,
          glm::ceil(glm::min(covered.max, clip.max) * density) / density};
}

void use_in(const Program& program, const Rect& region) {
  program.use();
  glUniform4f(program["region"], region.min.x, region.min.y, region.size().x, region.size().y);
}

}  // namespace

SolidPass::SolidPass()
    : vertices_(sizeof(Solids::Vertex),
                {{3, GL_FLOAT, 0},
                 {3, GL_FLOAT, offsetof(Solids::Vertex, normal)},
                 {2, GL_FLOAT, offsetof(Solids::Vertex, weave)},
                 {4, GL_UNSIGNED_BYTE, offsetof(Solids::Vertex, color)}},
                false),
      balls_(sizeof(Solids::Ball), {{4, GL_FLOAT, 0}, {4, GL_UNSIGNED_BYTE, offsetof(Solids::Ball, color)}},
             true),
      largest_side_(std::min(integer_of(GL_MAX_TEXTURE_SIZE), integer_of(GL_MAX_RENDERBUFFER_SIZE))) {}

void SolidPass::draw(const Solids& solids, const Rect& clip, const Surface& surface) {
  if (solids.triangles.empty() && solids.balls.empty()) return;
  const Rect region = region_of(solids, clip, surface.density);
  if (region.size().x <= 0 || region.size().y <= 0) return;
  const float fine = surface.density < 2 ? 2 * surface.density : surface.density;
  const float texels = solids.finish == Solids::Finish::shadow ? 1 / points_to_a_shadow_texel : fine;
  const glm::ivec2 size = glm::clamp(glm::ivec2(glm::round(region.size() * texels)), 1, largest_side_);

  const auto framebuffer = static_cast<GLuint>(integer_of(GL_FRAMEBUFFER_BINDING));
  draw_image(solids, region, size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  aim_at(surface, clip);
  paste(solids, region, size, surface);
}

void SolidPass::reserve(glm::ivec2 size) {
  if (size.x <= capacity_.x && size.y <= capacity_.y) return;
  // A swinging cloth needs a little more with each frame.
  capacity_ = glm::min(glm::max(capacity_, size + size / 4), largest_side_);
  glBindTexture(GL_TEXTURE_2D, image_.id());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, capacity_.x, capacity_.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  sample_with(GL_LINEAR);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image_.id(), 0);
  glBindRenderbuffer(GL_RENDERBUFFER, depths_.id());
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, capacity_.x, capacity_.y);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths_.id());
}

void SolidPass::draw_image(const Solids& solids, const Rect& region, glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  reserve(size);
  glViewport(0, 0, size.x, size.y);
  glScissor(0, 0, size.x + 2, size.y + 2);  // Pasting reads a little past the edge.
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);

  use_in(sheet_program_, region);
  vertices_.upload<Solids::Vertex>(solids.vertices, GL_STREAM_DRAW);
  vertices_.draw_triangles(solids.triangles);
  use_in(ball_program_, region);
  balls_.upload<Solids::Ball>(solids.balls, GL_STREAM_DRAW);
  balls_.draw_quads(solids.balls.size());

  glDisable(GL_DEPTH_TEST);
}

void SolidPass::paste(const Solids& solids, const Rect& region, glm::ivec2 size,
                      const Surface& surface) const {
  const glm::vec2 used = glm::vec2(size) / glm::vec2(capacity_);
  use_in(paste_program_, region);
  glUniform2f(paste_program_["target_size"], surface.size.x, surface.size.y);
  glUniform2f(paste_program_["used"], used.x, used.y);
  glUniform1f(paste_program_["opacity"], solids.opacity);
  glUniform1i(paste_program_["shadow"], solids.finish == Solids::Finish::shadow ? 1 : 0);
  glBindTexture(GL_TEXTURE_2D, image_.id());
  // At an edge the image's colour is already thinned by its cover.
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  no_records_.draw_quads(1);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

}  // namespace phasebox::render
