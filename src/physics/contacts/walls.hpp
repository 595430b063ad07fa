#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::physics {

/// Finds the walls near a place. The segments are kept in a tree of bounding boxes.
class Walls {
 public:
  explicit Walls(const std::vector<scene::Wall>& walls);

  /// Calls visit(index) for every wall within `distance` of `center`, and perhaps for a few more.
  template <class Visit>
  void near(const Vec3& center, double distance, const Visit& visit) const {
    for (const HalfSpace& half : half_spaces_) {
      if (glm::dot(half.normal, center - half.point) <= distance) visit(half.wall);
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

  bool any_near(const Vec3& center, double distance) const {
    bool found = false;
    near(center, distance, [&](std::uint32_t /*wall*/) { found = true; });
    return found;
  }

 private:
  struct HalfSpace {
    Vec3 point;
    Vec3 normal;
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
  std::vector<Node> tree_;
  Box empty_box_{};  ///< No segment enters it. In a room, most particles are here.
};

}  // namespace phasebox::physics
