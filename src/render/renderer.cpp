#include "render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <list>
#include <stdexcept>
#include <string>

#include "render/gl.hpp"
#include "render/solid_pass.hpp"

namespace phasebox::render {
namespace {

std::array<float, 4> channels(Color color) {
  const auto channel = [color](unsigned shift) { return static_cast<float>((color >> shift) & 255U) / 255; };
  return {channel(0), channel(8), channel(16), channel(24)};
}

void set_color(GLint uniform, Color color) { glUniform4fv(uniform, 1, channels(color).data()); }

struct LoadedMesh {
  explicit LoadedMesh(const std::shared_ptr<const Mesh>& mesh) : source(mesh) {
    nodes.upload<Mesh::Node>(mesh->nodes, GL_STATIC_DRAW);
    links.upload<Mesh::Link>(mesh->links, GL_STATIC_DRAW);
  }

  std::weak_ptr<const Mesh> source;
  Records nodes{
      sizeof(Mesh::Node), {{1, GL_FLOAT, 0}, {4, GL_UNSIGNED_BYTE, offsetof(Mesh::Node, color)}}, true};
  Records links{sizeof(Mesh::Link), {{2, GL_INT, 0}, {1, GL_FLOAT, offsetof(Mesh::Link, rest_length)}}, true};
};

}  // namespace

struct Renderer::Device {
  Surface surface;
  Rect clip;

  Program stroke_program{{"stroke.glsl", "stroke.vert"}, {"stroke.frag"}};
  Program mark_program{{"mark.glsl", "mark.vert"}, {"mark.frag"}};
  Program fill_program{{"fill.vert"}, {"fill.frag"}};
  Program node_program{{"crowd.glsl", "mark.glsl", "node.vert"}, {"mark.frag"}};
  Program link_program{{"crowd.glsl", "stroke.glsl", "link.vert"}, {"stroke.frag"}};

  Records strokes{sizeof(Stroke),
                  {{4, GL_FLOAT, 0},
                   {2, GL_FLOAT, offsetof(Stroke, width)},
                   {4, GL_FLOAT, offsetof(Stroke, dashes)},
                   {4, GL_UNSIGNED_BYTE, offsetof(Stroke, color)}},
                  true};
  Records marks{sizeof(Mark),
                {{3, GL_FLOAT, 0},
                 {1, GL_UNSIGNED_INT, offsetof(Mark, shape)},
                 {4, GL_UNSIGNED_BYTE, offsetof(Mark, color)}},
                true};
  Records corners{sizeof(Corner), {{2, GL_FLOAT, 0}, {4, GL_UNSIGNED_BYTE, offsetof(Corner, color)}}, false};

  SolidPass solid_pass;

  std::size_t widest_texture = static_cast<std::size_t>(integer_of(GL_MAX_TEXTURE_SIZE));
  std::vector<glm::vec4> texels;
  Object position_texture{glGenTextures, glDeleteTextures};
  std::list<LoadedMesh> meshes;

  void use(const Program& program) const {
    program.use();
    glUniform2f(program["target_size"], surface.size.x, surface.size.y);
    glUniform1f(program["pixel"], 1 / surface.density);
  }

  void use(const Program& program, const Crowd& crowd) const {
    use(program);
    glUniformMatrix4fv(program["to_screen"], 1, GL_FALSE, &crowd.to_screen[0][0]);
    set_color(program["crowd_color"], crowd.color);
  }

  const LoadedMesh& load(const std::shared_ptr<const Mesh>& mesh) {
    for (const LoadedMesh& loaded : meshes) {
      if (loaded.source.lock() == mesh) return loaded;
    }
    return meshes.emplace_back(mesh);
  }

