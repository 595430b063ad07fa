// With n = d / |d|, the force on a spring's near end is T n, where T = k (|d| - L) + c (d' . n).
// Since dn/dd = (I - n nᵀ) / |d|,
//
//   df/dd  = k n nᵀ + T (I - n nᵀ) / |d| + c n d'ᵀ (I - n nᵀ) / |d|
//   df/dd' = c n nᵀ
//
// The terms are the spring stretching, the tension turning with it, and the damper turning to feel
// another part of the velocity. The second is negative under compression, and the third is not symmetric.
//
// Newton's method can do without the third. Its error then shrinks in each iteration by about the damping
// ratio times the angle that the spring turns in the step, so with light dampers nothing is lost, and a
// symmetric matrix takes half the work.
//
// When one of Newton's iterations swings a stiff spring round along its tangent, it also stretches it, and T
// is then huge and about to vanish. With that T the next iteration would hardly dare to move. So T is taken
// from the length along the previous direction, which is what the iteration meant. That is Newton's method
// with the tensions as unknowns of their own: it has the same root, and saves a fifth of the matrices while a
// cloth swings smoothly.

#include "physics/spring_jacobian.hpp"

#include <hwy/base.h>

#include "physics/blocks.hpp"

namespace phasebox::physics {
namespace {

/// Which of the terms are wanted.
struct SpringTerms {
  bool buckling;
  bool damper_turning;
};

Sensitivity sensitivity_of(const SpringLaw& law, const Vec3& d, const Vec3& dv, const Vec3& previous_d,
                           SpringTerms terms) {
  const double length = glm::length(d);
  // With no direction, only f = k d is still smooth.
  if (length == 0) return {Mat3(law.rest_length == 0 ? law.stiffness : 0)};
  const Vec3 n = d / length;
  const double meant = previous_d == Vec3(0) || law.rest_length == 0
                           ? length
                           : glm::dot(d, previous_d) / glm::length(previous_d);
  const double rate = glm::dot(dv, n);
  const double tension = terms.buckling ? law.stiffness * (meant - law.rest_length) + law.damping * rate
                                        : law.stiffness * std::max(length - law.rest_length, 0.0);
  const Mat3 along = glm::outerProduct(n, n);
  Mat3 by_x = law.stiffness * along + tension / length * (Mat3(1) - along);
  if (terms.damper_turning) by_x += law.damping / length * glm::outerProduct(n, dv - rate * n);
  return {by_x, law.damping * along};
}

}  // namespace

bool springs_are_symmetric(const Model& model, ode::Purpose purpose) {
  const Contents& contents = model.contents();
  return purpose == ode::Purpose::definite ||
         !(purpose == ode::Purpose::iteration ? contents.has_heavy_dampers : contents.has_dampers);
}

HWY_FLATTEN void add_spring_jacobian(const Model& model, ConstPoints x, ConstPoints v,
                                     const Mobility& mobility, ode::Purpose purpose, ode::Jacobian& out) {
  PairJacobian pairs(mobility.inverse_mass, out);
  if (const double drag = model.scene().world.drag; drag != 0) {
    for (std::uint32_t i = 0; i < model.size(); ++i) pairs.add_own(i, {.by_v = Mat3(drag)});
  }
  if (purpose == ode::Purpose::without_springs) return;
  const bool iterating = !out.previous_iterate.empty();
  const ConstPoints previous = iterating ? ConstPoints(model.positions(out.previous_iterate)) : ConstPoints();
  const SpringTerms terms{.buckling = purpose != ode::Purpose::definite,
                          .damper_turning = !springs_are_symmetric(model, purpose)};
  for_each_spring(model.patches(), [&](const Spring& spring) {
    const auto& [from, to, law] = spring;
    pairs.add(from, to,
              sensitivity_of(law, x[to] - x[from], v[to] - v[from],
                             iterating ? previous[to] - previous[from] : Vec3(0), terms));
  });
  for (const Patch& patch : model.patches()) {
    for (const auto& [from, anchor, law] : patch.anchored) {
      pairs.add_own(from, sensitivity_of(law, anchor - x[from], -v[from],
                                         iterating ? anchor - previous[from] : Vec3(0), terms));
    }
  }
}

}  // namespace phasebox::physics
