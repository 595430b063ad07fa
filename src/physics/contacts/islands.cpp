#include "physics/contacts/islands.hpp"

#include <algorithm>
#include <numeric>

namespace phasebox::physics {

void DisjointSets::reset(std::size_t particle_count) {
  if (parents_.size() != particle_count) {
    parents_.resize(particle_count);
    std::iota(parents_.begin(), parents_.end(), 0U);
    group_by_root_.assign(particle_count, 0);
    joined_.clear();
  }
  for (const std::uint32_t particle : joined_) parents_[particle] = particle;
  joined_.clear();
}

void DisjointSets::join(std::uint32_t a, std::uint32_t b) {
  const auto [low, high] = std::minmax({root(a), root(b)});
  if (low == high) return;
  parents_[high] = low;
  joined_.push_back(high);
}

// A counting sort.
std::span<const std::uint32_t> DisjointSets::group(std::span<std::uint32_t> places) {
  roots_.clear();
  ends_.clear();
  for (std::uint32_t& place : places) {
    const std::uint32_t set = root(place);
    if (group_by_root_[set] == 0) {
      roots_.push_back(set);
      ends_.push_back(0);
      group_by_root_[set] = static_cast<std::uint32_t>(roots_.size());
    }
    place = group_by_root_[set] - 1;
    ++ends_[place];
  }
  std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
  for (std::uint32_t& place : places) place = ends_[place]++;
  for (const std::uint32_t set : roots_) group_by_root_[set] = 0;
  return ends_;
}

const std::vector<Island>& IslandFinder::find(std::vector<Contact>& contacts, std::size_t particle_count) {
  sets_.reset(particle_count);
  places_.clear();
  for (const Contact& contact : contacts) {
    if (contact.inverse_mass > 0 && contact.other_inverse_mass > 0)
      sets_.join(contact.particle, contact.other);
    places_.push_back(contact.mover());
  }
  const auto ends = sets_.group(places_);
  sorted_.resize(contacts.size());
  for (std::size_t i = 0; i < contacts.size(); ++i) sorted_[places_[i]] = contacts[i];
  contacts.swap(sorted_);

  islands_.clear();
  std::uint32_t first = 0;
  for (const std::uint32_t end : ends) {
    const Island island(&contacts[first], end - first);
    if (!std::ranges::all_of(island, &Contact::two_sided)) islands_.push_back(island);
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
