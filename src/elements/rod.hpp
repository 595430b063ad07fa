#pragma once

#include <vector>

#include "physics/assembly.hpp"

namespace phasebox::elements {

struct RigidLink {
  scene::End from;
  scene::End to;
  double length = 0;
  std::size_t index = 0;  ///< Of the table that asks for it.
};

/// Joins the ends by rods. `table` is the kind of table that they come from.
void add_rods(physics::Assembly& model, std::vector<RigidLink> rods, const char* table);

}  // namespace phasebox::elements
