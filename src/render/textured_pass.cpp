#include "render/textured_pass.hpp"

#include <cstddef>
#include <map>

#include "render/gl.hpp"

namespace phasebox::render {

struct TexturedPass::Device {
  Program program{{"textured.vert"}, {"textured.frag"}};
  Records vertices{sizeof(Vertex),
                   {{2, GL_FLOAT, 0},
                    {2, GL_FLOAT, offsetof(Vertex, texel)},
                    {4, GL_UNSIGNED_BYTE, offsetof(Vertex, color)}},
                   false};
  std::map<int, Object> textures;
};

TexturedPass::TexturedPass() : device_(std::make_unique<Device>()) {}
TexturedPass::~TexturedPass() = default;

void TexturedPass::update_texture(int id, glm::ivec2 size, const std::uint8_t* pixels, int top, int bottom) {
  const auto [entry, is_new] = device_->textures.try_emplace(id, glGenTextures, glDeleteTextures);
  glBindTexture(GL_TEXTURE_2D, entry->second.id());
  if (is_new) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    sample_with(GL_LINEAR);
  } else if (top < bottom) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, top, size.x, bottom - top, GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels + std::ptrdiff_t{4} * size.x * top);
  }
}

void TexturedPass::drop_texture(int id) { device_->textures.erase(id); }

void TexturedPass::load(std::span<const Vertex> vertices) {
  device_->vertices.upload(vertices, GL_STREAM_DRAW);
}

void TexturedPass::draw(std::span<const std::uint32_t> indices, int texture, const Rect& clip,
                        const Surface& surface) {
  aim_at(surface, clip);
  device_->program.use();
  glUniform2f(device_->program["target_size"], surface.size.x, surface.size.y);
  glBindTexture(GL_TEXTURE_2D, device_->textures.at(texture).id());
  device_->vertices.draw_triangles(indices);
}

}  // namespace phasebox::render
