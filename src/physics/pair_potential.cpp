#include "physics/pair_potential.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "scene/formulas.hpp"

namespace phasebox::physics {
namespace {

using expr::Tree;

Tree with(const Tree& tree, std::string_view name, const Tree& value) {
  return expr::substitute(
      tree, [&](std::string_view found) { return found == name ? std::optional(value) : std::nullopt; });
}

Tree shifted(const Tree& potential, const TypedSlopes::Potential& law, const scene::Scene& scene) {
  return law.cutoff ? potential - with(potential_tree(law.text, scene), "r", *law.cutoff) : potential;
}

/// U'/r. Two points in one place have no direction to push in.
Tree slope_over_distance(const Tree& potential) {
  return with(expr::parse("r > 0 ? slope*r^-1 : 0"), "slope", expr::derivative(potential, "r"));
}

/// Some pairs that are within the cutoff, and a program's results for them.
struct NearPairs {
  static constexpr std::size_t most = 256;  ///< All of this stays in the first cache.

  /// Takes pairs from the front of the list.
  void gather(std::span<const IndexPair>& list, std::span<const Vec3> x, double cutoff_squared) {
    std::size_t near = 0;
    std::size_t seen = 0;
    for (; seen < list.size() && near < most; ++seen) {
      const Vec3 apart = x[list[seen].second] - x[list[seen].first];
      const double squared = glm::dot(apart, apart);
      // Written whether it is near or not: a branch here would often be guessed wrong.
      pairs[near] = list[seen];
      d[near] = apart;
      r2[near] = squared;
      near += squared < cutoff_squared ? 1 : 0;
    }
    count = near;
    list = list.subspan(seen);
  }

  void run(const expr::Program& program, std::size_t formulas, const SideColumns& held, const Rows* rows) {
    inputs.assign(1, r2.data());
    sides.resize(held.values.size());
    for (std::size_t which = 0; which < sides.size(); ++which) {
      for (std::size_t k = 0; k < count; ++k)
        sides[which][k] =
            held.values[which][std::ranges::lower_bound(rows->pairs, pairs[k]) - rows->pairs.begin()];
      inputs.push_back(sides[which].data());
    }
    const std::array columns{results[0].data(), results[1].data(), results[2].data()};
    program.run(count, inputs, std::span(columns).first(formulas));
  }

