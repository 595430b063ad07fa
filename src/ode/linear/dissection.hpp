#pragma once

// Nested dissection: an order of elimination that keeps the factors of a sparse matrix sparse.
//
// Cut the graph in two with a few nodes, eliminate each half, and the cut last. Eliminating in one half never
// touches the other, so the halves fill in only themselves, and each is cut again in the same way.

#include "ode/linear/block_matrix.hpp"

namespace phasebox::ode {

struct Dissection {
  /// A cut, or a piece too small to cut: the nodes order[begin] up to order[end].
  struct Part {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::vector<std::size_t> children;  ///< The pieces that it separates.
  };

  std::vector<std::uint32_t> order;
  std::vector<Part> parts;  ///< Children come before their parent. The last is the root, which has no nodes.
};

/// It depends on the pattern alone, so a step's rounding does not depend on when the order was chosen.
Dissection dissect(const Pattern& pattern);

}  // namespace phasebox::ode
