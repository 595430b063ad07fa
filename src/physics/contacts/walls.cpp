#include "physics/contacts/walls.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace phasebox::physics {

Walls::Walls(const std::vector<scene::Wall>& walls, std::span<const std::uint32_t> indices) {
  std::vector<Node> leaves;
  for (const std::uint32_t i : indices) {
    const scene::Wall& wall = walls[i];
    if (wall.normal) {
      half_spaces_.push_back({wall.from, *wall.normal, i});
    } else if (wall.radius && wall.inside) {
      hollows_.push_back({wall.from, *wall.radius, i});
    } else if (wall.radius) {
      const Vec3 low = wall.from - *wall.radius;
      const Vec3 high = wall.from + *wall.radius;
      leaves.push_back({{low.x, low.y, high.x, high.y}, i, 0});
    } else {
      const Vec3 low = glm::min(wall.from, wall.to) - wall.thickness / 2;
      const Vec3 high = glm::max(wall.from, wall.to) + wall.thickness / 2;
      leaves.push_back({{low.x, low.y, high.x, high.y}, i, 0});
    }
  }
  if (!leaves.empty()) empty_box_ = find_empty_box(leaves);
  build_tree(leaves);
}

Walls::Box Walls::bounds(std::span<const Node> leaves) {
  Box all = leaves.front().box;
  for (const Node& leaf : leaves) {
    all = {std::min(all.left, leaf.box.left), std::min(all.bottom, leaf.box.bottom),
           std::max(all.right, leaf.box.right), std::max(all.top, leaf.box.top)};
  }
  return all;
}

/// Each wall in turn cuts it down to the largest part that lies to one side.
Walls::Box Walls::find_empty_box(std::span<const Node> leaves) {
  Box room = bounds(leaves);
  for (const Node& leaf : leaves) {
    if (!leaf.box.overlaps(room)) continue;
    room = std::ranges::max(
        {Box{room.left, room.bottom, leaf.box.left, room.top},
         Box{leaf.box.right, room.bottom, room.right, room.top},
         Box{room.left, room.bottom, room.right, leaf.box.bottom},
         Box{room.left, leaf.box.top, room.right, room.top}},
        {}, [](const Box& part) { return (part.right - part.left) * (part.top - part.bottom); });
    if (!(room.left < room.right && room.bottom < room.top)) return {};
  }
  return room;
}

void Walls::build_tree(std::span<Node> leaves) {
  constexpr std::size_t few = 6;  // Testing so few boxes costs no more than testing their parents would.
  if (leaves.size() <= few) {
    for (Node leaf : leaves) {
      leaf.after = static_cast<std::uint32_t>(tree_.size() + 1);
      tree_.push_back(leaf);
    }
    return;
  }
  const Box all = bounds(leaves);
  const bool wide = all.right - all.left > all.top - all.bottom;
  std::ranges::stable_sort(leaves, {}, [wide](const Node& leaf) {
    return wide ? leaf.box.left + leaf.box.right : leaf.box.bottom + leaf.box.top;
  });
  const std::size_t self = tree_.size();
  tree_.push_back({all, Node::branch, 0});
  build_tree(leaves.first(leaves.size() / 2));
  build_tree(leaves.subspan(leaves.size() / 2));
  tree_[self].after = static_cast<std::uint32_t>(tree_.size());
}

}  // namespace phasebox::physics
