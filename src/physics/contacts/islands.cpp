#include "physics/contacts/islands.hpp"

#include <algorithm>

namespace phasebox::physics {

std::uint32_t IslandFinder::root(std::uint32_t particle) {
  while (parents_[particle] != particle) particle = parents_[particle] = parents_[parents_[particle]];
  return particle;
}

const std::vector<Island>& IslandFinder::find(std::vector<Contact>& contacts, std::size_t particle_count) {
  parents_.resize(particle_count);
  for (const Contact& contact : contacts) {
    parents_[contact.particle] = contact.particle;
    if (contact.is_pair()) parents_[contact.other] = contact.other;
  }
  for (const Contact& contact : contacts) {
    if (contact.inverse_mass == 0 || contact.other_inverse_mass == 0) continue;
    const std::uint32_t joined = root(contact.other);
    parents_[root(contact.particle)] = joined;
  }

  order_.clear();
  for (std::uint32_t i = 0; i < contacts.size(); ++i) {
    order_.emplace_back(root(contacts[i].inverse_mass > 0 ? contacts[i].particle : contacts[i].other), i);
  }
  std::ranges::sort(order_);
  sorted_.clear();
  for (const auto& [island, i] : order_) sorted_.push_back(contacts[i]);
  contacts.swap(sorted_);

  islands_.clear();
  for (std::size_t first = 0, end = 1; end <= order_.size(); ++end) {
    if (end < order_.size() && order_[end].first == order_[first].first) continue;
    islands_.emplace_back(&contacts[first], end - first);
    first = end;
  }
  return islands_;
}

void list_particles(std::span<const Contact> contacts, std::vector<std::uint32_t>& out) {
  out.clear();
  for (const Contact& contact : contacts) {
    if (contact.inverse_mass > 0) out.push_back(contact.particle);
    if (contact.other_inverse_mass > 0) out.push_back(contact.other);
  }
  std::ranges::sort(out);
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

}  // namespace phasebox::physics
