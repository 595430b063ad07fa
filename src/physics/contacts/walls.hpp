#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::physics {

/// Finds the walls near a place. Segments and solid balls are kept in a tree of bounding boxes.
class Walls {
 public:
  /// Of the walls with these indices.
  Walls(const std::vector<scene::Wall>& walls, std::span<const std::uint32_t> indices);

  /// Calls visit(index) for every wall within `distance` of `center`, and perhaps for a few more.
  template <class Visit>
  void near(const Vec3& center, double distance, const Visit& visit) const {
    for (const HalfSpace& half : half_spaces_) {
      if (glm::dot(half.normal, center - half.point) <= distance) visit(half.wall);
    }
    for (const Hollow& hollow : hollows_) {
      if (glm::distance(center, hollow.center) >= hollow.radius - distance) visit(hollow.wall);
    }
    const Box box{center.x - distance, center.y - distance, center.x + distance, center.y + distance};
    if (empty_box_.holds(box)) return;
    for (std::size_t i = 0; i < tree_.size();) {
      const Node& node = tree_[i];
      const bool overlaps = node.box.overlaps(box);
      if (overlaps && node.wall != Node::branch) visit(node.wall);
      i = overlaps ? i + 1 : node.after;
    }
  }

 private:
  struct HalfSpace {
    Vec3 point;
    Vec3 normal;
    std::uint32_t wall;
  };

  struct Hollow {
    Vec3 center;
    double radius;
    std::uint32_t wall;
  };

  struct Box {
    double left, bottom, right, top;

    bool overlaps(const Box& other) const {
      return left <= other.right && other.left <= right && bottom <= other.top && other.bottom <= top;
    }
    bool holds(const Box& other) const {
      return left < other.left && other.right < right && bottom < other.bottom && other.top < top;
    }
  };

  /// A branch is followed by its descendants, and `after` is the node that follows those.
  struct Node {
    static constexpr std::uint32_t branch = UINT32_MAX;

    Box box;
    std::uint32_t wall;
    std::uint32_t after;
  };

  static Box bounds(std::span<const Node> leaves);
  static Box find_empty_box(std::span<const Node> leaves);
  void build_tree(std::span<Node> leaves);

  std::vector<HalfSpace> half_spaces_;
  std::vector<Hollow> hollows_;
  std::vector<Node> tree_;
  Box empty_box_{};  ///< Nothing in the tree enters it. In a room, most particles are here.
};

}  // namespace phasebox::physics
