#pragma once

// OpenGL's objects as owners. All of them need a current context, from their making to their end.

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <glad/glad.h>
#endif

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "base/resource.hpp"
#include "render/renderer.hpp"

namespace phasebox::render {

/// The files of shaders/.
std::span<const base::Resource> shaders();

/// A buffer, texture, vertex array or the like, given OpenGL's pair of functions for its kind.
class Object {
 public:
  Object(PFNGLGENBUFFERSPROC make, PFNGLDELETEBUFFERSPROC destroy) : destroy_(destroy) { make(1, &id_); }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { destroy_(1, &id_); }

  GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
  PFNGLDELETEBUFFERSPROC destroy_;
};

class Program {
 public:
  /// Each stage is common.glsl and then the named files. Throws std::runtime_error with the driver's log.
  Program(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }
  GLint operator[](const char* uniform) const { return glGetUniformLocation(id_, uniform); }

 private:
  GLuint id_;
};

/// One input of a vertex shader. Bytes are read as fractions of 255, and GL_INT stays whole.
struct Attribute {
  int count;
  GLenum type;
  std::size_t offset;
};

/// A buffer of records, and how a shader reads them.
class Records {
 public:
  Records(std::size_t stride, std::initializer_list<Attribute> attributes, bool one_per_instance);

  template <class Record>
  void upload(std::span<const Record> records, GLenum usage) const {
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(records.size_bytes()), records.data(), usage);
  }

  void draw_quads(std::size_t count) const;
  void draw_triangles(std::size_t corners) const;
  void draw_triangles(std::span<const std::uint32_t> corners) const;

 private:
  Object array_{glGenVertexArrays, glDeleteVertexArrays};
  Object buffer_{glGenBuffers, glDeleteBuffers};
  Object indices_{glGenBuffers, glDeleteBuffers};
};

/// Makes what follows be blended onto this part of the surface.
void aim_at(const Surface& surface, const Rect& clip);

GLint integer_of(GLenum state);

/// Sets how the bound texture is read: GL_NEAREST or GL_LINEAR, with no mipmaps and no wrapping.
void sample_with(GLint filter);

}  // namespace phasebox::render
