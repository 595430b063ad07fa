#include "physics/typed_springs.hpp"

#include <algorithm>

#include "physics/force.hpp"
#include "physics/pair_potential.hpp"

namespace phasebox::physics {
namespace {

class TypedSpringForce final : public Force {
 public:
  TypedSpringForce(const TypedSprings& springs, const Model& model) : points_(model.size()) {
    for (const auto& [text, ends] : springs) {
      Group& group = groups_.emplace_back(Group{text, PairPotential(text, model.scene()), {}});
      for (const auto& [from, to] : ends) {
        group.pairs.emplace_back(from, to.particle.value_or(static_cast<std::uint32_t>(points_.size())));
        if (!to.particle) points_.push_back(to.point);
      }
    }
  }

  Traits traits() const override {
    return {.does_work = std::ranges::any_of(
                groups_, [](const Group& group) { return group.potential.changes_with_time(); })};
  }

  Tally add(const Instant& now, Points forces) override {
    look_at(now);
    forces_.assign(points_.size(), Vec3(0));
    Tally tally;
    for (const Group& group : groups_) group.potential.add(group.pairs, points_, forces_, tally);
    for (std::size_t i = 0; i < now.x.size(); ++i) forces.add(i, forces_[i]);
    return tally;
  }

  void add_jacobian(const Instant& now, ode::Jacobian& out) override {
    look_at(now);
    PairJacobian jacobian(now.mobility.inverse_mass, out);
    for (const Group& group : groups_)
      group.potential.add_jacobian(group.pairs, points_, now.x.size(), jacobian);
  }

  std::vector<TypedPotential> potentials() const override {
    std::vector<TypedPotential> all;
    all.reserve(groups_.size());
    for (const Group& group : groups_) {
      all.push_back(
          {group.text, group.pairs.size(), [this, &group](ConstPoints x, std::vector<double>& distances) {
             for (const auto& [i, j] : group.pairs)
               distances.push_back(glm::distance(x[i], j < x.size() ? x[j] : points_[j]));
           }});
    }
    return all;
  }

 private:
  struct Group {
    std::string text;
    PairPotential potential;
    std::vector<IndexPair> pairs;
  };

  void look_at(const Instant& now) {
    for (std::size_t i = 0; i < now.x.size(); ++i) points_[i] = now.x[i];
    for (Group& group : groups_) group.potential.set_time(now.t);
  }

  std::vector<Group> groups_;
  std::vector<Vec3> points_;  ///< The particles, and after them the fixed points that springs are tied to.
  std::vector<Vec3> forces_;
};

}  // namespace

std::unique_ptr<Force> make_typed_springs(const TypedSprings& springs, const Model& model) {
  return std::make_unique<TypedSpringForce>(springs, model);
}

}  // namespace phasebox::physics
