// [[pair]]: a typed potential U(r) between every two particles, such as Lennard-Jones's. The force is its
// exact derivative (physics/pair_potential.hpp). With a cutoff c the energy is U(r) - U(c) inside it and 0
// beyond, and only neighbours are looked at (physics/neighbours.hpp).

#include <algorithm>
#include <numeric>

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
  PairForce(const PairLaw& law, const physics::Model& model)
      : text_(law.potential),
        potential_(law.potential, model.scene(), law.cutoff),
        neighbours_(members_of(law, model), law.cutoff) {}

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
      share.forces.assign(x_.size(), Vec3(0));
      share.tally = {};
      neighbours_.visit(k * count / shares_.size(), (k + 1) * count / shares_.size(), now.mobility,
                        [&](auto pairs) { potential_.add(pairs, x_, share.forces, share.tally); });
    });
    physics::Tally tally;
    for (const Share& share : shares_) {
      for (std::size_t i = 0; i < x_.size(); ++i) forces.add(i, share.forces[i]);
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

  std::vector<physics::TypedPotential> potentials() const override {
    const std::vector<std::uint32_t>& members = neighbours_.members();
    const auto append = [&members](physics::ConstPoints x, std::vector<double>& distances) {
      for (std::size_t a = 1; a < members.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) distances.push_back(glm::distance(x[members[a]], x[members[b]]));
      }
    };
    return {{text_, members.size() * (members.size() - 1) / 2, append, neighbours_.cutoff()}};
  }

  double leap(physics::ConstPoints from, physics::ConstPoints to,
              const physics::Mobility& mobility) const override {
    return neighbours_.leap(from, to, mobility);
  }

 private:
  struct Share {
    std::vector<Vec3> forces;
    physics::Tally tally;
  };

  void look_at(const physics::Instant& now) {
    x_.resize(now.x.size());
    for (std::size_t i = 0; i < x_.size(); ++i) x_[i] = now.x[i];
    potential_.set_time(now.t);
    neighbours_.update(x_, now.mobility);
  }

  std::string text_;
  physics::PairPotential potential_;
  physics::Neighbours neighbours_;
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
    model.add_force([law](const physics::Model& made) { return std::make_unique<PairForce>(law, made); });
}

/// Lennard-Jones's potential, for atoms of about the size that particles are drawn at.
Blueprint new_pair(const Placement& /*at*/) {
  return {.entries = {{"potential", Value::text("4*((0.2/r)^12 - (0.2/r)^6)")}}};
}

}  // namespace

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
