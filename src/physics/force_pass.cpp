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

/// Turns the forces in `a` into accelerations.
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

}  // namespace

Tally accelerate(const Patch& patch, const ForcePass& pass) {
  if (is_small(patch)) return accelerate_few(patch, pass);
  Tally tally;
  begin_forces(patch, pass);
  HWY_DYNAMIC_DISPATCH(pull_runs)(patch, pass, tally);
  pull_singly(patch, pass, tally, [&](std::size_t i, const Vec3& force) { pass.a.add(i, force); });
  HWY_DYNAMIC_DISPATCH(apply_newton_in_packs)(patch, pass, tally);
  return tally;
}

}  // namespace phasebox::physics
#endif
