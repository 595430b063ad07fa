#include "physics/variable_layout.hpp"

#include "scene/variables.hpp"

namespace phasebox::physics {

VariableLayout::VariableLayout(const scene::Scene& scene, ode::Layout& layout)
    : shown_nodes_(scene.variables.size()), start_(scene::starting_values(scene)) {
  std::vector<std::uint32_t> first_nodes(scene.variables.size());
  for (const bool second_order : {true, false}) {
    for (std::size_t k = 0; k < first_nodes.size(); ++k) {
      const scene::Variable& variable = scene.variables[k];
      if (!(second_order ? variable.acceleration : variable.rate)) continue;
      first_nodes[k] = static_cast<std::uint32_t>(layout.nodes());
      shown_nodes_[k] = first_nodes[k] + static_cast<std::uint32_t>(variable.shown_element());
      (second_order ? layout.second_order : layout.first_order).scalars += variable.size();
    }
  }

  place_of_slot_.assign(start_.size(), UINT32_MAX);
  for (const bool is_velocity : {false, true}) {
    for (std::size_t k = 0; k < first_nodes.size(); ++k) {
      const scene::Variable& variable = scene.variables[k];
      if (is_velocity ? !variable.acceleration : !variable.stepped()) continue;
      const ode::Node node = layout.node(first_nodes[k]);
      const Run& run = runs_.emplace_back(Run{k, scene::first_slot(scene, k, is_velocity),
                                              is_velocity ? node.highest(0) : node.index(0), variable.size(),
                                              is_velocity});
      for (std::uint32_t i = 0; i < run.count; ++i) {
        place_of_slot_[run.slot + i] = static_cast<std::uint32_t>(places_.size());
        places_.push_back({run.slot + i, run.index + i, first_nodes[k] + i, is_velocity});
      }
    }
  }
  for (const Run& run : runs_) {
    const bool follows = !joined_.empty() && run.slot == joined_.back().slot + joined_.back().count &&
                         run.index == joined_.back().index + joined_.back().count;
    if (follows) joined_.back().count += run.count;
    if (!follows) joined_.push_back(run);
  }
}

}  // namespace phasebox::physics
