#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "physics/rows/row.hpp"

namespace phasebox::physics {

/// Contacts that are linked through moving particles, and so must be solved together.
template <class Item>
struct IslandOf {
  std::vector<Item> contacts;
  std::vector<std::uint32_t> particles;  ///< Those that move.

  void clear() {
    contacts.clear();
    particles.clear();
  }
};

/// By union-find, in time proportional to the contacts.
template <class Item>
class IslandFinder {
 public:
  /// Each of `also` gets an island even if it has no contact. The result is valid until the next call.
  std::span<IslandOf<Item>> find(std::span<const Item> contacts, const Mobility& mobility,
                                 std::span<const std::uint32_t> also = {}) {
    nodes_.resize(mobility.mass.size());
    for (; count_ > 0; islands_[--count_].clear()) {
      for (const std::uint32_t i : islands_[count_ - 1].particles) nodes_[i] = {};
    }
    for (const RowId& contact : contacts) {
      if (!mobility.moves(contact.particle) || !mobility.moves(contact.second())) continue;
      const auto [low, high] = std::minmax({root(contact.particle), root(contact.second())});
      if (low != high) nodes_[high].parent = low;
    }
    for (const Item& contact : contacts) {
      std::uint32_t island = none;
      for (const std::uint32_t i : {contact.particle, contact.second()}) {
        if (mobility.moves(i)) island = nodes_[i].island != none ? nodes_[i].island : enter(i);
      }
      if (island != none) islands_[island].contacts.push_back(contact);
    }
    for (const std::uint32_t i : also) enter(i);
    return std::span(islands_).first(count_);
  }

  /// Puts each island's particles in rising order, in which memory is far quicker to go through.
  void sort_particles() {
    for (IslandOf<Item>& island : std::span(islands_).first(count_)) island.particles.clear();
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].island != none) islands_[nodes_[i].island].particles.push_back(i);
    }
  }

  std::span<const IslandOf<Item>> all() const { return std::span(islands_).first(count_); }

  /// Null if it is in none.
  const IslandOf<Item>* of(std::uint32_t particle) const {
    return count_ == 0 || nodes_[particle].island == none ? nullptr : &islands_[nodes_[particle].island];
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Node {
    std::uint32_t parent = none;
    std::uint32_t island = none;
  };

  /// One particle that stands for all that have been joined to this one. The way there is shortened.
  std::uint32_t root(std::uint32_t particle) {
    std::uint32_t top = particle;
    while (nodes_[top].parent != none) top = nodes_[top].parent;
    while (particle != top) particle = std::exchange(nodes_[particle].parent, top);
    return top;
  }

  /// Lists a particle in its island, if it is not there yet.
  std::uint32_t enter(std::uint32_t particle) {
    std::uint32_t& island = nodes_[particle].island;
    if (island != none) return island;
    island = nodes_[particle].parent == none ? count_++ : enter(root(particle));
    if (islands_.size() < count_) islands_.emplace_back();
    islands_[island].particles.push_back(particle);
    return island;
  }

  std::vector<Node> nodes_;
  std::vector<IslandOf<Item>> islands_;  ///< Those from count_ on are only kept for their memory.
  std::uint32_t count_ = 0;
};

}  // namespace phasebox::physics
