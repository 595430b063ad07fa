#include "physics/contacts/walls.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <ranges>
#include <tuple>
#include <utility>

namespace phasebox::physics {
namespace {

/// The corners of the box around some nodes.
std::pair<glm::dvec2, glm::dvec2> bounds(const auto& nodes) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const auto& node : nodes) {
    low = glm::min(low, glm::min(node.capsule.from, node.capsule.to) - node.capsule.radius);
    high = glm::max(high, glm::max(node.capsule.from, node.capsule.to) + node.capsule.radius);
  }
  return {low, high};
}

}  // namespace

Walls::Walls(const std::vector<scene::Wall>& walls, std::span<const std::uint32_t> indices) {
  std::vector<Node> leaves;
  for (const std::uint32_t i : indices) {
    const scene::Wall& wall = walls[i];
    if (wall.normal || wall.inside) {
      unbounded_.push_back({wall.from, wall.normal.value_or(Vec3(0)), wall.radius.value_or(0), i});
    } else {
      leaves.push_back(
          {{wall.from, wall.radius ? wall.from : wall.to, wall.radius.value_or(wall.thickness / 2)}, i});
    }
  }
  if (leaves.empty()) return;
  find_room(leaves);
  build_tree(leaves);
}

/// The capsule lies behind its tangent plane nearest to the path's middle, and the path in its points' hull.
bool Walls::Capsule::clears(const Path& path, double distance) const {
  const Flat middle = path.center();
  const Flat offset = offset_of(middle);
  const double length = glm::length(offset);
  return std::ranges::all_of(path.points, [&](const Flat& point) {
    return glm::dot(point - middle + offset, offset) > (radius + distance) * length;
  });
}

/// Each wall in turn cuts the room down to the largest part that lies to one side of it.
void Walls::find_room(std::span<const Node> leaves) {
  using Box = std::pair<Flat, Flat>;
  Box room = bounds(leaves);
  for (const Node& leaf : leaves) {
    const auto [low, high] = bounds(std::span(&leaf, 1));
    const auto [left, right] = room;
    if (low.x > right.x || left.x > high.x || low.y > right.y || left.y > high.y) continue;
    room = std::ranges::max(
        {Box{left, {low.x, right.y}}, Box{{high.x, left.y}, right}, Box{left, {right.x, low.y}},
         Box{{left.x, high.y}, right}},
        {}, [](const Box& box) { return (box.second - box.first).x * (box.second - box.first).y; });
    if (!(room.first.x < room.second.x && room.first.y < room.second.y)) return;
  }
  std::tie(room_low_, room_high_) = room;
}

/// A branch's capsule runs between its two ends that are furthest apart along its longer side.
void Walls::build_tree(std::span<Node> leaves) {
  if (leaves.size() == 1) return tree_.push_back(leaves.front());
  const auto [low, high] = bounds(leaves);
  const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
  const auto middle = [axis](const Node& leaf) { return leaf.capsule.from[axis] + leaf.capsule.to[axis]; };
  std::ranges::stable_sort(leaves, {}, middle);
  const auto by_axis = [axis](const Flat& point) { return point[axis]; };
  Capsule all{std::ranges::min(leaves.front().capsule.from, leaves.front().capsule.to, {}, by_axis),
              std::ranges::max(leaves.back().capsule.from, leaves.back().capsule.to, {}, by_axis), 0};
  for (const auto& [from, to, radius] : leaves | std::views::transform(&Node::capsule)) {
    all.radius = std::max(
        all.radius, radius + std::max(glm::length(all.offset_of(from)), glm::length(all.offset_of(to))));
  }
  const std::size_t self = tree_.size();
  tree_.push_back({all});
  build_tree(leaves.first(leaves.size() / 2));
  tree_[self].second_child = static_cast<std::uint32_t>(tree_.size());
  build_tree(leaves.subspan(leaves.size() / 2));
}

}  // namespace phasebox::physics
