#pragma once

// What the renderer draws: plain lists, in points from the top left corner, that know nothing of scenes.

#include <array>
#include <cstdint>
#include <glm/ext/matrix_float4x4.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "base/rect.hpp"

namespace phasebox::render {

/// 0xAABBGGRR, as Dear ImGui packs it.
using Color = std::uint32_t;

using base::Rect;

/// Lengths on, off, on, off, in points. All zero is a solid line.
using Dashes = std::array<float, 4>;

/// A straight line with round ends.
struct Stroke {
  glm::vec2 from;
  glm::vec2 to;
  float width;
  float travelled;  ///< How far into the dash pattern it starts.
  Dashes dashes;
  Color color;
};

enum class Shape : std::uint32_t { disc, square, diamond, triangle, triangle_down, plus, cross, ring };

struct Mark {
  glm::vec2 at;
  float radius;
  Shape shape;
  Color color;
};

struct Corner {
  glm::vec2 at;
  Color color;
};

/// The part of a crowd that seldom changes. It stays on the graphics card for as long as it lives.
struct Mesh {
  struct Node {
    float radius;
    Color color;  ///< 0 for the crowd's.
  };
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    float rest_length;
  };

  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<glm::vec3> anchors;  ///< Ends of links, numbered on from the last node.
};

/// Many particles and springs, which the graphics card projects and tints itself.
struct Crowd {
  std::shared_ptr<const Mesh> mesh;
  std::span<const glm::vec3> positions;  ///< One a node, hidden if not finite. They must outlive the drawing.
  glm::mat4 to_screen{1};                ///< Its x and y are divided by its w.
  float scale = 1;                       ///< Points to a unit of length.
  float least_radius = 1;
  float link_width = 1;
  Shape shape = Shape::disc;
  bool nodes = true;
  Color color = 0;
  Color stretched = 0;
  Color squeezed = 0;
};

/// Cloth and balls that hide one another. A place's z grows towards the viewer, in points too.
struct Solids {
  /// Lit from the viewer's upper left, or one soft grey patch wherever anything lies.
  enum class Finish { lit, shadow };

  struct Vertex {
    glm::vec3 at;
    glm::vec3 normal;  ///< Right, up and towards the viewer.
    glm::vec2 weave;   ///< The cloth's checks change shade at each whole number.
    Color color;
  };
  struct Ball {
    glm::vec3 at;
    float radius;
    Color color;  ///< 0 is unseen, and only hides what is behind it.
  };

  Finish finish = Finish::lit;
  float opacity = 1;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> triangles;  ///< Three vertices each.
  std::vector<Ball> balls;
};

/// Three corners make a triangle.
using Layer = std::variant<std::vector<Stroke>, std::vector<Mark>, std::vector<Corner>, Crowd, Solids>;

struct Picture {
  Rect clip;
  std::vector<Layer> layers;  ///< From the back to the front.
};

}  // namespace phasebox::render
