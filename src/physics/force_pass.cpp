#include "physics/force_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "physics/lookahead.hpp"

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
template <bool damped, std::size_t fetches>
HWY_FLATTEN void pull_run(const Patch& patch, const SpringRun& run, const ForcePass& pass,
                          const Lookahead::Share& to_fetch, Tally& tally) {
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
  std::array<const double*, fetches> ahead;
  std::ranges::transform(to_fetch.arrays.first<fetches>(), ahead.begin(),
                         [&](const double* array) { return array + to_fetch.first; });
  OrderedSum squared_stretch;
  OrderedSum squared_rate;

  for_each_pack(run.count, [&](std::size_t i, auto memory) HWY_ATTR {
#pragma GCC unroll 16
    for (const double* array : ahead) __builtin_prefetch(array + i, 0, 2);  // Into the second cache.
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

void pull_runs(const Patch& patch, std::span<const SpringRun> runs, const ForcePass& pass, Lookahead& ahead,
               Tally& tally) {
  constexpr std::size_t group = Lookahead::group;
  static constexpr std::array undamped{pull_run<false, 0>, pull_run<false, group>,
                                       pull_run<false, 2 * group>};
  static constexpr std::array damped{pull_run<true, 0>, pull_run<true, group>, pull_run<true, 2 * group>};
  for (const SpringRun& run : runs) {
    const Lookahead::Share share = ahead.share_of(run);
    (run.damping == 0 ? undamped : damped)[share.arrays.size() / group](patch, run, pass, share, tally);
  }
}

/// Turns the forces in `a` into accelerations.
template <bool tallies>
HWY_FLATTEN void apply_newton(const Patch& patch, const ForcePass& pass, Tally& tally) {
  const double* const masses = pass.moving_mass + patch.begin;
  const double* const inverse_masses = pass.inverse_mass + patch.begin;
  const Pack drag = all(pass.drag);
  for (int axis = 0; axis < 3; ++axis) {
    const double* const x = pass.x.axis(axis) + (patch.begin - pass.first);
    const double* const v = pass.v.axis(axis) + (patch.begin - pass.first);
    double* const a = pass.a.axis(axis) + patch.begin;
    const Pack gravity = all(pass.gravity[axis]);
    OrderedSum moment;
    OrderedSum twice_kinetic;
    OrderedSum squared_speed;
    for_each_pack(patch.end - patch.begin, [&](std::size_t i, auto memory) HWY_ATTR {
      const Pack speed = memory.load(v + i);
      const Pack inverse_mass = memory.load(inverse_masses + i);
      const Pack force = hn::Sub(memory.load(a + i), hn::Mul(drag, speed));
      const Pack acceleration = hn::Add(hn::Mul(force, inverse_mass), gravity);
      memory.store(hn::IfThenElseZero(hn::Gt(inverse_mass, all(0)), acceleration), a + i);
      if constexpr (!tallies) return;
      const Pack mass = memory.load(masses + i);
      moment.add(i, hn::Mul(mass, memory.load(x + i)));
      twice_kinetic.add(i, hn::Mul(mass, hn::Mul(speed, speed)));
      squared_speed.add(i, hn::Mul(speed, speed));
    });
    tally.kinetic += twice_kinetic.total() / 2;
    tally.potential -= pass.gravity[axis] * moment.total();
    tally.dissipation += pass.drag * squared_speed.total();
  }
}

void apply_newton_in_packs(const Patch& patch, const ForcePass& pass, Tally& tally) {
  (pass.tallies ? apply_newton<true> : apply_newton<false>)(patch, pass, tally);
}

}  // namespace
}  // namespace phasebox::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::physics {
namespace {

HWY_EXPORT(pull_runs);
HWY_EXPORT(apply_newton_in_packs);

/// So many particles are made ready at a time, just before the runs that reach them.
constexpr std::size_t strip = 1024;

/// Starts some particles' forces at those already worked out, and hands on their velocities.
void begin_forces(std::size_t begin, std::size_t end, const ForcePass& pass) {
  for (std::size_t axis = 0; axis < 3 && begin < end; ++axis) {
    double* const forces = pass.a.axis(axis) + begin;
    if (pass.other_forces.size() == 0) {
      std::fill_n(forces, end - begin, 0.0);
    } else {
      std::copy_n(pass.other_forces.axis(axis) + begin, end - begin, forces);
    }
    if (pass.v_copy.size() > 0)
      std::copy_n(pass.v.axis(axis) + (begin - pass.first), end - begin, pass.v_copy.axis(axis) + begin);
  }
}

Lookahead look_ahead_in(const Patch& patch, const ForcePass& pass) {
  return {patch, pass.a.size(), patch.reach_end - patch.end + strip + SpringRun::longest};
}

/// `ahead` knows where the state comes from, and form(begin, end) fills in those particles' x and v.
template <class Form>
Tally pass_in_strips(const Patch& patch, const ForcePass& pass, Lookahead& ahead, const Form& form) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    ahead.add(pass.a.axis(axis));
    if (pass.v_copy.size() > 0) ahead.add(pass.v_copy.axis(axis));
  }
  if (pass.tallies) ahead.add(pass.moving_mass);
  ahead.add(pass.inverse_mass);

  std::size_t ready = patch.reach_begin;
  const auto prepare = [&](std::size_t end) {
    form(ready, end);
    begin_forces(std::max<std::size_t>(ready, patch.begin), std::min<std::size_t>(end, patch.end), pass);
    ready = end;
  };
  const auto reach = [](const SpringRun& run) -> std::size_t {
    return std::max(run.from, run.to) + run.count;
  };
  Tally tally;
  for (auto run = patch.runs.begin(); run != patch.runs.end();) {
    prepare(std::clamp<std::size_t>(ready + strip, reach(*run), patch.reach_end));
    const auto unready =
        std::find_if(run, patch.runs.end(), [&](const SpringRun& later) { return reach(later) > ready; });
    HWY_DYNAMIC_DISPATCH(pull_runs)(patch, {run, unready}, pass, ahead, tally);
    run = unready;
  }
  if (ready < patch.reach_end) prepare(patch.reach_end);
  pull_singly(patch, pass, tally, [&](std::size_t i, const Vec3& force) { pass.a.add(i, force); });
  HWY_DYNAMIC_DISPATCH(apply_newton_in_packs)(patch, pass, tally);
  return tally;
}

}  // namespace

