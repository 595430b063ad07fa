#pragma once

// The algebra behind a row's square brackets.

#include "expr/tree.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::expr {

/// Gives an element the index that stood in its brackets, or says why that is none.
std::optional<std::string> read_index(const Tree& index, const Vocabulary& vocabulary, Element& element);

/// Consecutive values of `i`.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;

  bool contains(std::size_t i) const { return i >= first && i - first < count; }
  bool operator==(const Stretch&) const = default;
};

/// The values of `i` below `count` at which a tree names nothing beyond the end of a row. This and the next
/// two leave alone what stands inside a sum, which has an `i` of its own.
Stretch interior_of(const Tree& tree, std::size_t count, const Vocabulary& vocabulary);

/// The tree for one value of `i`, with the ends of rows written out.
Tree at_index(const Tree& tree, std::size_t i, const Vocabulary& vocabulary);

/// The tree with `i + by` for `i`.
Tree shifted(const Tree& tree, std::size_t by);

/// d/dt by the chain rule, with the velocity of each thing that the tree names. It is how fast a row's end
/// moves.
Tree rate_of_change(const Tree& tree, const Vocabulary& vocabulary);

}  // namespace phasebox::expr
