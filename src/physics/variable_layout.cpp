#include "physics/variable_layout.hpp"

#include <algorithm>

#include "scene/variables.hpp"

namespace phasebox::physics {

VariableLayout::VariableLayout(const scene::Scene& scene, ode::Layout& layout) {
  std::vector<std::uint32_t> nodes(scene.variables.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!scene.variables[i].acceleration) continue;
    nodes[i] = static_cast<std::uint32_t>(layout.nodes());
    ++layout.second_order.scalars;
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!scene.variables[i].rate) continue;
    nodes[i] = static_cast<std::uint32_t>(layout.nodes());
    ++layout.first_order.scalars;
  }

  for (const scene::Slot& slot : scene::slots_of(scene)) {
    if (scene.variables[slot.variable].stepped()) {
      const ode::Node node = layout.node(nodes[slot.variable]);
      places_.push_back({start_.size(), slot.is_velocity ? node.highest(0) : node.index(0),
                         nodes[slot.variable], slot.is_velocity});
    }
    start_.push_back(slot.start);
  }
}

const VariableLayout::Place* VariableLayout::find(std::size_t slot) const {
  const auto found = std::ranges::lower_bound(places_, slot, {}, &Place::slot);
  return found != places_.end() && found->slot == slot ? &*found : nullptr;
}

}  // namespace phasebox::physics
