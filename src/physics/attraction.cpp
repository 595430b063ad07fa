#include "physics/attraction.hpp"

#include "physics/blocks.hpp"

namespace phasebox::physics {
namespace {

struct Pull {
  std::uint32_t i;
  std::uint32_t j;
  Vec3 d;
  double s2;
  double strength;  ///< G mi mj / s³
};

template <class Visit>
void for_each_pull(const scene::World& world, ConstPoints x, const Mobility& mobility, const Visit& visit) {
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    for (std::uint32_t j = i + 1; j < x.size(); ++j) {
      if (mobility.moving_mass[i] == 0 && mobility.moving_mass[j] == 0) continue;
      const Vec3 d = x[j] - x[i];
      const double s2 = glm::dot(d, d) + world.softening * world.softening;
      if (s2 == 0) continue;  // It has no direction.
      visit(Pull{i, j, d, s2, world.attraction * mobility.mass[i] * mobility.mass[j] / (s2 * std::sqrt(s2))});
    }
  }
}

}  // namespace

double add_attraction(const scene::World& world, ConstPoints x, const Mobility& mobility, Points forces) {
  double potential = 0;
  for_each_pull(world, x, mobility, [&](const Pull& pull) {
    forces.add(pull.i, pull.strength * pull.d);
    forces.add(pull.j, -pull.strength * pull.d);
    potential -= pull.strength * pull.s2;
  });
  return potential;
}

void add_attraction_jacobian(const scene::World& world, ConstPoints x, const Mobility& mobility,
                             ode::Jacobian& out) {
  PairJacobian pairs(mobility.inverse_mass, out);
  for_each_pull(world, x, mobility, [&](const Pull& pull) {
    pairs.add(pull.i, pull.j, {pull.strength * (Mat3(1) - 3 / pull.s2 * glm::outerProduct(pull.d, pull.d))});
  });
}

}  // namespace phasebox::physics
