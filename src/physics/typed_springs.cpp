#include "physics/typed_springs.hpp"

#include <algorithm>

#include "physics/force.hpp"
#include "physics/pair_potential.hpp"

namespace phasebox::physics {
namespace {

class TypedSpringForce final : public Force {
 public:
  TypedSpringForce(const TypedSprings& springs, const Model& model, TypedSlopes& typed)
      : points_(model.size()) {
    for (const auto& [text, ends] : springs) {
      std::vector<IndexPair> pairs;
      for (const auto& [from, to] : ends) {
        pairs.emplace_back(from, to.particle.value_or(static_cast<std::uint32_t>(points_.size())));
        if (!to.particle) points_.push_back(to.point);
      }
      const auto list_pairs = [&](std::size_t most) {
        const auto anchors = std::span(points_).subspan(model.size());
        const auto first = std::span(pairs).first(std::min(most, pairs.size()));
        return Rows{.pairs = {first.begin(), first.end()}, .anchors = {anchors.begin(), anchors.end()}};
      };
      PairPotential potential({text}, model.scene(), typed, pairs.size(), list_pairs);
      groups_.push_back({std::move(potential), std::move(pairs)});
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

  double leap(ConstPoints from, ConstPoints to, const Mobility& /*mobility*/) override {
    const auto apart = [&](ConstPoints x, IndexPair pair) {
      return (pair.second < x.size() ? x[pair.second] : points_[pair.second]) - x[pair.first];
    };
    double most = 0;
    for (Group& group : groups_) {
      const NarrowFeatures* const features = group.potential.features();
      if (features == nullptr) continue;
      for (const IndexPair& pair : group.pairs)
        most = std::max(most, features->leap(apart(from, pair), apart(to, pair) - apart(from, pair)));
    }
    return most;
  }

 private:
  struct Group {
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

std::unique_ptr<Force> make_typed_springs(const TypedSprings& springs, const Model& model,
                                          TypedSlopes& typed) {
  return std::make_unique<TypedSpringForce>(springs, model, typed);
}

}  // namespace phasebox::physics
