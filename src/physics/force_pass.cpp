#include "physics/force_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/force_pass.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "physics/packs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace phasebox::physics::HWY_NAMESPACE {
namespace {

/// Adds the run's forces to `a`.
template <bool damped>
HWY_FLATTEN void pull_run(const Patch& patch, const SpringRun& run, const ForcePass& pass, Tally& tally) {
  const std::size_t n = pass.x.size();
  const double* const x = pass.x.axis(0);
  const double* const v = pass.v.axis(0);
  const std::array near_ends{pass.a.axis(0) + run.from, pass.a.axis(1) + run.from, pass.a.axis(2) + run.from};
  const double* const rest_lengths = &patch.rest_lengths[run.first_rest_length];
  const std::size_t from = run.from - pass.first;
  const std::size_t to = run.to - pass.first;
  const Pack stiffness = all(run.stiffness);
  const Pack damping = all(run.damping);
  HWY_ALIGN double pulls[3][SpringRun::longest];
  OrderedSum squared_stretch;
  OrderedSum squared_rate;

  for_each_pack(run.count, [&](std::size_t i, auto memory) HWY_ATTR {
    const auto difference = [&](const double* values) HWY_ATTR {
      return hn::Sub(memory.load(values + to + i), memory.load(values + from + i));
    };
    const Pack dx = difference(x);
    const Pack dy = difference(x + n);
    const Pack dz = difference(x + 2 * n);
    const auto dot_d = [&](Pack px, Pack py, Pack pz) HWY_ATTR {
      return hn::Add(hn::Add(hn::Mul(px, dx), hn::Mul(py, dy)), hn::Mul(pz, dz));
    };
    const Pack length = hn::Sqrt(dot_d(dx, dy, dz));
    const Pack inverse = hn::IfThenElseZero(hn::Gt(length, all(0)), hn::Div(all(1), length));
    const Pack stretch = hn::Sub(length, memory.load(rest_lengths + i));
    Pack tension = hn::Mul(stiffness, stretch);
    squared_stretch.add(i, hn::Mul(stretch, stretch));
    if constexpr (damped) {
      const Pack rate = hn::Mul(dot_d(difference(v), difference(v + n), difference(v + 2 * n)), inverse);
      tension = hn::Add(tension, hn::Mul(damping, rate));
      squared_rate.add(i, hn::Mul(rate, rate));
    }
    const Pack scale = hn::Mul(tension, inverse);
    const auto pull = [&](std::size_t axis, Pack d) HWY_ATTR {
      double* const near = near_ends[axis] + i;
      hn::Store(hn::Mul(scale, d), Tag(), pulls[axis] + i);
      memory.store(hn::Add(memory.load(near), hn::Mul(scale, d)), near);
    };
    pull(0, dx);
    pull(1, dy);
    pull(2, dz);
  });

  // The far ends come second because they may overlap the near ones.
  const bool owns_both = patch.owns(run.to);
  for (std::size_t axis = 0; owns_both && axis < 3; ++axis) {
    double* const far = pass.a.axis(axis) + run.to;
    for_each_pack(run.count, [&](std::size_t i, auto memory) HWY_ATTR {
      memory.store(hn::Sub(memory.load(far + i), hn::Load(Tag(), pulls[axis] + i)), far + i);
    });
  }
  const double share = owns_both ? 1 : 0.5;
  tally.potential += share * run.stiffness / 2 * squared_stretch.total();
  tally.dissipation += share * run.damping * squared_rate.total();
}

void pull_runs(const Patch& patch, const ForcePass& pass, Tally& tally) {
  for (const SpringRun& run : patch.runs) {
    if (run.damping == 0) {
      pull_run<false>(patch, run, pass, tally);
    } else {
      pull_run<true>(patch, run, pass, tally);
    }
  }
}

/// The same as apply_newton below, a pack of particles at a time.
HWY_FLATTEN void apply_newton_in_packs(const Patch& patch, const ForcePass& pass, Tally& tally) {
  const double* const masses = pass.moving_mass + patch.begin;
  const double* const inverse_masses = pass.inverse_mass + patch.begin;
  const Pack drag = all(pass.drag);
  for (int axis = 0; axis < 3; ++axis) {
    const double* const x = pass.x.axis(axis) + (patch.begin - pass.first);
    const double* const v = pass.v.axis(axis) + (patch.begin - pass.first);
    double* const a = pass.a.axis(axis) + patch.begin;
    double* const v_copy = pass.v_copy.size() > 0 ? pass.v_copy.axis(axis) + patch.begin : nullptr;
    const Pack gravity = all(pass.gravity[axis]);
    OrderedSum moment;
    OrderedSum twice_kinetic;
    OrderedSum squared_speed;
    for_each_pack(patch.end - patch.begin, [&](std::size_t i, auto memory) HWY_ATTR {
      const Pack speed = memory.load(v + i);
      if (v_copy != nullptr) memory.store(speed, v_copy + i);
      const Pack mass = memory.load(masses + i);
      const Pack inverse_mass = memory.load(inverse_masses + i);
      const Pack force = hn::Sub(memory.load(a + i), hn::Mul(drag, speed));
      const Pack acceleration = hn::Add(hn::Mul(force, inverse_mass), gravity);
      memory.store(hn::IfThenElseZero(hn::Gt(inverse_mass, all(0)), acceleration), a + i);
      moment.add(i, hn::Mul(mass, memory.load(x + i)));
      twice_kinetic.add(i, hn::Mul(mass, hn::Mul(speed, speed)));
      squared_speed.add(i, hn::Mul(speed, speed));
    });
    tally.kinetic += twice_kinetic.total() / 2;
    tally.potential -= pass.gravity[axis] * moment.total();
    tally.dissipation += pass.drag * squared_speed.total();
  }
}

}  // namespace
}  // namespace phasebox::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::physics {
namespace {

HWY_EXPORT(pull_runs);
HWY_EXPORT(apply_newton_in_packs);

/// The force on a spring's near end, where d and dv are the far end's relative position and velocity.
/// `share` is the part of its energy that this patch counts.
inline Vec3 spring_force(const SpringLaw& law, const Vec3& d, const Vec3& dv, double share, Tally& tally) {
  const double length = glm::length(d);
  const double stretch = length - law.rest_length;
  tally.potential += share * law.stiffness / 2 * stretch * stretch;
  if (length == 0) return Vec3(0);  // It has no direction.
  const double scale = law.rest_length == 0 ? law.stiffness : law.stiffness * stretch / length;
  if (law.damping == 0) return scale * d;
  const double rate = glm::dot(dv, d) / length;
  tally.dissipation += share * law.damping * rate * rate;
  return (scale + law.damping * rate / length) * d;
}

/// Turns the forces in `a` into accelerations.
void apply_newton(const Patch& patch, const ForcePass& pass, Tally& tally) {
  for (std::size_t i = patch.begin; i < patch.end; ++i) {
    const Vec3 v = pass.v[i - pass.first];
    const Vec3 force = pass.a[i] - pass.drag * v;
    pass.a.set(i, pass.inverse_mass[i] > 0 ? force * pass.inverse_mass[i] + pass.gravity : Vec3(0));
    tally.kinetic += pass.moving_mass[i] / 2 * glm::dot(v, v);
    tally.potential -= pass.moving_mass[i] * glm::dot(pass.gravity, pass.x[i - pass.first]);
    tally.dissipation += pass.drag * glm::dot(v, v);
  }
}

/// The springs that are in no run.
inline void pull_singly(const Patch& patch, const ForcePass& pass, Tally& tally) {
  const auto x = [&](std::size_t i) { return pass.x[i - pass.first]; };
  const auto v = [&](std::size_t i) { return pass.v[i - pass.first]; };
  for (const auto& [from, to, law] : patch.loose) {
    const bool owns_both = patch.owns(to);
    const Vec3 force = spring_force(law, x(to) - x(from), v(to) - v(from), owns_both ? 1 : 0.5, tally);
    pass.a.add(from, force);
    if (owns_both) pass.a.add(to, -force);
  }
  for (const auto& [from, anchor, law] : patch.anchored) {
    pass.a.add(from, spring_force(law, anchor - x(from), -v(from), 1, tally));
  }
}

/// Starts the patch's forces at those already worked out.
void begin_forces(const Patch& patch, const ForcePass& pass) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double* const forces = pass.a.axis(axis) + patch.begin;
    if (pass.other_forces.size() == 0) {
      std::fill_n(forces, patch.end - patch.begin, 0.0);
    } else {
      std::copy_n(pass.other_forces.axis(axis) + patch.begin, patch.end - patch.begin, forces);
    }
  }
}

HWY_NOINLINE Tally accelerate_many(const Patch& patch, const ForcePass& pass) {
  Tally tally;
  begin_forces(patch, pass);
  HWY_DYNAMIC_DISPATCH(pull_runs)(patch, pass, tally);
  pull_singly(patch, pass, tally);
  HWY_DYNAMIC_DISPATCH(apply_newton_in_packs)(patch, pass, tally);
  return tally;
}

}  // namespace

HWY_FLATTEN Tally accelerate(const Patch& patch, const ForcePass& pass) {
  if (!patch.runs.empty() || patch.end - patch.begin >= SpringRun::shortest)
    return accelerate_many(patch, pass);
  Tally tally;
  for (std::size_t i = patch.begin; i < patch.end; ++i) {
    pass.a.set(i, pass.other_forces.size() == 0 ? Vec3(0) : pass.other_forces[i]);
    if (pass.v_copy.size() > 0) pass.v_copy.set(i, pass.v[i - pass.first]);
  }
  pull_singly(patch, pass, tally);
  apply_newton(patch, pass, tally);
  return tally;
}

}  // namespace phasebox::physics
#endif