  /// A texel for each node and anchor, whose w is 0 if it is hidden: GLSL leaves a NaN's effect undefined.
  /// The texture has rows, because OpenGL promises a texture buffer only 65,536 texels.
  void upload_positions(const Crowd& crowd) {
    constexpr float farthest = 1e18F;  // Its square is still a float.
    texels.clear();
    for (const auto points : {crowd.positions, std::span<const glm::vec3>(crowd.mesh->anchors)}) {
      for (const glm::vec3 p : points) {
        const bool shown = std::abs(p.x) + std::abs(p.y) + std::abs(p.z) < farthest;
        texels.push_back(shown ? glm::vec4(p, 1) : glm::vec4(0));
      }
    }
    const std::size_t width = std::clamp<std::size_t>(texels.size(), 1, widest_texture);
    const std::size_t height = (texels.size() + width - 1) / width;
    texels.resize(width * height, glm::vec4(0));
    glBindTexture(GL_TEXTURE_2D, position_texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, static_cast<GLsizei>(width), static_cast<GLsizei>(height), 0,
                 GL_RGBA, GL_FLOAT, texels.data());
    sample_with(GL_NEAREST);
  }

  void draw(const Solids& layer) { solid_pass.draw(layer, clip, surface); }

  void draw(const std::vector<Stroke>& layer) const {
    use(stroke_program);
    strokes.upload<Stroke>(layer, GL_STREAM_DRAW);
    strokes.draw_quads(layer.size());
  }

  void draw(const std::vector<Mark>& layer) const {
    use(mark_program);
    marks.upload<Mark>(layer, GL_STREAM_DRAW);
    marks.draw_quads(layer.size());
  }

  void draw(const std::vector<Corner>& layer) const {
    use(fill_program);
    corners.upload<Corner>(layer, GL_STREAM_DRAW);
    corners.draw_triangles(layer.size());
  }

  void draw(const Crowd& crowd) {
    const LoadedMesh& mesh = load(crowd.mesh);
    upload_positions(crowd);
    if (const std::size_t links = crowd.mesh->links.size(); links > 0) {
      use(link_program, crowd);
      glUniform1f(link_program["width"], crowd.link_width);
      // However far its springs fly, a crowd draws at most this length of line.
      constexpr float line_budget = 4e7F;
      glUniform1f(link_program["longest_link"], line_budget / static_cast<float>(links));
      set_color(link_program["stretched"], crowd.stretched);
      set_color(link_program["squeezed"], crowd.squeezed);
      mesh.links.draw_quads(links);
    }
    if (crowd.nodes) {
      use(node_program, crowd);
      glUniform1f(node_program["scale"], crowd.scale);
      glUniform1f(node_program["least_radius"], crowd.least_radius);
      glUniform1i(node_program["shape"], static_cast<GLint>(crowd.shape));
      mesh.nodes.draw_quads(std::min(crowd.positions.size(), crowd.mesh->nodes.size()));
    }
  }
};

Renderer::Renderer() : device_(std::make_unique<Device>()) {}
Renderer::~Renderer() = default;

void Renderer::draw(const Picture& picture, const Surface& surface) {
  device_->surface = surface;
  device_->clip = picture.clip;
  device_->meshes.remove_if([](const LoadedMesh& mesh) { return mesh.source.expired(); });
  aim_at(surface, picture.clip);
  for (const Layer& layer : picture.layers) {
    std::visit([this](const auto& items) { device_->draw(items); }, layer);
  }
}

void clear(Color color) {
  const auto [red, green, blue, alpha] = channels(color);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(red, green, blue, alpha);
  glClear(GL_COLOR_BUFFER_BIT);
}

std::vector<std::uint8_t> capture(int width, int height, const std::function<void()>& draw) {
  const GLint largest = integer_of(GL_MAX_RENDERBUFFER_SIZE);
  if (std::max(width, height) > largest || std::min(width, height) < 1) {
    throw std::runtime_error("this graphics card draws pictures from 1 to " + std::to_string(largest) +
                             " pixels across; choose another size");
  }
  const Object storage(glGenRenderbuffers, glDeleteRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, storage.id());
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  // Deleting it binds the window's own again.
  const Object framebuffer(glGenFramebuffers, glDeleteFramebuffers);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage.id());
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error("the graphics card has no room for a picture so large; choose a smaller size");
  }
  draw();
  std::vector<std::uint8_t> pixels(std::size_t{4} * width * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

}  // namespace phasebox::render