  std::size_t count = 0;
  std::array<IndexPair, most> pairs;
  std::array<Vec3, most> d;
  std::array<double, most> r2;
  std::array<std::array<double, most>, 3> results;
  std::vector<std::array<double, most>> sides;
  std::vector<const double*> inputs;
};

NearPairs& near_pairs_of_thread() {
  thread_local const auto near = std::make_unique<NearPairs>();
  return *near;
}

}  // namespace

Tree potential_tree(std::string_view text, const scene::Scene& scene) {
  return expr::substitute(
      scene::parse_potential(scene, text), [&](std::string_view name) -> std::optional<Tree> {
        const auto parameter = std::ranges::find(scene.parameters, name, &scene::Parameter::name);
        if (name == "r" || parameter == scene.parameters.end()) return std::nullopt;
        return parameter->value;
      });
}

std::optional<double> jump_in_potential(std::string_view text, const scene::Scene& scene) {
  const Tree potential = with(potential_tree(text, scene), "t", scene.start);
  double distance = 0;
  const expr::Expression energy(potential, [&](std::string_view) { return &distance; });
  const auto at = [&](double r) {
    distance = r;
    return energy();
  };
  const NarrowFeatures features(potential);
  for (const double r : features.distances()) {
    const auto change = [&](double share) { return std::abs(at((1 + share) * r) - at((1 - share) * r)); };
    // A slope's change shrinks with the distance, and a jump's does not.
    const double jump = change(1e-12);
    if (jump > change(1e-9) / 2 && jump < 2 * change(1e-9) &&
        jump > 0.01 * (std::abs(at(0.9 * r)) + std::abs(at(1.1 * r))))
      return r;
  }
  return std::nullopt;
}

double potential_at(std::string_view text, const scene::Scene& scene, double r) {
  return with(with(potential_tree(text, scene), "r", r), "t", 0.0).number().value_or(0);
}

PairPotential::PairPotential(const TypedSlopes::Potential& law, const scene::Scene& scene, TypedSlopes& typed,
                             std::size_t pairs, const TypedSlopes::ListPairs& list_pairs)
    : typed_(potential_tree(law.text, scene)),
      energy_(shifted(typed.enter(law, typed_, pairs, list_pairs, rows_), law, scene)),
      sides_(typed.scope(), std::span(&energy_, 1)),
      cutoff_squared_(law.cutoff ? *law.cutoff * *law.cutoff : std::numeric_limits<double>::infinity()),
      changes_with_time_(energy_.reads("t")),
      force_(compile({slope_over_distance(energy_), energy_, expr::derivative(energy_, "t")}, typed.scope())),
      stiffness_(
          compile({slope_over_distance(energy_), expr::derivative(expr::derivative(energy_, "r"), "r")},
                  typed.scope())) {}

const NarrowFeatures* PairPotential::features() {
  if (rows_) return nullptr;
  if (!features_ || changes_with_time_) features_.emplace(with(typed_, "t", *time_));
  return features_->distances().size() > 1 ? &*features_ : nullptr;
}

/// As functions of r². The square root is left to the program, which takes many at once.
expr::Program PairPotential::compile(std::vector<Tree> formulas, Scope& scope) const {
  for (Tree& formula : formulas) formula = with(formula, "r", expr::parse("sqrt(r2)"));
  return {formulas, sides_.after(std::array<std::string_view, 1>{"r2"}),
          [&](std::string_view name) { return name == "t" ? time_.get() : scope.resolve(name); }};
}

void PairPotential::add(std::span<const IndexPair> pairs, std::span<const Vec3> x, std::span<Vec3> forces,
                        Tally& tally) const {
  NearPairs& near = near_pairs_of_thread();
  double potential = tally.potential;
  double power = tally.power;
  while (!pairs.empty()) {
    near.gather(pairs, x, cutoff_squared_);
    near.run(force_, 3, sides_, rows_.get());
    // A particle's pairs follow each other, and its force is kept in registers while they last.
    for (std::size_t k = 0; k < near.count;) {
      const std::uint32_t first = near.pairs[k].first;
      Vec3 on_first = forces[first];
      for (; k < near.count && near.pairs[k].first == first; ++k) {
        const Vec3 force = near.results[0][k] * near.d[k];
        on_first += force;
        forces[near.pairs[k].second] -= force;
        potential += near.results[1][k];
        power += near.results[2][k];
      }
      forces[first] = on_first;
    }
  }
  tally.potential = potential;
  tally.power = power;
}

void PairPotential::add_jacobian(std::span<const IndexPair> pairs, std::span<const Vec3> x,
                                 std::size_t particles, PairJacobian& out) const {
  NearPairs& near = near_pairs_of_thread();
  while (!pairs.empty()) {
    near.gather(pairs, x, cutoff_squared_);
    near.run(stiffness_, 2, sides_, rows_.get());
    for (std::size_t k = 0; k < near.count; ++k) {
      const double sideways = near.results[0][k];
      const double lengthwise = near.results[1][k];
      if (!std::isfinite(sideways + lengthwise)) continue;
      // At r = 0 every direction is lengthwise.
      const Mat3 along = near.r2[k] > 0 ? glm::outerProduct(near.d[k], near.d[k]) / near.r2[k] : Mat3(1);
      const Sensitivity stiffness{lengthwise * along + sideways * (Mat3(1) - along)};
      if (const auto [i, j] = near.pairs[k]; j < particles) {
        out.add(i, j, stiffness);
      } else {
        out.add_own(i, stiffness);
      }
    }
  }
}

}  // namespace phasebox::physics
