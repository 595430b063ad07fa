// [[pair]]: a typed potential U(r) between every two particles, such as Lennard-Jones's. The force is its
// exact derivative (physics/pair_potential.hpp). With a cutoff c the energy is U(r) - U(c) inside it and 0
// beyond, and only neighbours are looked at (physics/neighbours.hpp).

#include "elements/pair.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "base/parallel.hpp"
#include "elements/shared_keys.hpp"
#include "physics/force.hpp"
#include "physics/neighbours.hpp"

namespace phasebox::elements {
namespace {

struct PairLaw {
  std::optional<std::vector<std::uint32_t>> on;  ///< By default every particle.
  std::string potential;
  std::optional<double> cutoff;

  bool operator==(const PairLaw&) const = default;
};

std::vector<std::uint32_t> members_of(const PairLaw& law, const physics::Model& model) {
  if (law.on) return *law.on;
  std::vector<std::uint32_t> everyone(model.size());
  std::iota(everyone.begin(), everyone.end(), 0U);
  return everyone;
}

class PairForce final : public physics::Force {
 public:
  PairForce(const PairLaw& law, const physics::Model& model, physics::TypedSlopes& typed)
      : neighbours_(members_of(law, model), law.cutoff),
        potential_({law.potential, law.cutoff}, model.scene(), typed,
                   neighbours_.members().size() * (neighbours_.members().size() - 1) / 2,
                   [this](std::size_t most) { return first_pairs(most); }) {}

  Traits traits() const override { return {.does_work = potential_.changes_with_time()}; }

  physics::Tally add(const physics::Instant& now, physics::Points forces) override {
    look_at(now);
    // Each thread adds into forces of its own. The shares depend on the scene alone, and so do the sums.
    constexpr std::size_t smallest_share = 1024;
    constexpr std::size_t most_shares = 8;
    const std::size_t count = neighbours_.size();
    shares_.resize(std::clamp<std::size_t>(count / smallest_share, 1, most_shares));
    base::parallel_for(shares_.size(), [&](std::size_t k) {
      Share& share = shares_[k];
      const std::size_t begin = k * count / shares_.size();
      const std::size_t end = (k + 1) * count / shares_.size();
      std::tie(share.first, share.last) = neighbours_.reach(begin, end);
      share.forces.resize(x_.size());
      std::fill(share.forces.data() + share.first, share.forces.data() + share.last, Vec3(0));
      share.tally = {};
      neighbours_.visit(begin, end, now.mobility,
                        [&](auto pairs) { potential_.add(pairs, x_, share.forces, share.tally); });
    });
    physics::Tally tally;
    for (const Share& share : shares_) {
      for (std::size_t i = share.first; i < share.last; ++i) forces.add(i, share.forces[i]);
      tally += share.tally;
    }
    return tally;
  }

  void add_jacobian(const physics::Instant& now, ode::Jacobian& out) override {
    look_at(now);
    physics::PairJacobian jacobian(now.mobility.inverse_mass, out);
    neighbours_.visit(0, neighbours_.size(), now.mobility,
                      [&](auto pairs) { potential_.add_jacobian(pairs, x_, x_.size(), jacobian); });
  }

  double leap(physics::ConstPoints from, physics::ConstPoints to,
              const physics::Mobility& mobility) override {
    double most =
        physics::closing(neighbours_.members(), neighbours_.cutoff().value_or(0) / 4, from, to, mobility);
    const physics::NarrowFeatures* const features = potential_.features();
    if (features == nullptr || most > 1) return most;
    const double reach = std::min(features->distances().back(), neighbours_.cutoff().value_or(HUGE_VAL));
    std::vector<physics::PairGrid::Ball> balls;
    for (const std::uint32_t i : neighbours_.members()) {
      if (mobility.present(i))
        balls.push_back({(from[i] + to[i]) / 2.0, (reach + glm::distance(from[i], to[i])) / 2, i});
    }
    for (const auto& [i, j] : grid_.overlaps(balls))
      most = std::max(most, features->leap(from[j] - from[i], (to[j] - from[j]) - (to[i] - from[i])));
    return most;
  }

 private:
  struct Share {
    std::vector<Vec3> forces;
    std::size_t first = 0;  ///< It has forces only on these particles.
    std::size_t last = 0;
    physics::Tally tally;
  };

