// `attraction` in [world]: gravitation between all pairs. With d from particle i to j, and
// s² = |d|² + softening²,
//
//   f = G mi mj d / s³,    U = -G mi mj / s,    df/dd = G mi mj (I - 3 d dᵀ / s²) / s³.

#include <cmath>
#include <numeric>

#include "elements/element.hpp"
#include "physics/blocks.hpp"
#include "physics/force.hpp"
#include "physics/gravitation.hpp"
#include "physics/neighbours.hpp"

namespace phasebox::elements {
namespace {

struct Attraction {
  double constant = 0;
  double softening = 0;

  bool operator==(const Attraction&) const = default;
};

class Gravitation final : public physics::Force {
 public:
  explicit Gravitation(const Attraction& law) : law_(law) {}

  physics::Tally add(const physics::Instant& now, physics::Points forces) override {
    return {.potential =
                physics::add_gravitation(law_.constant, law_.softening, now.x, now.mobility, forces)};
  }

  void add_jacobian(const physics::Instant& now, ode::Jacobian& out) override {
    physics::PairJacobian pairs(now.mobility.inverse_mass, out);
    for_each_pull(now, [&](const Pull& pull) {
      pairs.add(pull.i, pull.j,
                {pull.strength * (physics::Mat3(1) - 3 / pull.s2 * glm::outerProduct(pull.d, pull.d))});
    });
  }

  double leap(physics::ConstPoints from, physics::ConstPoints to,
              const physics::Mobility& mobility) override {
    std::vector<std::uint32_t> everyone(from.size());
    std::iota(everyone.begin(), everyone.end(), 0U);
    return physics::closing(everyone, law_.softening, from, to, mobility);
  }

 private:
  struct Pull {
    std::uint32_t i;
    std::uint32_t j;
    Vec3 d;
    double s2;
    double strength;  ///< G mi mj / s³
  };

  template <class Visit>
  void for_each_pull(const physics::Instant& now, const Visit& visit) const {
    const physics::Mobility& mobility = now.mobility;
    for (std::uint32_t i = 0; i < now.x.size(); ++i) {
      for (std::uint32_t j = i + 1; j < now.x.size(); ++j) {
        if (mobility.moving_mass[i] == 0 && mobility.moving_mass[j] == 0) continue;
        const Vec3 d = now.x[j] - now.x[i];
        const double s2 = glm::dot(d, d) + law_.softening * law_.softening;
        if (s2 == 0) continue;  // It has no direction.
        visit(Pull{i, j, d, s2, law_.constant * mobility.mass[i] * mobility.mass[j] / (s2 * std::sqrt(s2))});
      }
    }
  }

  Attraction law_;
};

bool attracts(const Scene& scene) {
  return !all<Attraction>(scene).empty() && all<Attraction>(scene).front().constant != 0;
}

void join_attraction(const Scene& scene, Assembly& model) {
  if (!attracts(scene)) return;
  model.add_force([law = all<Attraction>(scene).front()](const physics::Model&, physics::TypedSlopes&) {
    return std::make_unique<Gravitation>(law);
  });
}

}  // namespace

Element attraction_element() {
  return {
      {
          .table = "world",
          .list = list_of<Attraction>(),
          .most = 1,
          .keys =
              {
                  into(&Attraction::constant,
                       {.name = "attraction", .help = "The constant G of gravitation between all particles"}),
                  into(&Attraction::softening, {.name = "softening",
                                                .help = "Keeps the attraction finite when particles meet",
                                                .range = Range::non_negative}),
              },
          .couples_all_pairs = attracts,
          .example =
              [](const Placement&) {
                return Blueprint{
                    .entries = {{"attraction", Value::number(1)}, {"softening", Value::number(0.1)}}};
              },
      },
      join_attraction};
}

}  // namespace phasebox::elements
