// With n = d / |d|, the force on a spring's near end is T n, where T = k (|d| - L) + c (d' . n).
// Since dn/dd = (I - n nᵀ) / |d|,
//
//   df/dd  = k n nᵀ + T (I - n nᵀ) / |d| + c n d'ᵀ (I - n nᵀ) / |d|
//   df/dd' = c n nᵀ
//
// The terms are the spring stretching, the tension turning with it, and the damper turning to feel
// another part of the velocity. The second is negative under compression, and the third is not symmetric.
//
// When one of Newton's iterations swings a stiff spring round along its tangent, it also stretches it, and T
// is then huge and about to vanish. With that T the next iteration would hardly dare to move. So T is taken
// from the length along the previous direction, which is what the iteration meant. That is Newton's method
// with the tensions as unknowns of their own: it has the same root, and saves a fifth of the matrices while a
// cloth swings smoothly.

#include "physics/spring_jacobian.hpp"

#include "physics/blocks.hpp"

namespace phasebox::physics {
namespace {

Sensitivity sensitivity_of(const SpringLaw& law, const Vec3& d, const Vec3& dv, const Vec3& previous_d,
                           bool definite) {
  const double length = glm::length(d);
  // With no direction, only f = k d is still smooth.
  if (length == 0) return {Mat3(law.rest_length == 0 ? law.stiffness : 0)};
  const Vec3 n = d / length;
  const Mat3 along = glm::outerProduct(n, n);
  const Mat3 across = Mat3(1) - along;
  if (definite) {
    const double stretch = std::max(length - law.rest_length, 0.0);
    return {law.stiffness * (along + stretch / length * across), law.damping * along};
  }
  const double meant =
      previous_d == Vec3(0) || law.rest_length == 0 ? length : glm::dot(d, glm::normalize(previous_d));
  const double tension = law.stiffness * (meant - law.rest_length) + law.damping * glm::dot(dv, n);
  return {law.stiffness * along + tension / length * across +
              law.damping / length * glm::outerProduct(n, across * dv),
          law.damping * along};
}

}  // namespace

void add_spring_jacobian(const Model& model, ConstPoints x, ConstPoints v, const Mobility& mobility,
                         ode::Purpose purpose, ode::Jacobian& out) {
  PairJacobian pairs(mobility.inverse_mass, out);
  if (const double drag = model.scene().world.drag; drag != 0) {
    for (std::uint32_t i = 0; i < model.size(); ++i) pairs.add_own(i, {.by_v = Mat3(drag)});
  }
  if (purpose == ode::Purpose::without_springs) return;
  const bool iterating = !out.previous_iterate.empty();
  const ConstPoints previous = iterating ? ConstPoints(model.positions(out.previous_iterate)) : ConstPoints();
  const bool definite = purpose == ode::Purpose::definite;
  for_each_spring(model.patches(), [&](const Spring& spring) {
    const auto& [from, to, law] = spring;
    pairs.add(from, to,
              sensitivity_of(law, x[to] - x[from], v[to] - v[from],
                             iterating ? previous[to] - previous[from] : Vec3(0), definite));
  });
  for (const Patch& patch : model.patches()) {
    for (const auto& [from, anchor, law] : patch.anchored) {
      pairs.add_own(from, sensitivity_of(law, anchor - x[from], -v[from],
                                         iterating ? anchor - previous[from] : Vec3(0), definite));
    }
  }
}

}  // namespace phasebox::physics
