#include "physics/prescribed.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace phasebox::physics {

Prescribed::Prescribed(const scene::Scene& scene) : scope_(scene) {
  for (const scene::Wall& wall : scene.walls)
    wall_motions_.push_back(wall.motion ? std::optional(add(*wall.motion)) : std::nullopt);
  for (std::uint32_t i = 0; i < scene.particles.size(); ++i) {
    if (const auto& path = scene.particles[i].path) carried_.push_back({i, add(*path)});
  }
}

std::uint32_t Prescribed::add(const scene::VectorExpression& text) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(motions_, text, &Formula::text) - motions_.begin());
  if (index < motions_.size()) return index;
  std::array<expr::Tree, 9> trees;
  for (std::size_t i = 0; i < trees.size(); ++i)
    trees[i] = i < 3 ? expr::unwound(scope_.parse(text[i])) : expr::derivative(trees[i - 3], "t");
  motions_.push_back({text, scope_.compile(trees)});
  return index;
}

const Pose& Prescribed::at(std::uint32_t motion, double t) {
  Formula& formula = motions_[motion];
  if (formula.last_t == t) return formula.last;
  std::array<double, 9> values{};
  scope_.t = formula.last_t = t;
  formula.pose(values);
  // A motion such as t^1.5 has no derivative at an instant, and is fine all around it.
  std::replace_if(values.begin() + 3, values.end(), [](double value) { return !std::isfinite(value); }, 0.0);
  formula.last = {{values[0], values[1], values[2]},
                  {values[3], values[4], values[5]},
                  {values[6], values[7], values[8]}};
  return formula.last;
}

void Prescribed::carry(double t, Points x, Points v) {
  for (const auto& [particle, motion] : carried_) {
    const Pose& pose = at(motion, t);
    if (x.size() > 0) x.set(particle, pose.position);
    if (v.size() > 0) v.set(particle, pose.velocity);
  }
}

Vec3 prescribed_position(const scene::Scene& scene, const scene::VectorExpression& text, double t) {
  Scope scope(scene);
  scope.t = t;
  return VectorExpression(scope, text)();
}

}  // namespace phasebox::physics
