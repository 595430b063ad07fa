#include "physics/gravitation.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/parallel.hpp"

// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/gravitation.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "physics/packs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace phasebox::physics::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

/// The pulls between particle i and those from `begin` up to `end`. Returns their potential energy.
HWY_FLATTEN double attract_row(double constant, double softening, ConstPoints x, const Mobility& mobility,
                               Points forces, std::size_t i, std::size_t begin, std::size_t end) {
  // Two fixed particles have no energy that could change.
  const double* const masses = (mobility.moving_mass[i] > 0 ? mobility.mass : mobility.moving_mass).data();
  const Pack own_weight = all(constant * mobility.mass[i]);
  const Pack least_s2 = all(softening * softening);
  const Vec3 here = x[i];
  OrderedSum pull_x, pull_y, pull_z, depth;
  for_each_pack(end - begin, [&](std::size_t k, auto memory) HWY_ATTR {
    const std::size_t j = begin + k;
    const Pack dx = hn::Sub(memory.load(x.axis(0) + j), all(here.x));
    const Pack dy = hn::Sub(memory.load(x.axis(1) + j), all(here.y));
    const Pack dz = hn::Sub(memory.load(x.axis(2) + j), all(here.z));
    const Pack s2 = hn::Add(hn::Add(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(dz, dz)), least_s2);
    const Pack mass = memory.load(masses + j);
    // Particles in one place have no direction to pull in.
    const auto idle = hn::Or(hn::Eq(s2, all(0)), hn::Eq(mass, all(0)));
    const Pack strength =
        hn::IfThenZeroElse(idle, hn::Div(hn::Mul(own_weight, mass), hn::Mul(s2, hn::Sqrt(s2))));
    const auto pull = [&](std::size_t axis, Pack d, OrderedSum& on_i) HWY_ATTR {
      on_i.add(k, hn::Mul(strength, d));
      memory.store(hn::Sub(memory.load(forces.axis(axis) + j), hn::Mul(strength, d)), forces.axis(axis) + j);
    };
    pull(0, dx, pull_x);
    pull(1, dy, pull_y);
    pull(2, dz, pull_z);
    depth.add(k, hn::IfThenZeroElse(idle, hn::Mul(strength, s2)));
  });
  forces.add(i, {pull_x.total(), pull_y.total(), pull_z.total()});
  return -depth.total();
}

}  // namespace phasebox::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::physics {

HWY_EXPORT(attract_row);

/// The particles are cut into blocks, which meet as in a tournament: in round r, block a meets block r - a.
/// No block is in two meetings of a round, so those can run at once, and the order of every sum is fixed.
double add_gravitation(double constant, double softening, ConstPoints x, const Mobility& mobility,
                       Points forces) {
  constexpr std::size_t block = 256;  // Two of them fit in the first cache.
  const std::size_t blocks = (x.size() + block - 1) / block;
  const auto meet = [&](std::size_t a, std::size_t b) {
    const std::size_t end = std::min((b + 1) * block, x.size());
    double potential = 0;
    for (std::size_t i = a * block; i < (a + 1) * block && i + 1 < end; ++i) {
      if (mobility.present(i))
        potential += HWY_DYNAMIC_DISPATCH(attract_row)(constant, softening, x, mobility, forces, i,
                                                       std::max(i + 1, b * block), end);
    }
    return potential;
  };
  if (blocks <= 1) return meet(0, 0);

  std::vector<double> potentials(blocks);
  for (std::size_t round = 0; round < blocks; ++round) {
    base::parallel_for(blocks, [&](std::size_t a) {
      if (const std::size_t b = (round + blocks - a) % blocks; a <= b) potentials[a] += meet(a, b);
    });
  }
  return std::accumulate(potentials.begin(), potentials.end(), 0.0);
}

}  // namespace phasebox::physics
#endif
