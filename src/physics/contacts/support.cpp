#include "physics/contacts/support.hpp"

#include <algorithm>

namespace phasebox::physics {

bool Cluster::curved() const {
  return std::ranges::any_of(contacts, [](const RestingContact& rest) {
    return rest.contact.shape != Contact::Shape::face && (!rest.stuck || rest.rubs());
  });
}

bool Cluster::rubs() const { return std::ranges::any_of(contacts, &RestingContact::rubs); }

Vec3 Pile::push_on(std::size_t particle) const {
  const auto found = std::ranges::lower_bound(pushes, particle, {}, &std::pair<std::uint32_t, Vec3>::first);
  return found != pushes.end() && found->first == particle ? found->second : Vec3(0);
}

bool Support::depends_on_velocity() const {
  return std::ranges::any_of(clusters, [](const Cluster& cluster) {
    return cluster.curved() || std::ranges::any_of(cluster.contacts, &RestingContact::steers);
  });
}

bool Support::rubs() const { return std::ranges::any_of(clusters, &Cluster::rubs); }

std::size_t Support::bytes() const {
  std::size_t sum = pile.particles.capacity() * sizeof(std::uint32_t) +
                    pile.loads.capacity() * sizeof(Pile::Load) +
                    pile.pushes.capacity() * sizeof(pile.pushes.front());
  for (const Cluster& cluster : clusters)
    sum += 2 * sizeof cluster + cluster.contacts.capacity() * sizeof(RestingContact);
  return sum;
}

bool Support::pile_up_curved() {
  for (const Cluster& cluster : clusters) {
    if (cluster.curved())
      pile.particles.insert(pile.particles.end(), cluster.particles.begin(), cluster.particles.end());
  }
  return std::erase_if(clusters, [](const Cluster& cluster) { return cluster.curved(); }) > 0;
}

bool Support::acts_like(const std::vector<Cluster>& others) const {
  const auto alike = [](const RestingContact& a, const RestingContact& b) {
    const bool same_friction = a.stuck == b.stuck && a.braking == b.braking && a.steers == b.steers &&
                               (a.steers || glm::distance(a.heading, b.heading) < 1e-12);
    const bool same_share =
        a.redundant == b.redundant && (a.redundant == std::array<bool, 3>{} || a.force == b.force);
    return a.contact.joins_same_bodies(b.contact) && a.contact.shape == b.contact.shape && same_friction &&
           same_share;
  };
  return std::ranges::equal(clusters, others, [&](const Cluster& a, const Cluster& b) {
    return std::ranges::equal(a.contacts, b.contacts, alike);
  });
}

}  // namespace phasebox::physics
