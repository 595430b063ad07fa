#pragma once

// Finds the direction of a vector in a formula, as dry friction has it in -mu*vx/hypot(vx, vy).

#include <optional>
#include <vector>

#include "expr/graph.hpp"

namespace phasebox::expr {

/// The parts of the vector whose length this is, as of abs(a), hypot(a, b) or sqrt(a^2 + b^2); else none.
std::vector<Id> parts_of(const Graph& graph, Id length);

/// A product that is `rest` times one part of a vector, over that vector's length.
struct Direction {
  Id rest = 0;
  Id length = 0;
  std::size_t part = 0;
};

std::optional<Direction> direction_in(Graph& graph, Id product);

}  // namespace phasebox::expr
