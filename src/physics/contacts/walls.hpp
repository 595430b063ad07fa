#pragma once

#include <cstdint>
#include <glm/ext/vector_double2.hpp>
#include <span>
#include <vector>

#include "physics/contacts/path.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

/// Finds the walls near a place or a path. Segments and solid balls are kept in a tree of capsules, which hug
/// a run of short segments far more closely than boxes do.
class Walls {
 public:
  /// Of the walls with these indices.
  Walls(const std::vector<scene::Wall>& walls, std::span<const std::uint32_t> indices);

  /// False if no wall is within `distance` of `center`, and that is quick to tell.
  bool may_reach(const Vec3& center, double distance) const {
    bool any = false;
    return visit_unbounded(center, distance, [&](std::uint32_t /*wall*/) { any = true; }) || any;
  }

  /// Calls visit(index) for every wall within `distance` of `center`, and perhaps for a few more.
  template <class Visit>
  void near(const Vec3& center, double distance, const Visit& visit) const {
    if (!visit_unbounded(center, distance, visit)) return;
    const auto reaches = [&](const Capsule& capsule) {
      const Flat offset = capsule.offset_of(center);
      return glm::dot(offset, offset) <= (capsule.radius + distance) * (capsule.radius + distance);
    };
    descend(0, center, reaches, visit);
  }

  /// The same along a path. Walls nearer to its start come first, by and large.
  template <class Visit>
  void along(const Path& path, double distance, const Visit& visit) const {
    if (!visit_unbounded(path.center(), distance + path.range(), visit)) return;
    descend(
        0, path.points[0], [&](const Capsule& capsule) { return !capsule.clears(path, distance); }, visit);
  }

 private:
  using Flat = glm::dvec2;

  /// All that is within `radius` of a segment, seen along z.
  struct Capsule {
    Flat from, to;
    double radius;

    /// From the nearest point of the segment.
    Flat offset_of(const Flat& point) const {
      const Flat along = to - from;
      const double progress = glm::dot(point - from, along);
      const double squared = glm::dot(along, along);
      return point - (progress <= 0 ? from : progress >= squared ? to : from + progress / squared * along);
    }
    bool clears(const Path& path, double distance) const;
  };

  /// A branch is followed by its first child.
  struct Node {
    Capsule capsule;
    std::uint32_t wall = 0;
    std::uint32_t second_child = 0;  ///< 0 for a leaf.
  };

  /// A half-space with its normal, or a hollow ball with its radius.
  struct Unbounded {
    Vec3 point;
    Vec3 normal;
    double radius;
    std::uint32_t wall;
  };

  /// Returns true if the tree must be searched too.
  template <class Visit>
  bool visit_unbounded(const Vec3& center, double distance, const Visit& visit) const {
    for (const auto& [point, normal, radius, wall] : unbounded_) {
      if ((radius > 0 ? radius - glm::distance(center, point) : glm::dot(normal, center - point)) <= distance)
        visit(wall);
    }
    return !tree_.empty() && !(room_low_.x < center.x - distance && center.x + distance < room_high_.x &&
                               room_low_.y < center.y - distance && center.y + distance < room_high_.y);
  }

  template <class Reaches, class Visit>
  void descend(std::uint32_t at, const Flat& start, const Reaches& reaches, const Visit& visit) const {
    const Node& node = tree_[at];
    if (!reaches(node.capsule)) return;
    if (node.second_child == 0) return visit(node.wall);
    const Capsule& first = tree_[at + 1].capsule;
    const Capsule& second = tree_[node.second_child].capsule;
    const Flat middle = (first.from + first.to + second.from + second.to) / 4.0;
    const bool in_order = glm::dot(start - middle, second.from + second.to - first.from - first.to) <= 0;
    descend(in_order ? at + 1 : node.second_child, start, reaches, visit);
    descend(in_order ? node.second_child : at + 1, start, reaches, visit);
  }

  void find_room(std::span<const Node> leaves);
  void build_tree(std::span<Node> leaves);

  std::vector<Unbounded> unbounded_;
  std::vector<Node> tree_;
  Flat room_low_{0}, room_high_{0};  ///< A box that nothing in the tree enters. Most of a gas is in it.
};

}  // namespace phasebox::physics