  physics::Rows first_pairs(std::size_t most) const {
    const std::vector<std::uint32_t>& members = neighbours_.members();
    physics::Rows rows;
    for (std::size_t a = 0; a < members.size() && rows.pairs.size() < most; ++a) {
      for (std::size_t b = a + 1; b < members.size() && rows.pairs.size() < most; ++b)
        rows.pairs.emplace_back(members[a], members[b]);
    }
    return rows;
  }

  void look_at(const physics::Instant& now) {
    x_.resize(now.x.size());
    for (std::size_t i = 0; i < x_.size(); ++i) x_[i] = now.x[i];
    potential_.set_time(now.t);
    neighbours_.update(x_, now.mobility);
  }

  physics::Neighbours neighbours_;
  physics::PairPotential potential_;
  physics::PairGrid grid_;
  std::vector<Vec3> x_;  ///< Pairs hop about, so each point's three parts are best kept together.
  std::vector<Share> shares_;
};

void check_pair(Table& table, Reading& reading) {
  const PairLaw& law = all<PairLaw>(reading.scene).back();
  if (!reading.sound || !law.cutoff) return;
  if (!std::isfinite(physics::potential_at(law.potential, reading.scene, *law.cutoff)))
    table["cutoff"].fail("is where the potential has no finite value, so it cannot be shifted to 0 there");
}

void join_pairs(const Scene& scene, Assembly& model) {
  for (const PairLaw& law : all<PairLaw>(scene))
    model.add_force([law](const physics::Model& made, physics::TypedSlopes& typed) {
      return std::make_unique<PairForce>(law, made, typed);
    });
}

double hard_core_of(const PairLaw& law, const Scene& scene, double kinetic_energy, double most) {
  double distance = 0;
  const expr::Expression energy(physics::potential_tree(law.potential, scene), [&](std::string_view name) {
    return name == "r" ? &distance : &scene.start;
  });
  const auto energy_at = [&](double r) {
    distance = std::min(r, law.cutoff.value_or(r));
    return energy();
  };
  double lowest = energy_at(3 * most);
  const double reachable = lowest + kinetic_energy;
  double r = most;
  while (r > 1e-6 * most && energy_at(r) <= reachable) {
    lowest = std::min(lowest, energy_at(r));
    r *= 0.98;
  }
  // Halving the distance doubles Coulomb's energy, and multiplies Lennard-Jones's by thousands.
  const bool hard = energy_at(r / 2) - lowest > 10 * (energy_at(r) - lowest);
  return hard && energy_at(r) > reachable ? r : 0;
}

/// Lennard-Jones's potential, for atoms of about the size that particles are drawn at.
Blueprint new_pair(const Placement& /*at*/) {
  return {.entries = {{"potential", Value::text("4*((0.2/r)^12 - (0.2/r)^6)")}}};
}

}  // namespace

double hard_core(const Scene& scene, std::size_t particle, double kinetic_energy, double most) {
  double core = 0;
  for (const PairLaw& law : all<PairLaw>(scene)) {
    if (!law.on || std::ranges::count(*law.on, particle) > 0)
      core = std::max(core, hard_core_of(law, scene, kinetic_energy, most));
  }
  return core;
}

Element pair_element() {
  return {{.table = "pair",
           .list = list_of<PairLaw>(),
           .most = scene::limits::pair_potentials,
           .keys = {into(&PairLaw::on, {.name = "on",
                                        .type = Type::particles,
                                        .help = "Names, with commas between them",
                                        .fallback = "every particle"}),
                    into(&PairLaw::potential, {.name = "potential",
                                               .type = Type::expression,
                                               .help = "The energy of two particles at the distance r",
                                               .required = true,
                                               .use = Use::distance}),
                    into(&PairLaw::cutoff,
                         {.name = "cutoff",
                          .help = "Particles further apart do not feel each other, which is far quicker",
                          .fallback = "none",
                          .range = Range::positive})},
           .check = check_pair,
           .couples_all_pairs =
               [](const Scene& scene) {
                 return std::ranges::any_of(all<PairLaw>(scene),
                                            [](const PairLaw& law) { return !law.cutoff; });
               },
           .example = new_pair},
          join_pairs};
}

}  // namespace phasebox::elements
