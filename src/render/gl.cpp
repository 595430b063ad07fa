#include "render/gl.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>

namespace phasebox::render {
namespace {

#ifdef __EMSCRIPTEN__
constexpr std::string_view dialect =
    "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
#else
constexpr std::string_view dialect = "#version 330 core\n";
#endif

void attach(GLuint program, GLenum stage, std::initializer_list<std::string_view> files) {
  std::string source(dialect);
  source += base::find_resource(shaders(), "common.glsl").value();
  for (const std::string_view file : files) source += base::find_resource(shaders(), file).value();
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on with the program.
}

}  // namespace

Program::Program(std::initializer_list<std::string_view> vertex,
                 std::initializer_list<std::string_view> fragment)
    : id_(glCreateProgram()) {
  attach(id_, GL_VERTEX_SHADER, vertex);
  attach(id_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(id_);
  GLint linked = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  std::string message = "the graphics driver refused a shader; try updating it.";
  std::array<char, 2048> log{};
  std::array<GLuint, 2> stages{};
  glGetAttachedShaders(id_, stages.size(), nullptr, stages.data());
  for (const GLuint stage : stages) {
    glGetShaderInfoLog(stage, log.size(), nullptr, log.data());
    message += "\n" + std::string(log.data());
  }
  glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
  throw std::runtime_error(message + log.data());
}

Records::Records(std::size_t stride, std::initializer_list<Attribute> attributes, bool one_per_instance) {
  glBindVertexArray(array_.id());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  const auto size = static_cast<GLsizei>(stride);
  GLuint location = 0;
  for (const Attribute& attribute : attributes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
    const auto* offset = reinterpret_cast<const void*>(attribute.offset);
    if (attribute.type == GL_INT) {
      glVertexAttribIPointer(location, attribute.count, attribute.type, size, offset);
    } else {
      const GLboolean fraction = attribute.type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE;
      glVertexAttribPointer(location, attribute.count, attribute.type, fraction, size, offset);
    }
    glVertexAttribDivisor(location, one_per_instance ? 1 : 0);
    glEnableVertexAttribArray(location++);
  }
  glBindVertexArray(0);
}

void Records::draw_quads(std::size_t count) const {
  glBindVertexArray(array_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count));
}

void Records::draw_triangles(std::size_t corners) const {
  glBindVertexArray(array_.id());
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners));
}

void Records::draw_triangles(std::span<const std::uint32_t> corners) const {
  glBindVertexArray(array_.id());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(corners.size_bytes()), corners.data(),
               GL_STREAM_DRAW);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(corners.size()), GL_UNSIGNED_INT, nullptr);
}

void aim_at(const Surface& surface, const Rect& clip) {
  const auto pixels = [&](float points) {
    return std::max(static_cast<GLint>(std::lround(points * surface.density)), 0);
  };
  const GLint height = pixels(surface.size.y);
  glViewport(0, 0, pixels(surface.size.x), height);
  glEnable(GL_SCISSOR_TEST);
  glScissor(pixels(clip.min.x), height - pixels(clip.max.y),
            std::max(pixels(clip.max.x) - pixels(clip.min.x), 0),
            std::max(pixels(clip.max.y) - pixels(clip.min.y), 0));
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

#ifndef __EMSCRIPTEN__
bool load_opengl(void* (*find)(const char*)) {
  return gladLoadGLLoader(find) != 0 && GLAD_GL_VERSION_3_3 != 0;
}
#endif

GLint integer_of(GLenum state) {
  GLint value = 0;
  glGetIntegerv(state, &value);
  return value;
}

void sample_with(GLint filter) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace phasebox::render
