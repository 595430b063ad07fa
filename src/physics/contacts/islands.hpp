#pragma once

#include <span>
#include <vector>

#include "physics/contacts/contact.hpp"

namespace phasebox::physics {

/// Contacts that are linked through moving particles, and so must be solved together.
using Island = std::span<Contact>;

class IslandFinder {
 public:
  /// Reorders the contacts into islands, keeping their order within each. Valid until the next call.
  const std::vector<Island>& find(std::vector<Contact>& contacts, std::size_t particle_count);

  const std::vector<Island>& islands() const { return islands_; }

 private:
  std::uint32_t root(std::uint32_t particle);

  std::vector<std::uint32_t> parents_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order_;
  std::vector<Contact> sorted_;
  std::vector<Island> islands_;
};

/// The particles that these contacts can move, in order, each once.
void list_particles(std::span<const Contact> contacts, std::vector<std::uint32_t>& out);

}  // namespace phasebox::physics
