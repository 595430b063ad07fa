#pragma once

#include <span>
#include <vector>

#include "physics/contacts/contact.hpp"

namespace phasebox::physics {

/// Union-find: sorts particles into the sets that some joins connect.
class DisjointSets {
 public:
  /// Makes each particle a set of its own again, in time proportional to the joins since the last call.
  void reset(std::size_t particle_count);
  void join(std::uint32_t a, std::uint32_t b);

  /// One particle that stands for the whole set.
  std::uint32_t root(std::uint32_t particle) {
    while (parents_[particle] != particle) particle = parents_[particle] = parents_[parents_[particle]];
    return particle;
  }

  /// Groups some items by set, keeping their order within each. On entry `places` holds a particle of each
  /// item, and on return the item's place in the new order. The result gives where each group ends.
  std::span<const std::uint32_t> group(std::span<std::uint32_t> places);

 private:
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> joined_;
  std::vector<std::uint32_t> group_by_root_;  ///< Counted from 1; all 0 between calls.
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> ends_;
};

/// Contacts that are linked through moving particles, and so must be solved together.
using Island = std::span<Contact>;

class IslandFinder {
 public:
  /// Reorders the contacts into islands, keeping their order within each. Islands of links alone are left
  /// out. Valid until the next call.
  const std::vector<Island>& find(std::vector<Contact>& contacts, std::size_t particle_count);

  const std::vector<Island>& islands() const { return islands_; }

 private:
  DisjointSets sets_;
  std::vector<std::uint32_t> places_;
  std::vector<Contact> sorted_;
  std::vector<Island> islands_;
};

/// The particles that these contacts can move, in order, each once.
void list_particles(std::span<const Contact> contacts, std::vector<std::uint32_t>& out);

}  // namespace phasebox::physics
