#include "render/gl.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace phasebox::render {
namespace {

void attach(GLuint program, GLenum stage, std::initializer_list<std::string_view> files) {
  std::string source(base::find_resource(shaders(), "common.glsl").value());
  for (const std::string_view file : files) source += base::find_resource(shaders(), file).value();
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on with the program.
  if (compiled == GL_FALSE) {
    throw std::runtime_error("the graphics driver refused a shader; try updating it.\n" +
                             std::string(log.data()));
  }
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
  if (linked == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
    throw std::runtime_error("the graphics driver could not link the shaders; try updating it.\n" +
                             std::string(log.data()));
  }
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
