#include "physics/contacts/support.hpp"

#include <algorithm>
#include <ranges>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

Vec3 RestingContact::direction(std::size_t k, const Vec3& normal_now) const {
  if (k == 0) return normal_now;
  const Vec3 aside = 2 * normal.z * normal.z < 1 ? Vec3(0, 0, 1) : Vec3(1, 0, 0);
  const Vec3 tangent = glm::normalize(glm::cross(aside, normal_now));
  return k == 1 ? tangent : glm::cross(normal_now, tangent);
}

bool Cluster::curved() const {
  return std::ranges::any_of(contacts, [](const RestingContact& rest) {
    return rest.shape != Contact::Shape::face && (!rest.stuck || rest.rubs());
  });
}

std::size_t Support::bytes() const {
  std::size_t sum = pile.particles.capacity() * sizeof(std::uint32_t) +
                    pile.loads.capacity() * sizeof(Pile::Load) + pile.pushes.capacity() * sizeof(Vec3);
  for (const Cluster& cluster : clusters)
    sum += 2 * sizeof cluster + cluster.contacts.capacity() * sizeof(RestingContact);
  return sum;
}

bool Support::pile_up_curved() {
  for (const Cluster& cluster : clusters | std::views::filter(&Cluster::curved)) pile.add(cluster.particles);
  return std::erase_if(clusters, [](const Cluster& cluster) { return cluster.curved(); }) > 0;
}

bool Support::acts_like(const std::vector<Cluster>& others) const {
  const auto alike = [](const RestingContact& a, const RestingContact& b) {
    const bool same_friction = a.stuck == b.stuck && a.braking == b.braking && a.steers == b.steers &&
                               (a.steers || glm::distance(a.heading, b.heading) < tolerance::speed_rounding);
    const bool same_share =
        a.redundant == b.redundant && (a.redundant == std::array<bool, 3>{} || a.force == b.force);
    return RowId(a) == b && a.shape == b.shape && same_friction && same_share;
  };
  return std::ranges::equal(clusters, others, [&](const Cluster& a, const Cluster& b) {
    return std::ranges::equal(a.contacts, b.contacts, alike);
  });
}

}  // namespace phasebox::physics