Tally accelerate(const Patch& patch, const ForcePass& pass) {
  if (is_small(patch)) return accelerate_few(patch, pass);
  Lookahead ahead = look_ahead_in(patch, pass);
  // A method that asks only for accelerations keeps few vectors, and so many particles' stay in the cache.
  constexpr std::size_t cached = 150'000;
  if (pass.v_copy.size() == 0 && pass.a.size() <= cached) ahead.ask_for_nothing();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    ahead.add(pass.x.axis(axis));
    ahead.add(pass.v.axis(axis));
  }
  return pass_in_strips(patch, pass, ahead, [](std::size_t /*begin*/, std::size_t /*end*/) {});
}

void accelerate_at_sum(const Patch& patch, const StateSum& at, ForcePass pass) {
  const std::size_t n = pass.a.size();
  constexpr std::size_t cache_line = 8;
  const std::size_t room = (patch.reach_end - patch.reach_begin + cache_line - 1) / cache_line * cache_line;
  thread_local ode::Vector of_thread;
  if (of_thread.size() < 6 * room) of_thread.resize(6 * room);
  double* const part = of_thread.data();
  pass.x = {part, room};
  pass.v = {part + 3 * room, room};
  pass.first = patch.reach_begin;
  pass.tallies = false;
  Lookahead ahead = look_ahead_in(patch, pass);
  const auto terms = [&](std::size_t component) { return component < 3 ? at.x : at.v; };
  const auto start = [&](std::size_t component) {
    return component % 3 * n + (component < 3 ? 0 : at.v_offset);
  };
  for (std::size_t k = 0; k < 6; ++k) {
    for (const ode::Term& term : terms(k)) ahead.add(term.values + start(k));
  }
  pass_in_strips(patch, pass, ahead, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = 0; k < 6; ++k)
      ode::combine({part + k * room + (begin - pass.first), end - begin}, terms(k), start(k) + begin);
  });
}

}  // namespace phasebox::physics
#endif
